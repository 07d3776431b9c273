"""Selections of several steps, and sub-flows."""

import json

from driver import BUTTON, GROUP, xdotool
from flows import ORDERS, expect_saved, select
from harness import step, writer

LAYOUT = {"orders": [0, 0], "filter": [220, 0], "limit": [440, 0], "out": [660, 0]}


def open_chain(start, riffle):
    path = riffle.flow(*riffle.tables(orders=ORDERS), step("filter", where="quantity > 1"),
                       step("limit", rows=2), writer(), layout=LAYOUT)
    editor = start(path)
    editor.expect("5 rows")
    return editor, path


def with_shift(action, *arguments):
    xdotool("keydown", "shift")
    try:
        action(*arguments)
    finally:
        xdotool("keyup", "shift")


def test_steps_are_extracted_and_opened_with_the_parents_rows(start, riffle):
    editor, path = open_chain(start, riffle)
    select(editor, "Filter")
    with_shift(editor.click, editor.step("First Rows"))
    editor.click("Extract to Sub-flow", BUTTON, editor.canvas)
    editor.choose_file("Save Sub-flow", riffle.folder / "large.riffle")
    editor.wait_active("• flow")
    expect_saved(editor, path, lambda steps: sorted(entry["type"] for entry in steps.values())
                 == ["read-csv", "subflow", "write-csv"])
    riffle.run()
    assert [row["id"] for row in riffle.rows()] == ["1", "3"]

    def opened():
        # A busy machine can make two clicks of a double one.
        xdotool("mousemove", *place, "click", "--repeat", 2, "--delay", 20, 1)
        return any(len(editor.application) == 2 for look in range(200))
    place = editor.point(editor.step("large.riffle"))
    editor.wait(opened, "the sub-flow to open")
    editor.wait_active("large")
    inner = editor.application[1]
    editor.resize(1200, 700)
    editor.click("Filter", GROUP, inner)
    editor.expect("All the data: 3 rows", inner)


def test_several_steps_are_moved_copied_and_deleted_together(start, riffle):
    editor, path = open_chain(start, riffle)
    (x, y), (right, _) = editor.point(editor.step("Filter")), editor.point(editor.step("First Rows"))
    editor.drag((x, y + 130), (right, y))
    editor.find("Extract to Sub-flow", BUTTON, editor.canvas)
    editor.drag((x, y), (x, y + 90))

    def moved(steps):
        layout = json.loads(path.read_text())["layout"]
        return layout["filter"][1] == layout["limit"][1] > layout["orders"][1]
    expect_saved(editor, path, moved)

    editor.press("ctrl+c", "ctrl+v")
    copies = expect_saved(editor, path, lambda steps: len(steps) == 6)["steps"][4:]
    assert copies[1]["from"] == copies[0]["id"]
    editor.press("ctrl+d")
    expect_saved(editor, path, lambda steps: len(steps) == 8)
    editor.press("ctrl+x")
    expect_saved(editor, path, lambda steps: len(steps) == 6)
    editor.press("ctrl+a", "Delete")
    expect_saved(editor, path, lambda steps: not steps)
    editor.press("ctrl+z")
    expect_saved(editor, path, lambda steps: len(steps) == 6)
