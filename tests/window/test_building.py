"""From a data file to a written result."""

import json
import re

from driver import BUTTON, ENTRY, GROUP
from flows import ORDERS, expect_saved
from harness import formulas, step, writer


def test_builds_saves_and_runs_a_flow(start, riffle):
    orders = riffle.write("orders.csv", ORDERS)
    editor = start()
    editor.click("Open a File…", BUTTON)
    editor.choose_file("Open", orders)
    editor.expect("All the data: 5 rows · 5 columns")

    editor.add_next("Filter")
    editor.pick("Column", "status")
    editor.pick("Pick a Value", "paid")
    editor.expect("All the data: 3 rows")

    editor.add_next("Formula")
    editor.fill("Name", "amount")
    editor.fill("Formula", "quantity * ")
    editor.pick("Insert Column", "price")
    editor.expect("3 rows · 6 columns")

    editor.add_next("Group and Total")
    editor.pick("Group by", "customer", several=True)
    editor.pick("Total", "Sum")
    editor.pick("Column", "amount")
    editor.expect("2 rows · 2 columns")

    editor.add_next("Write CSV")
    editor.press("ctrl+s")
    editor.choose_file("Save Flow", riffle.folder / "flow")
    editor.wait_active("flow")
    editor.click("Run", BUTTON)
    editor.expect("Wrote 2 rows to orders-result.csv")

    assert riffle.lines("orders-result.csv") == ["customer,sum_amount", "ann,9.00", "cy,0.25"]
    steps = json.loads(riffle.text("flow.riffle"))["steps"]
    assert (steps[0]["path"], steps[1]["where"]) == ("orders.csv", "status = 'paid'")


def test_typing_survives_previews_and_is_undone_as_one(start, riffle):
    path = riffle.flow(*riffle.tables(orders=ORDERS), step("formula", columns=formulas(double="quantity")))
    editor = start(path)
    editor.click(editor.step("Formula"))
    editor.fill("Formula", "2 * pric")
    editor.expect("At character 5", editor.form)
    editor.find("Problem", within=editor.canvas)
    editor.type("e")
    editor.expect("All the data: 5 rows · 6 columns")

    entry = editor.find("Formula", ENTRY, editor.form)
    assert editor.text(entry) == "2 * price"
    editor.press("ctrl+z")
    editor.wait(lambda: editor.text(editor.find("Formula", ENTRY, editor.form)) == "quantity", "the undo")
    editor.click("Redo", BUTTON)
    expect_saved(editor, path, lambda steps: steps["formula"]["columns"] == formulas(double="2 * price"))


def test_a_parameter_changes_the_preview(start, riffle):
    path = riffle.flow(*riffle.tables(orders=ORDERS), step("filter", where="quantity >= $least"),
                       parameters={"least": 2})
    editor = start(path)
    editor.click(editor.step("Filter"))
    editor.expect("3 rows")
    editor.press("ctrl+comma")
    editor.wait_active("Flow Settings")
    editor.fill("Value", "7", editor.find("Parameters", GROUP))
    editor.expect("1 row ·")
    editor.press("Escape")
    editor.wait_active(".*flow")
    expect_saved(editor, path, lambda steps: '"least": 7' in path.read_text())


def test_every_step_has_a_form(start, riffle):
    editor = start(riffle.write("R&D <b>.csv", ORDERS))
    editor.expect("5 rows")
    editor.click("Next", BUTTON, editor.canvas)
    editor.wait(editor.popups, "the list of steps")
    labels = [item.name for item in editor.search(re.compile(".+"), "list item", editor.find("RfPicker"))]
    editor.close_popup()
    assert len(labels) > 20
    for label in labels:
        editor.press("ctrl+k")
        editor.wait(editor.popups, "the list of steps")
        editor.type(label)
        editor.press("Return")
        editor.find(re.compile(f"{label}|.*-result\\.[a-z]+"), GROUP, editor.canvas)
        editor.press("Delete")
    editor.wait(lambda: len(list(editor.search(re.compile(".+"), GROUP, editor.canvas))) == 2, "one step")


def test_a_failed_run_leads_to_its_step(start, riffle):
    path = riffle.flow(*riffle.tables(orders=ORDERS), step("check", expect="quantity < 7"), writer())
    editor = start(path)
    editor.expect("5 rows")
    editor.press("ctrl+r")
    editor.expect("Nothing was written to out.csv")
    editor.click("Show Step", BUTTON, editor.results)
    editor.find("Rule", GROUP, editor.form)
    assert not (riffle.folder / "out.csv").exists()


def test_cancel_leaves_the_output_as_it_was(start, riffle):
    # Ten billion pairs of rows.
    numbers = ["n", *map(str, range(100_000))]
    riffle.write("out.csv", "before\n")
    path = riffle.flow(*riffle.tables(a=numbers, b=numbers),
                       step("join", source=["a", "b"], kind="cross"),
                       step("group", columns=formulas(total="sum(n * n_right)")), writer())
    editor = start(path)
    editor.expect("100,000 rows")
    editor.click("Run", BUTTON)
    editor.expect("% read")
    editor.click("Cancel", BUTTON)
    editor.expect("Cancelled after")
    assert riffle.text() == "before\n"
