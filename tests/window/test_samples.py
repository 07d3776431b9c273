"""Design samples and persisted results."""

import re

from driver import BUTTON, ENTRY, LABEL
from flows import ORDERS, expect_saved, select
from harness import formulas, step, writer

NUMBERS = ["n,parity"] + [f"{n},{'odd' if n % 2 else 'even'}" for n in range(1, 201)]


def take_sample(editor, kind, **entries):
    editor.wait_active("New Sample")
    dialog = editor.application[1]
    editor.click(kind, within=dialog)
    for name, text in entries.items():
        editor.fill(name.replace("_", " "), text, dialog)
    editor.click("Take Sample", BUTTON, dialog)


def test_a_sample_is_taken_invalidated_and_restored(start, riffle):
    path = riffle.flow(*riffle.tables(numbers=NUMBERS), step("filter", where="n > 100"), writer())
    editor = start(path)
    panel = editor.region("Samples")
    editor.expect("200 rows")
    select(editor, "Filter")
    editor.expect("All the data: 100 rows")
    editor.click("New Sample", BUTTON, editor.canvas)
    take_sample(editor, "Random rows", Most_rows="7")
    editor.expect("Showing the sample “Random”: 7 of 100 rows")
    editor.expect("random sample", editor.step("Filter"))
    listed = riffle.command("samples", path, "--json").json
    assert [(sample["step"], sample["rows"]) for sample in listed] == [("filter", 7)]

    editor.fill("Value", "190")
    editor.expect("Filter was edited", panel)
    editor.expect("All the data: 10 rows")
    editor.click("Undo", BUTTON)
    editor.expect("7 of 100 rows")

    select(editor, "out.csv")
    editor.expect("From the sample “Random” at Filter: 7 rows")
    editor.click(re.compile("Initial.*"), BUTTON, panel)
    editor.expect("All the data: 100 rows")


def test_samples_of_the_command_are_shown_renamed_refreshed_and_deleted(start, riffle):
    path = riffle.flow(*riffle.tables(numbers=NUMBERS))
    riffle.command("sample", path, "numbers", "--kind", "filter", "--where", "n > 197")
    riffle.write("numbers.csv", NUMBERS + ["201,odd"])
    editor = start(path)
    panel = editor.region("Samples")
    editor.expect("numbers.csv has changed", panel)
    editor.expect("stale sample")

    def choose(item):
        editor.click("Sample Menu", within=panel)
        editor.click(item, "menu item", panel)
    choose("Refresh")
    editor.expect(": 4 of 201 rows")
    choose("Rename…")
    editor.find("Name", ENTRY)
    editor.wait_active("Rename Sample")
    editor.fill("Name", "Largest", editor.application)
    editor.press("Return")
    editor.expect("the sample “Largest”")
    choose("Delete")
    editor.expect("All the data: 201 rows")

    riffle.command("sample", path, "numbers", "--kind", "first", "--rows", 3)
    editor.expect("“First rows”: 3 rows")


def test_a_join_finds_partners_beyond_the_initial_sample(start, riffle):
    tables = riffle.tables(wanted=["n", "199", "200"], numbers=NUMBERS)
    editor = start(riffle.flow(*tables, step("join", source=["wanted", "numbers"], on=["n"]),
                               settings={"sample_size": "1K"}))
    editor.expect("2 rows")
    select(editor, "Join")
    editor.find("2 matched", BUTTON, editor.form)
    editor.wait_gone("Partial: finding matches", LABEL, editor.results)


def test_a_key_at_the_end_of_a_large_json_file_is_found(start, riffle):
    riffle.write("log.jsonl", ['{"text": "' + "x" * 1000 + '"}'] * 12_000 + ['{"late": 1}'])
    editor = start(riffle.flow(step("read-json", path="log.jsonl")))
    editor.expect("2 columns")
    editor.wait_gone("Partial: finding columns", LABEL, editor.results)


def test_a_persisted_step_is_fresh_after_a_run_and_stale_after_an_edit(start, riffle):
    path = riffle.flow(*riffle.tables(orders=ORDERS), step("filter", where="quantity > 1"), writer())
    editor = start(path)
    editor.expect("5 rows")
    select(editor, "Filter")
    editor.click("Persist", within=editor.canvas)
    editor.expect("persisted · not built", editor.step("Filter"))
    editor.click("Run", BUTTON)
    editor.expect("persisted · fresh", editor.step("Filter"))
    editor.find(re.compile("Fresh · .* saves .* a run"), LABEL, editor.form)
    editor.click("Run", BUTTON)
    editor.expect("read from its persisted result")

    editor.fill("Value", "2")
    editor.expect("persisted · stale", editor.step("Filter"))
    editor.expect("has changed", editor.form)


def test_a_result_that_depends_on_the_clock_asks_for_its_age(start, riffle):
    path = riffle.flow(*riffle.tables(orders=ORDERS), step("formula", columns=formulas(seen="now()")))
    editor = start(path)
    editor.expect("5 rows")
    select(editor, "Formula")
    editor.expect("6 columns")
    editor.find("Refresh", BUTTON, editor.results)
    editor.press("ctrl+p")
    # The dialog has its buttons twice: in a row, which is hidden here, and in a column.
    editor.click(re.compile("1 hour.*"), BUTTON, index=1)
    editor.wait_active("• flow")
    expect_saved(editor, path, lambda steps: steps["formula"].get("max_age") == "1h")


def test_a_quick_scan_is_taken_and_a_long_one_cancelled(start, riffle):
    tables = riffle.tables(numbers=["n", *range(100_000)])
    path = riffle.flow(*tables, step("join", source=["numbers", "numbers"], kind="cross"))
    editor = start(path)
    panel = editor.region("Samples")
    editor.expect("100,000 rows")
    editor.press("ctrl+m")
    editor.wait_active("New Sample")
    editor.click("Quick", within=editor.application[1])
    take_sample(editor, "Random rows", Most_rows="7")
    editor.expect("Showing the sample “Random”: 7 ")

    select(editor, "Join")
    editor.press("ctrl+m")
    take_sample(editor, "Random rows")
    editor.click("Cancel", BUTTON, panel)
    editor.wait_gone("Cancel", BUTTON, panel)
    assert [sample["step"] for sample in riffle.command("samples", path, "--json").json] == ["numbers"]
