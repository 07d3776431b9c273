"""Opens each of the editor's screens in turn, for the tests that look at all of them."""

import collections
import re

from driver import activate, xdotool
from harness import formulas, step, writer
from tree import ACCESSIBLE, NAME, OPAQUE, Atspi

# Every name and value of these flows has "zz" in it, which tells it from the editor's own words.
ROWS = ["zzid,zzname,zzday", "1,zza,2024-01-31", "2,zzb,2024-02-01", "3,zzB,2024-02-02"]

Widget = collections.namedtuple("Widget", "name role is_focused above")


def widgets(editor, root):
    """Those that are visible, outermost first, each with those `above` it, the nearest first."""
    found, level = [], [(root.path, ())]
    while level:
        answers = editor.tree.ask([question for path, above in level for question in (
            (path, "org.freedesktop.DBus.Properties", "Get", NAME),
            *((path, ACCESSIBLE, method, None) for method in ("GetRole", "GetState", "GetChildren")))])
        below = []
        for number, (path, above) in enumerate(level):
            parts = answers[4 * number:4 * number + 4]
            if any(part is None for part in parts):
                continue
            name, role, state, children = (part.unpack() for part in parts)
            if name not in OPAQUE:
                is_focused = state[0] >> Atspi.StateType.FOCUSED & 1
                found.append(Widget(name, Atspi.role_get_name(role), is_focused, above))
                below += [(child, (found[-1], *above)) for owner, child in children]
        level = below
    return found


def called(text):
    """In English, or in the brackets of the pseudo-translation."""
    return re.compile(f"⟦*{text}⟧*", re.DOTALL)


def has_focus(editor, root):
    return any(widget.is_focused for widget in widgets(editor, root))


def dialog(editor, keys):
    """`keys` may also be a function that opens it."""
    main_window = xdotool("getactivewindow")
    keys() if callable(keys) else editor.press(keys)
    editor.wait(lambda: xdotool("getactivewindow") not in ("", main_window), f"a window after {keys}")
    yield editor.wait(lambda: editor.application.childCount == 2 and editor.application[1], "its widgets")
    editor.press("Escape")
    editor.wait(lambda: editor.application.childCount == 1, f"Escape to close the window of {keys}")
    editor.wait(lambda: xdotool("getactivewindow") == main_window, "the main window")


def popup(editor, *keys):
    editor.press(*keys)
    editor.wait(editor.popups, f"a popup after {keys}")
    yield editor.application[0]
    editor.close_popup()


def write_flow(riffle):
    """It has a port, a join, findings of two severities, and an output."""
    return riffle.flow(
        *riffle.tables(zzin=ROWS),
        step("filter", "zzkept", where="zzid > 1"),
        step("join", "zzjoined", ["zzkept", "zzin"], on=["zzid"]),
        step("formula", "zzmore", columns=formulas(zztwice="zzid * 2")),
        writer("zzout"),
        step("limit", "zzspare", "zzin", rows=1),
        name="zzflow", file="zzflow.riffle")


def main_screens(start, riffle):
    """Gives the editor, and the widget at the top of each screen."""
    riffle.command("config", "report_severity", "info")
    editor = start(write_flow(riffle))
    window = editor.application[0]
    editor.find(called("zzid.*1"), "table cell")
    yield editor, window

    for keys in ["F10", "ctrl+k"]:
        yield from ((editor, node) for node in popup(editor, keys))
    editor.press("alt+1", "Right", "Return")
    yield editor, editor.find(called("Offers"), "panel")
    values = editor.find(called("Group Values…"), "push button")
    yield from ((editor, node) for node in dialog(editor, lambda: editor.click(values)))
    editor.press("alt+1")
    yield from ((editor, node) for node in popup(editor, "ctrl+f"))
    editor.press("alt+2")
    editor.find(re.compile(".*2024-01-31.*", re.DOTALL), "label")
    yield editor, window
    editor.press("ctrl+r")
    editor.find(called("Finished in.*"), "label")
    yield editor, window

    for keys in ["ctrl+m", "ctrl+comma", "ctrl+shift+t", "ctrl+shift+e", "ctrl+shift+p", "F1"]:
        yield from ((editor, node) for node in dialog(editor, keys))
    for action in ["win.run-settings", "win.export-sql", "win.spark-profiles"]:
        yield from ((editor, node) for node in dialog(editor, lambda: activate(window, action)))
    editor.press("F2")
    editor.type("zzrenamed")
    editor.find("zzrenamed", "panel")
    yield from ((editor, node) for node in dialog(editor, "ctrl+w"))

    editor.press("ctrl+n")
    yield editor, editor.find(called("Welcome"), "panel", index=1)


def step_types(riffle):
    return re.findall(r"^### (\S+)", riffle.command("reference", "steps").stdout, re.MULTILINE)


def forms(start, riffle):
    """The form of each type of step, before its settings are filled in."""
    kinds = step_types(riffle)
    steps = [step(kind, f"zz{kind}", [] if re.match("read-|table|input", kind) else "zzin", label=f"zz{kind}")
             for kind in kinds]
    layout = {each["id"]: [240 * (place + 1), 0] for place, each in enumerate(steps)} | {"zzin": [0, 0]}
    editor = start(riffle.flow(*riffle.tables(zzin=ROWS), *steps, name="zzforms", layout=layout))
    editor.find(called("zzid.*1"), "table cell")
    form = editor.find(called("Step Settings"), "panel")
    name = editor.find(called("Step Name"), "text", form)
    for kind in kinds:
        editor.press("Right")
        editor.wait(lambda: editor.text(name) == f"zz{kind}", f"the form of {kind}")
        yield editor, form
