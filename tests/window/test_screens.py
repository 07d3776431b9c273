"""What holds for every screen, in an installed editor that speaks another language."""

import re
import shutil
import subprocess

import pytest

import pseudo
import screens
from driver import LABEL, xdotool
from harness import formulas, step, writer

CONTROLS = {"push button", "toggle button", "check box", "radio button", "combo box", "text", "password text",
            "spin button", "slider", "page tab", "menu item", "check menu item", "radio menu item", "table",
            "table cell", "list item", "progress bar", "level bar", "link"}
# Lacking a name, GTK gives that of the widget's class.
NAMELESS = re.compile(r"\s*|(Gtk|Adw|Rf)[A-Z]\w+")
# The user's own text, the names of programs, dates, units, and what GTK translates itself.
NOT_OURS = re.compile(r".*zz.*|.*/.*|Riffle|PostgreSQL|[A-Z][a-z]{2} \d.*|[\d.]+ [KMG]i?B|Close|Minimize|"
                      r"Maximize|Back|Expand|\(None\)|No Results Found|Try a different search\.", re.DOTALL)
# What a panel and a title bar leave of a screen of 1280 by 720.
ROOM = (1280, 660)


@pytest.fixture(scope="module")
def translated(tmp_path_factory):
    folder = tmp_path_factory.mktemp("translated")
    yield pseudo.install_translated(folder)
    shutil.rmtree(folder)


@pytest.fixture
def start_translated(start, translated, monkeypatch):
    program, variables = translated
    for name, value in variables.items():
        monkeypatch.setenv(name, value)
    return lambda *arguments: start(*arguments, program=program)


def is_english(widget):
    outside = re.sub("⟦.*⟧|⟦.*", "", widget.name, flags=re.DOTALL)
    names_a_key = widget.role == LABEL and any(up.name == "GtkShortcutLabel" or up.role == "menu item"
                                               for up in widget.above)
    return (re.search("[A-Za-z]{3}", outside) and not NAMELESS.fullmatch(outside)
            and not NOT_OURS.fullmatch(outside) and not names_a_key)


def faults_in(editor, root):
    for widget in screens.widgets(editor, root):
        if widget.role in CONTROLS and NAMELESS.fullmatch(widget.name):
            yield "no name: " + " in ".join(f"{up.role} {up.name!r}" for up in (widget, *widget.above[:5]))
        elif is_english(widget):
            yield f"not translated: {widget.name!r}"


def least_size():
    """Of the active window."""
    hints = subprocess.run(["xprop", "-id", xdotool("getactivewindow").strip(), "WM_NORMAL_HINTS"],
                           capture_output=True, text=True).stdout
    return tuple(map(int, re.search(r"minimum size: (\d+) by (\d+)", hints).groups()))


@pytest.mark.parametrize("tour", [screens.main_screens, screens.forms])
def test_every_screen_is_named_translated_and_fits_a_small_display(start_translated, riffle, tour):
    faults = set()
    for editor, root in tour(start_translated, riffle):
        faults.update(faults_in(editor, root))
        editor.wait_for_keyboard()
        width, height = least_size()
        if width > ROOM[0] or height > ROOM[1]:
            faults.add(f"needs {width} by {height}: {root.name}")
    assert not faults, "\n".join(sorted(faults))


def test_the_engine_speaks_the_language_only_on_the_screen(start_translated, riffle):
    """The column's name is also a message, and so is the text of a cell."""
    riffle.command("config", "report_severity", "info")
    path = riffle.flow(*riffle.tables(rows=["First Rows,b", "Division by zero,0"]),
                       step("formula", columns=formulas(c="1 / b"), on_error="reject"),
                       writer(source="formula.errors"),
                       step("sort", source="rows", by=["The first rows"]), writer("sorted"))
    editor = start_translated(path)
    editor.find(re.compile("⟦*First Rows, .*: Division by zero⟧*"), "table cell")
    editor.find(re.compile(".*⟦There is no column “The first rows”.*", re.DOTALL), LABEL)
    editor.find("⟦The run fails if rows.csv is missing.⟧", LABEL)
    editor.press("ctrl+r")
    editor.find(re.compile("⟦.* after .*|⟦Finished in .*"), LABEL)
    assert riffle.rows()[0]["error"].startswith("Step “formula”: rows.csv, line 2: Division by zero in")
    workspace = riffle.folder.with_name(f"{riffle.folder.name}-workspace")
    editor.wait(lambda: list(workspace.glob("errors/*.json")), "the report")
    assert not [file for file in workspace.rglob("*") if file.is_file() and "⟦".encode() in file.read_bytes()]


def test_the_question_of_trust_is_translated_but_not_what_would_run(start_translated, riffle):
    editor = start_translated(riffle.flow(*riffle.tables(rows=["a", "1"]), step("script", command=["Sort"]),
                                          writer()))
    editor.find(re.compile("⟦*a, .*: 1⟧*"), "table cell")
    editor.press("ctrl+r")
    question = editor.find("⟦Trust This Flow?⟧")
    editor.find("⟦Runs this command⟧", LABEL, question)
    editor.find("Sort", LABEL, question)
