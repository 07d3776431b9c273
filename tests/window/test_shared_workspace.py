"""Editors and commands that use one workspace at the same time."""

import re
from concurrent.futures import ThreadPoolExecutor

from driver import BUTTON, ITEM
from harness import step, writer


def test_the_editor_runs_while_commands_run_and_sample(start, riffle):
    numbers = ["n", *map(str, range(1000))]
    sources = riffle.tables(numbers=numbers)
    path = riffle.flow(*sources, step("filter", where="n >= 0", persist=True), writer())
    editor = start(path)
    editor.expect("1,000 rows")
    commands = [("run", path, "--full-refresh"), ("sample", path, "numbers", "--kind", "first")] * 5
    with ThreadPoolExecutor(2) as pool:
        outcomes = pool.map(lambda command: riffle.command(*command), commands)
        editor.click("Run", BUTTON)
        editor.expect("100% of the cost")
        assert not any("not stored" in outcome.stderr for outcome in outcomes)
    assert riffle.lines() == numbers
    assert [sample["state"] for sample in riffle.command("samples", path, "--json").json] == ["valid"] * 5
    assert riffle.run().step("filter")["status"] == "cached"


def test_two_editors_share_samples_results_and_history(start, riffle):
    numbers = ["n", *map(str, range(1000))]
    path = riffle.flow(*riffle.tables(numbers=numbers), step("filter", where="n >= 0", persist=True),
                       writer())
    first = start(path)
    first.expect("1,000 rows")
    second = start(path)
    second.expect("1,000 rows")

    second.press("ctrl+m")
    second.wait_active("New Sample")
    second.fill("Most rows", "7", second.application[1])
    second.click("Take Sample", BUTTON)
    for editor in (second, first):
        editor.expect("7 of 1,000 rows")

    second.press("ctrl+r")
    second.expect("Finished in")
    first.bring_forward()
    first.press("ctrl+r")
    first.expect("read from its persisted result")
    assert riffle.lines() == numbers
    compare = first.find("Compare With", BUTTON, first.results)
    first.open_list(compare)
    assert len(list(first.search(re.compile(".+"), ITEM, compare))) == 1
