"""Charts, offers, traces and the other tools of the grid."""

import re

from driver import BUTTON, ENTRY, ITEM, extents, xdotool
from flows import ORDERS, expect_saved
from harness import step, writer

TITLE, BARS = -54, -10


def cell(editor, name):
    """The cell at the cursor."""
    return editor.find(name, "table cell", editor.results)


def above(editor, first_row_cell, height, across=14):
    """A point in the header over a cell of the first row."""
    x, y = editor.point(first_row_cell)
    return x - 24 + across, y - 12 + height


def focus_grid(editor, first_cell):
    editor.click(cell(editor, first_cell))
    editor.wait(editor.popups, "the offers")
    editor.close_popup()


def offer(editor, label, role=BUTTON):
    return editor.find(label, role, editor.find(re.compile(".*"), "menu", editor.results))


def try_offer(editor, label, effect):
    item = offer(editor, label)
    xdotool("mousemove", *editor.point(item))
    editor.expect(effect)
    return item


def fill_offer(editor, label, text):
    editor.click(offer(editor, label, ENTRY))
    editor.press("ctrl+a")
    editor.type(text)
    editor.press("Return")


def search(editor, text, outcome):
    editor.wait(editor.popups, "the search")
    editor.press("ctrl+a")
    editor.type(text)
    editor.expect(outcome)
    editor.close_popup()


def expect_copied(editor, text):
    """Pastes into the search field, which keeps tabs and line ends."""
    editor.press("ctrl+c", "ctrl+f")
    entry = editor.find("Find", ENTRY, editor.results)
    editor.wait(editor.popups, "the search")

    def pasted():
        editor.press("ctrl+a", "ctrl+v")
        return editor.text(entry) == text
    editor.wait(pasted, f"{text!r} to be pasted")
    editor.close_popup()


def test_bars_cells_and_headers_offer_steps(start, riffle):
    path = riffle.flow(*riffle.tables(orders=ORDERS), step("filter", where="quantity < 7"), writer())
    editor = start(path)
    editor.expect("5 rows")
    focus_grid(editor, "id, row 1: 1")
    editor.press("Right")
    editor.click(above(editor, cell(editor, "customer, row 1: ann"), BARS))
    editor.expect("customer · ann: 2 rows (40%)")
    try_offer(editor, "Keep These Rows", "Gives 2 rows: 3 rows removed")
    editor.click(try_offer(editor, "Remove These Rows", "Gives 3 rows: 2 rows removed"))
    flow = expect_saved(editor, path, lambda steps: len(steps) == 4)
    steps = {each["id"]: each for each in flow["steps"]}
    added = steps[steps["filter"]["from"]]
    assert (added["from"], added["where"], added["remove"]) == ("orders", "customer = 'ann'", True)
    editor.find("2 rows removed", within=editor.results)
    editor.press("ctrl+z")
    expect_saved(editor, path, lambda steps: len(steps) == 3 and steps["filter"]["from"] == "orders")

    editor.click(editor.step("orders.csv"))
    editor.expect("5 rows")
    first = cell(editor, "id, row 1: 1")
    editor.click(above(editor, first, TITLE, extents(first)[2] - 16))
    editor.click(try_offer(editor, "Text", "5 valid"))
    expect_saved(editor, path, lambda steps: steps["orders"].get("types") == {"id": "text"})

    focus_grid(editor, "id, row 1: 1")
    editor.press("Right", "Right", "Right")
    editor.click(above(editor, cell(editor, "quantity, row 1: 2"), TITLE))
    fill_offer(editor, "Rename To", "units")
    expect_saved(editor, path, lambda steps: steps["filter"]["where"] == "units < 7")

    editor.click(cell(editor, "id, row 1: 1"), button=3)
    fill_offer(editor, "Replace With", "<b>&")
    editor.find("1 cell changed", within=editor.results)
    cell(editor, "id, row 1: <b>&, changed")

    focus_grid(editor, "id, row 1: <b>&, changed")
    editor.press("Down", "Return")
    editor.expect("Gives 1 row: 4 rows removed")
    editor.press("Return")
    expect_saved(editor, path, lambda steps: any(each.get("where") == "id = '2'" for each in steps.values()))


def test_a_row_is_traced_both_ways(start, riffle):
    totals = step("group", by=["customer"], columns=[{"name": "n", "expr": "count(*)"}])
    paid = step("filter", where="status = 'paid'")
    editor = start(riffle.flow(*riffle.tables(orders=ORDERS), paid, totals))
    editor.expect("5 rows")
    focus_grid(editor, "id, row 1: 1")
    editor.press("Down")
    editor.click(cell(editor, "id, row 2: 2"), button=3)
    editor.click(offer(editor, "Find Where It Goes"))
    editor.expect("orders.csv, line 3")
    editor.find(re.compile("Filter: .*"), ITEM, editor.results)
    assert not list(editor.search(re.compile("Group and Total: .*"), ITEM, editor.results))
    editor.click("Close", BUTTON, editor.results)

    editor.click(editor.step("Group and Total"))
    editor.click(cell(editor, "customer, row 1: ann"), button=3)
    editor.click(offer(editor, "Trace This Row Back"))
    editor.expect("2 rows, the first from orders.csv, line 2")
    editor.click(cell(editor, "id, row 1: 1"), button=3)
    editor.press("Down")
    cell(editor, "id, row 2: 3")


def test_cells_are_found_hidden_copied_and_profiled(start, riffle):
    note = "long " * 80 + "end"
    editor = start(riffle.flow(*riffle.tables(notes=["id,size,note", '1,2.50,"a ""b"""', f"2,4.50,{note}"])))
    editor.expect("2 rows")
    focus_grid(editor, "id, row 1: 1")
    first = cell(editor, "id, row 1: 1")
    width = extents(first)[2]
    x, y = above(editor, first, TITLE, width)
    editor.drag((x, y), (x + 40, y))
    editor.wait(lambda: extents(first)[2] == width + 40, "the column to widen")
    x, y = editor.point(first)
    editor.drag((x, y), (x + width + 40, y + extents(first)[3]))
    expect_copied(editor, "1\t2.50\n2\t4.50\n")

    editor.press("ctrl+f")
    search(editor, "SIZ", "Column size")
    editor.press("Return")
    editor.click(offer(editor, "Hide Column"))
    editor.press("ctrl+Home", "shift+Right", "shift+Down")
    expect_copied(editor, f'1\t"a ""b"""\n2\t{note}\n')
    editor.pick("Show or Hide Columns", "size", within=editor.results, several=True)
    editor.click("Find a Column or a Value", BUTTON, editor.results)
    search(editor, "g END", "Row 2 of note")
    editor.press("Left")
    cell(editor, "size, row 2: 4.50")
    editor.press("Right", "Return")
    editor.click(offer(editor, "Inspect Cell…"))
    assert editor.text(editor.find("Cell Text")) == note
    editor.wait_active("note, row 2.*")
    editor.press("Escape")
    editor.wait_gone("Cell Text")

    editor.click("Profile", "page tab", editor.results)
    editor.expect("From 2.50 to 4.50\nMiddle 2.50 · Mean 3.5")


def test_values_are_grouped_into_a_clean_step(start, riffle):
    cities = ["city", "New York", "New York", "new york", "New-York", "New Yrok", "Oslo"]
    path = riffle.flow(*riffle.tables(cities=cities))
    editor = start(path)
    editor.click(above(editor, cell(editor, "city, row 1: New York"), TITLE))
    editor.click(offer(editor, "Group Values…"))
    editor.expect("2 of 5 values will change", editor.application)
    editor.click("Merge New Yrok", "check box")
    editor.expect("3 of 5 values", editor.application)
    editor.click("Merge New-York", "check box")
    editor.fill("New York becomes", "NYC", editor.application)
    editor.press("alt+a")
    editor.find("4 cells changed", within=editor.results)
    merged = {"New York": "NYC", "new york": "NYC", "New Yrok": "NYC"}
    expect_saved(editor, path, lambda steps: steps.get("clean", {}).get("replace") == merged)
