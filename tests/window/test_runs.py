"""The ways to run, and Run Details."""

import datetime
from pathlib import Path

from driver import BUTTON
from flows import ORDERS, expect_saved, select
from harness import reader, step, writer


def test_a_run_on_a_sample_writes_into_the_workspace(start, riffle):
    editor = start(riffle.flow(*riffle.tables(numbers=["n", *map(str, range(1000))]), writer()))
    editor.expect("1,000 rows")
    editor.click("Run on sample", "check box")
    editor.pick("Share of the Rows", "50%", within=editor.application)
    editor.click("Run", BUTTON)
    editor.expect("The files are in the workspace")

    written, = Path(riffle.environment["RIFFLE_WORKSPACE"]).rglob("*out.csv")
    editor.expect(str(written.parent))
    assert 400 < len(written.read_text().split()) < 600
    assert not (riffle.folder / "out.csv").exists()


def test_one_output_is_built_and_compared_with_an_earlier_run(start, riffle):
    path = riffle.flow(*riffle.tables(orders=ORDERS), writer("all"), step("limit", rows=2), writer("few"))
    riffle.run()
    for name in ("all.csv", "few.csv"):
        (riffle.folder / name).unlink()
    editor = start(path)
    editor.click("More Ways to Run")
    editor.click("Build Only few.csv", "menu item")
    editor.expect("Nothing was written to all.csv")
    editor.expect("100% of the cost")
    assert len(riffle.rows("few.csv")) == 2 and not (riffle.folder / "all.csv").exists()

    compare = editor.find("Compare With", BUTTON, editor.results)
    editor.open_list(compare)
    editor.press("Return")
    editor.expect(", against")
    editor.click("all.csv", BUTTON, editor.results)
    editor.find("Build Only This", BUTTON, editor.canvas)


def test_a_step_is_disabled_from_its_menu(start, riffle):
    path = riffle.flow(*riffle.tables(orders=ORDERS), step("limit", rows=2), writer())
    editor = start(path)
    editor.expect("5 rows")
    editor.click(editor.step("First Rows"), button=3)
    editor.click("Disabled", within=editor.canvas)
    editor.expect("disabled", editor.step("First Rows"))
    expect_saved(editor, path, lambda steps: steps["limit"].get("mode") == "disabled")


def test_a_filter_keeps_the_last_days(start, riffle):
    days = [str(datetime.date.today() - datetime.timedelta(days)) for days in (-3, 1, 3, 40)]
    editor = start(riffle.flow(*riffle.tables(visits=["day", *days]), step("filter", where="day is null")))
    editor.expect("4 rows")
    select(editor, "Filter")
    editor.expect("0 rows")
    editor.pick("Comparison", "is in the last N days")
    editor.fill("Value", "7")
    editor.expect("2 rows")


def test_a_full_refresh_reads_an_incremental_source_whole(start, riffle):
    riffle.write("in.csv", ["n", 1, 2, 3])
    path = riffle.flow(reader(incremental=True), writer())
    riffle.run()
    before = (riffle.folder / "out.csv").stat().st_ino
    editor = start(path)
    editor.expect("3 rows")
    editor.click("More Ways to Run")
    editor.click("Full Refresh", "menu item")
    editor.wait(lambda: (riffle.folder / "out.csv").stat().st_ino != before, "a new output")
    assert riffle.lines() == ["n", "1", "2", "3"]


def test_a_large_run_is_listed_whole_when_asked(start, riffle):
    outputs = [writer(f"out{number}", source="orders") for number in range(25)]
    path = riffle.flow(*riffle.tables(orders=ORDERS), *outputs)
    riffle.run()
    editor = start(path)
    editor.expect("5 rows")
    editor.click("Run Details", "page tab", editor.results)
    show_all = editor.find("Show All", BUTTON, editor.results)
    assert len(list(editor.search("Open Folder", BUTTON, editor.results))) == 8
    show_all.queryAction().doAction(0)
    editor.wait_gone("Show All", BUTTON, editor.results)
    assert len(list(editor.search("Open Folder", BUTTON, editor.results))) == 25
    editor.find("out24.csv", BUTTON, editor.results)
