"""The welcome page, working by keyboard, styles and notifications."""

import json
import os
import re
import select
import subprocess
from pathlib import Path

import pytest

from driver import BUTTON, GROUP, ITEM, LABEL, extents, xdotool
from flows import ORDERS
from harness import step, writer
from screens import has_focus


@pytest.mark.parametrize("title, rows, output", [
    ("Sales by Region", "1,200 rows", "sales/output/sales-by-region.csv"),
    ("Tidy a Contact List", "75 rows", "contacts/output/contacts-to-check.csv"),
    ("Budget Against Spending", "9 rows", "budget/output/money-left.xlsx"),
])
def test_an_example_opens_as_a_copy_that_runs(start, title, rows, output):
    editor = start()
    editor.click(title, BUTTON)
    editor.expect(rows)
    editor.press("ctrl+r")
    editor.expect("Finished in")
    assert (Path(os.environ["XDG_DATA_HOME"]) / "riffle-examples" / output).stat().st_size


def test_an_example_keeps_its_edits_and_recent_flows_are_listed(start, riffle):
    copy = Path(os.environ["XDG_DATA_HOME"]) / "riffle-examples/sales"
    copy.mkdir(parents=True)
    riffle.write(copy / "orders.csv", ORDERS)
    editor = start(riffle.flow(*riffle.tables(orders=ORDERS[:3]), file="R&D <1>.riffle"))
    editor.expect("2 rows")
    editor.press("ctrl+n")
    editor.find("R&D <1>.riffle", BUTTON)
    editor.click("Sales by Region", BUTTON, editor.application[1])
    editor.expect("5 rows", editor.application[1])
    editor.quit()

    editor = start()
    editor.click("Remove sales.riffle From This List", BUTTON)
    editor.wait_gone("sales.riffle", BUTTON)
    editor.click("R&D <1>.riffle", BUTTON)
    editor.expect("2 rows")


def test_a_flow_is_made_and_run_without_the_mouse(start, riffle):
    source = riffle.write("orders.csv", ORDERS)
    editor = start()
    editor.wait(lambda: has_focus(editor, editor.find("Open a File…", BUTTON)), "the focus")
    editor.press("Return")
    editor.choose_file("Open", source)
    editor.expect("5 rows")
    editor.press("alt+1", "Right", "Right", "Return")
    keep = editor.find(re.compile("Keep.*"), BUTTON, editor.find("Offers"))
    editor.wait(lambda: has_focus(editor, keep) or editor.press("Tab"), "the offer to have the focus")
    editor.press("Return")
    editor.expect("3 rows")
    editor.press("ctrl+k")
    editor.choose_step("write csv")
    path = editor.find("File", "text", editor.form)
    editor.wait(lambda: has_focus(editor, editor.canvas), "the new step to have the focus")
    editor.press("Return")
    editor.wait(lambda: has_focus(editor, path), "the file's name to have the focus")
    editor.press("ctrl+a")
    editor.type(f"{riffle.folder}/out.csv")
    editor.wait(lambda: editor.text(path).endswith("/out.csv"), "the name")
    editor.press("ctrl+r")
    editor.expect("Finished in")
    assert [row["id"] for row in riffle.rows()] == ["1", "3", "4"]


def test_f6_goes_round_the_panels_and_f1_lists_the_keys(start, riffle):
    editor = start(riffle.flow(*riffle.tables(orders=ORDERS), writer()))
    editor.expect("5 rows")
    panels = [editor.form, editor.results, editor.region("Samples"), editor.region("Issues"),
              editor.find("Open", BUTTON), editor.canvas]
    for key, panel in [("F6", panel) for panel in panels] + [("shift+F6", panels[-2])]:
        editor.press(key)
        editor.wait(lambda: has_focus(editor, panel), f"{key} to reach {panel.name}")
    editor.press("F1")
    editor.wait_active("Keyboard Shortcuts")
    assert editor.find("Run", ITEM).description == "Ctrl+R, F5"


def greys(editor, node):
    """The widget's pixels, from 0 for black to 255, in order."""
    x, y, width, height = extents(node)
    left, top = editor.point(node)
    area = f"{width}x{height}+{left - min(width // 2, 24)}+{top - min(height // 2, 12)}"
    command = ["import", "-silent", "-window", "root", "-crop", area, "-depth", "8", "gray:-"]
    return sorted(subprocess.run(command, capture_output=True, check=True).stdout)


def expect_dark(editor):
    """Hardly any of it is light, but there is light text."""
    for panel in (editor.canvas, editor.form, editor.results, editor.region("Issues")):
        def is_dark():
            pixels = greys(editor, panel)
            return pixels[len(pixels) * 9 // 10] < 110 and pixels[-1] > 200
        editor.wait(is_dark, f"{panel.name} to be dark")


def test_the_dark_style_is_chosen_in_the_menu_and_kept(start, riffle):
    path = riffle.flow(*riffle.tables(orders=ORDERS), writer())
    editor = start(path)
    editor.expect("5 rows")
    editor.wait(lambda: greys(editor, editor.results)[-1000] > 240, "the light style")
    editor.press("F10")
    editor.click("Dark", LABEL)
    expect_dark(editor)
    editor.quit()
    expect_dark(start(path))


def test_high_contrast_follows_the_desktop_and_has_no_faint_text(start, riffle, monkeypatch):
    monkeypatch.setenv("ADW_DEBUG_HIGH_CONTRAST", "1")
    monkeypatch.setenv("ADW_DEBUG_COLOR_SCHEME", "prefer-dark")
    editor = start(riffle.flow(*riffle.tables(orders=ORDERS), writer()))
    footer = editor.expect("5 rows")
    expect_dark(editor)
    for faint in (footer, editor.expect("Reads a table", editor.form)):
        editor.wait(lambda: greys(editor, faint)[-1] > 230, f"{faint.name!r} to be bright")


def test_any_folder_becomes_a_workspace(start, riffle):
    folder = riffle.folder / "Client A"
    folder.mkdir()
    editor = start(riffle.flow(*riffle.tables(orders=ORDERS), writer()))
    editor.pick("Workspace", "Use a Folder…", within=editor.application)
    editor.choose_file("Folder of the Workspace", folder)
    editor.find("Workspace: Client A", LABEL)
    editor.wait_active("flow")
    editor.press("ctrl+r")
    editor.wait(lambda: any(folder.iterdir()), "the run to be recorded there")


def leave_a_run(start, riffle, ending):
    """The run ends while another window is in front."""
    code = f"import os, time\nwhile not os.path.exists('go'): time.sleep(0.02)\n{ending}"
    steps = [*riffle.tables(orders=ORDERS), step("script", python=code), writer()]
    editor = start(riffle.flow(*steps, name="Slow"))
    editor.expect("5 rows")
    editor.press("ctrl+r")
    editor.click("Trust", LABEL, editor.find("Trust This Flow?"))
    editor.wait_active("Slow")
    editor.press("ctrl+n")
    editor.wait_active("Riffle")
    editor.find("Welcome", GROUP, index=1)
    riffle.write("go", "")
    return editor


def test_a_desktop_without_notifications_is_no_fault(start, riffle):
    editor = leave_a_run(start, riffle, "print('n')")
    editor.expect("Finished in", editor.application)
    editor.press("ctrl+w")
    editor.wait_active("Slow")
    assert editor.messages() == ""


@pytest.mark.parametrize("ending, title", [("print('n')", "“Slow” Has Finished"),
                                           ("exit(3)", "“Slow” Has Failed")])
def test_a_run_that_was_left_ends_with_a_notification(start, riffle, notifications, ending, title):
    editor = leave_a_run(start, riffle, ending)
    editor.wait(lambda: select.select([notifications.stdout], [], [], 0)[0], "a notification")
    assert json.loads(notifications.stdout.readline())[0] == title
    assert xdotool("getactivewindow", "getwindowname").strip() == "Riffle"
    notifications.stdin.write(b"click\n")
    editor.wait_active("Slow")
