"""Links, positions and selection."""

from driver import BUTTON, GROUP
from flows import CUSTOMERS, ORDERS, expect_saved
from harness import step, writer


def test_a_join_is_linked_by_dragging_and_counts_its_matches(start, riffle):
    path = riffle.flow(*riffle.tables(orders=ORDERS, customers=CUSTOMERS),
                       layout={"orders": [0, 0], "customers": [0, 120]})
    editor = start(path)
    editor.expect("5 rows")
    port = editor.dot("orders.csv", "Result")
    x, y = editor.point(port)
    editor.drag(port, (x + 150, y + 40))
    editor.choose_step("join")
    editor.drag(editor.dot("customers.csv", "Result"), editor.dot("Join", "Right"))

    editor.click("customer = Customer", BUTTON, editor.form)
    counts = {"2 left only": "2 rows · 5", "1 right only": "1 row · 2", "3 matched": "3 rows · 5"}
    for count, rows in counts.items():
        editor.click(count, BUTTON, editor.form)
        editor.expect(rows)
    editor.find("id, row 1: 1", within=editor.results)
    expect_saved(editor, path, lambda steps: steps.get("join", {}).get("from") == ["orders", "customers"])


def test_links_and_steps_are_moved_removed_and_restored(start, riffle):
    path = riffle.flow(*riffle.tables(orders=ORDERS), step("filter", where="quantity > 1"), writer(),
                       layout={"orders": [0, 0], "filter": [260, 0], "out": [520, 0]})
    editor = start(path)
    editor.expect("5 rows")

    editor.drag(editor.dot("Filter", "Rest"), editor.step("out.csv"))
    expect_saved(editor, path, lambda steps: steps["out"].get("from") == "filter.rest")
    editor.expect("2 rows")

    x, y = editor.point(editor.dot("orders.csv", "Result"))
    editor.click((x + 25, y))
    editor.find("Insert", BUTTON, editor.canvas)
    editor.press("Delete")
    expect_saved(editor, path, lambda steps: "from" not in steps["filter"])
    editor.press("ctrl+z")
    expect_saved(editor, path, lambda steps: steps["filter"].get("from") == "orders")

    x, y = editor.point(editor.step("out.csv"))
    editor.drag((x, y), (x + 30, y + 90))
    expect_saved(editor, path, lambda steps: "[550, 90]" in path.read_text())

    editor.click(editor.step("Filter"), button=3)
    editor.click("Delete", "menu item", editor.canvas)
    editor.wait_gone("Filter", GROUP, editor.canvas)
    editor.click("Undo", BUTTON)
    editor.step("Filter")


def test_a_cycle_is_refused(start, riffle):
    path = riffle.flow(*riffle.tables(orders=ORDERS), step("limit", rows=2), step("dedupe"))
    editor = start(path)
    editor.expect("5 rows")
    editor.drag(editor.dot("Remove Duplicates", "Result"), editor.dot("First Rows", "Input"))
    editor.find("AdwToastWidget")
    editor.click(editor.step("First Rows"))
    editor.expect("All the data: 2 rows")
