"""An editor among commands that use its workspace at the same time."""

from concurrent.futures import ThreadPoolExecutor

from driver import BUTTON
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
