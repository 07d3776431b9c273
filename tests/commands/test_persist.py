import json
import os
import time

import pytest

from harness import formulas, reader, step, writer


def results(riffle):
    return sorted(riffle.workspace.glob("results/*.rows"))


def save(riffle, where="n >= $least", after="n * 2", **settings):
    riffle.flow(reader(), step("filter", "keep", where=where, persist=True, **settings),
                step("formula", columns=formulas(m=after)), writer(), writer("rest", "keep.rest"),
                parameters={"least": 2})


@pytest.fixture
def stored(riffle):
    riffle.write("in.csv", ["n", *range(4)])
    save(riffle)
    assert riffle.run().step("keep")["reason"] == "Its result has not been stored yet"
    return riffle


def test_every_port_is_reused_after_a_later_edit(stored):
    save(stored, after="n * 3", label="Kept")
    outcome = stored.run()
    assert [outcome.step(id)["status"] for id in ("in", "keep")] == ["skipped", "cached"]
    assert (stored.lines(), stored.lines("rest.csv")) == (["n,m", "2,6", "3,9"], ["n", "0", "1"])


def test_stored_rows_still_know_their_lines(stored):
    save(stored, after="1 / (n - 3)")
    assert stored.run_fails("in.csv, line 5").step("keep")["status"] == "cached"


def test_a_parameter_or_an_edit_recomputes_and_going_back_does_not(stored):
    assert "has changed" in stored.run("--set", "least=3").step("keep")["reason"]
    assert stored.lines() == ["n,m", "3,6"]
    assert stored.run().step("keep")["status"] == "cached"
    assert stored.run("--full-refresh").step("keep")["status"] == "ran"


def test_a_source_that_changes_in_disguise(stored):
    before = os.stat(stored.folder / "in.csv")
    os.utime(stored.write("in.csv", ["n", *range(5, 9)]), ns=(before.st_atime_ns, before.st_mtime_ns))
    assert stored.run().step("keep")["reason"] == "in.csv has changed"
    assert len(stored.rows()) == 4


def test_no_damaged_byte_is_served(stored):
    (path,) = results(stored)
    sound = path.read_bytes()
    for place in range(0, len(sound), 13):
        path.write_bytes(sound[:place] + bytes([sound[place] ^ 4]) + sound[place + 1:])
        assert stored.run().step("keep")["reason"] == "The stored copy is damaged"
        assert stored.lines() == ["n,m", "2,4", "3,6"]


def test_the_clock_is_reused_only_within_max_age(stored):
    for settings, status in (({}, "ran"), ({"max_age": "1h"}, "cached"), ({"max_age": "0.01s"}, "ran")):
        save(stored, "now() > date '2000-01-01'", **settings)
        stored.run()
        time.sleep(0.02)
        assert stored.run().step("keep")["status"] == status
    save(stored, max_age="soon")
    stored.run_fails("max_age", "soon")


@pytest.mark.parametrize("value, status", [
    ("strftime('%Y')", "ran"), ("date('now')", "ran"), ("strftime('%Y', '2024-01-31')", "cached")])
def test_a_query_that_reads_the_clock_is_not_reused(riffle, value, status):
    riffle.chain(["n", 1], step("sql", query=f"select {value} as v", persist=True))
    riffle.run()
    assert riffle.run().step("sql")["status"] == status


def test_standard_input_is_never_reused(riffle):
    riffle.flow(reader(path="-", persist=True, max_age="1h"), writer())
    for number in "12":
        riffle.run(stdin=f"n\n{number}\n")
        assert riffle.lines() == ["n", number]


def test_a_step_that_fails_stores_nothing_and_one_before_it_does(riffle):
    riffle.chain(["n", 1, 0], step("sort", by=["n"], persist=True),
                 step("formula", columns=formulas(q="1 / n"), persist=True))
    riffle.run_fails("zero")
    assert len(results(riffle)) == 1
    assert riffle.run_fails("zero").step("sort")["status"] == "cached"


def test_a_persisted_step_sees_every_row_and_column(riffle):
    riffle.chain(["n,other", *(f"{n},x" for n in range(200_000))], step("comment", persist=True),
                 step("limit", rows=1), step("select", keep=["n"]))
    riffle.run()
    riffle.flow(reader(), step("comment", persist=True), writer())
    assert riffle.run().step("comment")["status"] == "cached"
    assert riffle.text() == riffle.text("in.csv")


def test_late_columns_are_stored(riffle):
    riffle.chain(["k,m,v", "a,jan,1"], step("pivot", by=["k"], names="m", expr="sum(v)", persist=True))
    riffle.run()
    assert riffle.run().step("pivot")["status"] == "cached"
    assert riffle.lines() == ["k,jan", "a,1"]


def test_the_least_recently_used_result_goes_first(stored):
    size = results(stored)[0].stat().st_size
    (stored.workspace / "settings.json").write_text(json.dumps({"max_size": str(size * 5 // 2)}))
    for least in (1, 2, 3):
        stored.run("--set", f"least={least}")
    statuses = [stored.run("--set", f"least={least}").step("keep")["status"] for least in (2, 1)]
    assert statuses == ["cached", "ran"]


def test_a_workspace_that_cannot_be_written_only_warns(stored):
    assert "was not stored" in stored.run("--workspace", "in.csv/inside").step("keep")["warning"]


def test_the_workspace_is_private(stored):
    paths = [stored.workspace, *stored.workspace.rglob("*")]
    assert all(path.stat().st_mode & 0o077 == 0 for path in paths)


def test_scripts_in_two_folders_share_no_result(riffle):
    riffle.write("in.csv", ["n", "1"])
    for name in ("north", "south"):
        riffle.write(f"{name}/print.sh", f"echo region; echo {name}")
        script = step("script", command=["sh", "print.sh"], persist=True, max_age="1h")
        riffle.flow(reader(path="../in.csv"), script, writer(), file=f"{name}/flow.riffle")
        riffle.command("run", f"{name}/flow.riffle")
        assert riffle.lines(f"{name}/out.csv") == ["region", name]


def test_flows_that_see_other_folder_keys_share_no_result(riffle):
    riffle.write("year=2024/in.csv", ["n", "1"])
    riffle.flow(reader(path="year=2024/in.csv", persist=True), writer())
    riffle.flow(reader(persist=True), writer(), file="year=2024/flow.riffle")
    riffle.run()
    riffle.command("run", "year=2024/flow.riffle")
    assert (riffle.lines(), riffle.lines("year=2024/out.csv")) == (["n,year", "1,2024"], ["n", "1"])
