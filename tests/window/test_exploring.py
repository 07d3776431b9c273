"""Charts, offers, traces and the other tools of the grid."""

import re

from driver import BUTTON, ENTRY, GROUP, ITEM, LABEL, extents
from flows import ORDERS, expect_saved
from harness import formulas, reader, step, writer

TITLE, BARS = -54, -10
RED, GREEN, BLUE = range(3)
IN_CELL, IN_STEP = (-19, 0), (40, 2)


def cell(editor, name):
    """The cell at the cursor."""
    return editor.find(name, "table cell", editor.results)


def above(editor, first_row_cell, height, across=14):
    """A point in the header over a cell of the first row."""
    x, y = editor.point(first_row_cell)
    return x - 24 + across, y - 12 + height


def expect_tint(editor, node, strongest, offset):
    """Waits until the ground near a widget's corner has clearly more of one primary than of another."""
    def is_tinted():
        x, y = editor.point(node)
        color = editor.screen.color((x + offset[0], y + offset[1]))
        return color[strongest] == max(color) > min(color) + 20
    editor.wait(is_tinted, f"{node.name!r} to be tinted")


def focus_grid(editor, first_cell):
    editor.click(cell(editor, first_cell))
    offers(editor)
    editor.press("Escape")
    editor.wait_gone("Offers")


def offers(editor):
    return editor.find("Offers", GROUP)


def offer(editor, label, role=BUTTON):
    return editor.find(label, role, offers(editor))


def try_offer(editor, label, effect):
    item = offer(editor, label)
    editor.hover(item)
    editor.expect(effect, offers(editor))
    return item


def fill_offer(editor, label, text):
    editor.fill(label, text, offers(editor))
    editor.expect("Gives", offers(editor))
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
    editor.expect("customer · ann: 2 rows (40%)", offers(editor))
    try_offer(editor, "Keep These Rows", "Gives 2 rows: 3 rows removed")
    remove = try_offer(editor, "Remove These Rows", "Gives 3 rows: 2 rows removed")
    editor.find("customer, row 1: bob", within=editor.find("Rows After the Step"))
    editor.click(remove)
    editor.wait_gone("Rows After the Step")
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

    editor.press("ctrl+Home")
    focus_grid(editor, "id, row 1: 1")
    editor.press("Right", "Right", "Right")
    editor.click(above(editor, cell(editor, "quantity, row 1: 2"), TITLE))
    fill_offer(editor, "Rename To", "units")
    expect_saved(editor, path, lambda steps: steps["filter"]["where"] == "units < 7")

    cell(editor, "units, row 1: 2")
    editor.press("alt+1", "Home")
    editor.click(cell(editor, "id, row 1: 1"))
    fill_offer(editor, "Replace With", "<b>&")
    editor.find("1 cell changed", within=editor.results)
    expect_tint(editor, cell(editor, "id, row 1: <b>&, changed"), RED, IN_CELL)

    focus_grid(editor, "id, row 1: <b>&, changed")
    editor.press("Down", "Return")
    editor.expect("Gives 1 row: 4 rows removed", offers(editor))
    editor.press("Return")
    expect_saved(editor, path, lambda steps: any(each.get("where") == "id = '2'" for each in steps.values()))


def test_a_row_is_traced_both_ways(start, riffle):
    totals = step("group", by=["customer"], columns=[{"name": "n", "expr": "count(*)"}])
    paid = step("filter", where="status = 'paid'")
    editor = start(riffle.flow(*riffle.tables(orders=ORDERS), paid, totals))
    editor.expect("5 rows")
    focus_grid(editor, "id, row 1: 1")
    editor.press("Down")
    editor.click(cell(editor, "id, row 2: 2"))
    editor.click(offer(editor, "Find Where It Goes"))
    editor.expect("orders.csv, line 3")
    editor.find(re.compile("Filter: .*"), ITEM, editor.results)
    expect_tint(editor, editor.step("Filter"), RED, IN_STEP)
    assert not list(editor.search(re.compile("Group and Total: .*"), ITEM, editor.results))

    editor.click(editor.step("Filter"))
    editor.fill("Value", "open")
    editor.click("Trace", "page tab", editor.results)
    editor.expect("Out of date")
    editor.click("Trace Again", BUTTON, editor.results)
    editor.find(re.compile("Group and Total: .*"), ITEM, editor.results)
    editor.press("ctrl+z")
    editor.click("Trace", "page tab", editor.results)
    editor.click("Close", BUTTON, editor.results)

    editor.click(editor.step("Group and Total"))
    editor.click(cell(editor, "customer, row 1: ann"), button=3)
    editor.click(offer(editor, "Trace This Row Back"))
    editor.expect("2 rows, the first from orders.csv, line 2")
    expect_tint(editor, editor.step("Filter"), BLUE, IN_STEP)
    editor.click(cell(editor, "id, row 1: 1"))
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
    editor.click("Find a Value")
    editor.type("YORK")
    editor.wait_gone("Oslo", ITEM)
    editor.fill("New York becomes", "NYC", editor.application)
    editor.press("alt+a")
    editor.find("4 cells changed", within=editor.results)
    merged = {"New York": "NYC", "new york": "NYC", "New Yrok": "NYC"}
    expect_saved(editor, path, lambda steps: steps.get("clean", {}).get("replace") == merged)


def test_charts_and_headers_are_reached_by_keyboard(start, riffle):
    sizes = ["size,kind"] + [f"{n},a" for n in range(1, 19)] + ["big,b", ",b"]
    path = riffle.flow(*riffle.tables(sizes=sizes))
    editor = start(path)
    focus_grid(editor, "size, row 1: 1")
    editor.press("Up")
    cell(editor, "size · Valid: 18 rows (90%)")
    editor.press("Right", "Right")
    cell(editor, "size · Empty: 1 row (5%)")
    editor.press("Right")
    cell(editor, re.compile("size · 0 to under 2: 1 row .*"))
    editor.press("Left", "Left", "Return")
    editor.expect("Gives 1 row: 19 rows removed", offers(editor))
    editor.press("Down")
    editor.expect("Gives 19 rows: 1 row removed", offers(editor))
    editor.press("Return")
    expect_saved(editor, path, lambda steps: steps.get("filter", {}).get("where") == "is_mismatched(size)")

    editor.expect("19 rows")
    editor.press("Up", "Up", "Right")
    cell(editor, "kind · text")
    editor.press("Return")
    editor.type("class")
    editor.press("Return")
    expect_saved(editor, path, lambda steps: steps.get("rename", {}).get("columns") == {"kind": "class"})


def test_a_column_is_filled_split_sorted_and_grouped(start, riffle):
    editor = start(riffle.flow(*riffle.tables(codes=["code,n", "b//1,1", ",2", "a//3,3"])))

    def take(first_cell, label, result):
        editor.click(cell(editor, first_cell))
        editor.click(offer(editor, label))
        editor.find(result, within=editor.results)

    take("code, row 1: b//1", "Fill Empty From Above", "1 cell changed")
    take("code, row 1: b//1", "Split At", "2 columns added · 1 column removed")
    editor.press("Home")
    expect_tint(editor, cell(editor, "code_1, row 1: b, added"), GREEN, (20, 0))
    take("code_1, row 1: b, added", "Sort Ascending", "code_1, row 1: a")
    take("code_1, row 1: a", "Group By and Count", "All the data: 2 rows · 2 columns")
    editor.press("Down", "Right")
    cell(editor, "rows, row 2: 2, added")


def test_the_profile_of_a_wide_table_is_searched_and_clicked(start, riffle):
    names = [f"c{n}" for n in range(600)]
    path = riffle.flow(*riffle.tables(wide=[",".join(names), "1," * 599 + "x", "2," * 599 + "x"]))
    editor = start(path)
    editor.expect("600 columns")
    editor.click("Profile", "page tab", editor.results)
    editor.click("c0", ITEM, editor.results)
    editor.press(*["Down"] * 12)
    editor.find("c13", ITEM, editor.results)
    editor.press("ctrl+f")
    search(editor, "c599", "Column c599")
    row = editor.find("c599", ITEM, editor.results)
    editor.expect("2 rows (100%): x", row)
    editor.click("Distribution", within=row)
    editor.click(offer(editor, "Keep These Rows"))
    expect_saved(editor, path, lambda steps: steps.get("filter", {}).get("where") == "c599 = 'x'")


def test_renaming_in_a_sub_flow_updates_its_later_steps(start, riffle):
    inner = riffle.flow(step("input"), step("filter", where="id > 1"), step("output"), file="inner.riffle")
    editor = start(riffle.flow(*riffle.tables(orders=ORDERS), step("subflow", path="inner.riffle")))
    editor.double_click(editor.step("inner.riffle"))
    editor.wait_active("inner")
    window = editor.application[1]
    editor.click(editor.find("id, row 1: 1", "table cell", window))
    fill_offer(editor, "Rename To", "key")
    expect_saved(editor, inner, lambda steps: steps["filter"]["where"] == "key > 1")


def test_a_lost_column_is_mapped_at_the_step_that_fails(start, riffle):
    riffle.write("in.csv", ["amount", 2])
    path = riffle.flow(reader(), step("limit", rows=5), step("formula", columns=formulas(twice="price * 2")),
                       step("sort", "other", source="in", by=["price"]))
    editor = start(path)
    editor.click("Critical · Structure · Formula", LABEL, editor.region("Issues"))
    editor.expect("No column “price” reaches this step", editor.form)
    editor.pick("Use Instead", "amount")
    expect_saved(editor, path, lambda steps: steps["other"]["by"] == ["amount"]
                 and steps["formula"]["columns"] == formulas(twice="amount * 2"))


def test_a_formula_is_completed_explained_and_underlined(start, riffle):
    path = riffle.flow(*riffle.tables(orders=ORDERS), step("formula", columns=formulas(total="1")))
    editor = start(path)
    editor.click(editor.step("Formula"))
    cell(editor, "id, row 1: 1")
    text = editor.find("Formula", ENTRY, editor.form)
    editor.click(text)
    editor.press("ctrl+a")

    def complete(start, whole):
        editor.type(start)
        editor.wait(editor.popups, "the completions")
        editor.press("Return")
        editor.wait(lambda: editor.text(text) == whole, f"{start!r} to be completed")

    complete("rou", "round()")
    editor.expect("round(", editor.form)
    complete("quan", "round(quantity)")
    editor.type(" * cost ")
    editor.expect("There is no column “cost”", editor.form)
    attributes, first, end = text.queryText().getAttributeRun(18, False)
    assert editor.text(text)[first:end] == "cost" and "underline:error" in attributes
