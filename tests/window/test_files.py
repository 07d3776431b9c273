"""Opening, closing, and the grid."""

import re

from desktop import wait_for
from driver import LABEL
from flows import ORDERS
from harness import step


def test_a_bad_flow_says_what_is_wrong(start, riffle):
    editor = start(riffle.flow(step("R&D")))
    editor.expect("R&D", editor.application)


def test_closing_asks_about_unsaved_work(start, riffle):
    path = riffle.flow(*riffle.tables(orders=ORDERS))
    editor = start(path)
    editor.expect("5 rows")
    editor.fill("Step Name", "All orders")
    editor.press("ctrl+w")
    editor.click("Save", LABEL, editor.find("Save Changes?"))
    wait_for(lambda: editor.process.poll() is not None, "the editor to end")
    assert '"label": "All orders"' in path.read_text()


def test_the_grid_reaches_the_far_corner_of_a_wide_table_and_copies(start, riffle):
    prefixes = ["c"] + ["x"] * 199 + ["last"]
    rows = [",".join(f"{prefix}{column}" for column in range(2500)) for prefix in prefixes]
    riffle.write("orders.csv", ORDERS)
    editor = start(riffle.write("wide.csv", rows))
    editor.expect("200 rows · 2,500 columns")
    editor.click("c0, row 1: x0", within=editor.results)
    editor.press("ctrl+End")
    editor.find("c2499, row 200: last2499", within=editor.results)
    editor.press("ctrl+c", "F2", "ctrl+v")
    editor.step("last2499")

    # The view has to come back from where the new table has no cells.
    editor.fill("File", "orders.csv")
    editor.expect("5 rows · 5 columns")
    editor.find(re.compile(r"\w+, row \d: .*"), within=editor.results)
