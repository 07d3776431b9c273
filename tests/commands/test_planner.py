"""What a run does and leaves out, and what a failure spares."""
import pytest

from harness import formulas, reader, step, writer

MANY = ["n", *range(300_000)]


def statuses(outcome):
    return {output["id"]: output["status"] for output in outcome.json["outputs"]}


def two_branches(riffle, expression, **keys):
    riffle.write("in.csv", MANY)
    riffle.flow(reader(), writer("good"), step("formula", "f", columns=formulas(q=expression)),
                writer("bad"), **keys)


@pytest.mark.parametrize("expression", ["1 / (n - 250000)", "no_such_column"])
def test_a_failure_spares_other_outputs_unless_they_go_together(riffle, expression):
    two_branches(riffle, expression, settings={"outputs": "together"})
    assert statuses(riffle.run_fails("“f”")) == {"good": "skipped", "bad": "skipped"}
    assert not (riffle.folder / "good.csv").exists()
    two_branches(riffle, expression)
    assert statuses(riffle.run_fails("“f”")) == {"good": "written", "bad": "skipped"}
    assert len(riffle.lines("good.csv")) == len(MANY)


def test_only_builds_what_one_output_needs(riffle):
    two_branches(riffle, "1 / 0")
    assert riffle.run("--only", "good").step("f")["status"] == "skipped"
    riffle.run_fails("not an output", arguments=["--only", "f"])


@pytest.mark.parametrize("workers", [1, 2, 7])
def test_the_first_error_in_row_order_is_reported(riffle, workers):
    riffle.chain(MANY, step("formula", columns=formulas(q="1 / ((n + 1) % 45000)")))
    riffle.run_fails("line 45001", arguments=["--workers", workers])


def test_a_limit_stops_the_reading_but_a_check_sees_every_row(riffle):
    riffle.chain(MANY, step("formula", columns=formulas(q="1 / (n - 299999)")), step("limit", rows=2))
    assert riffle.run().step("in")["rows_out"] < 250_000
    riffle.apply_fails(MANY, step("check", expect="n < 299999"), step("limit", rows=2), naming="line 300001")


def test_a_filter_drops_rows_before_costly_steps(riffle):
    riffle.chain(["n", *range(100)], step("sort", by=[{"column": "n", "descending": True}]),
                 step("rename", columns={"n": "m"}), step("formula", columns=formulas(twice="m * 2")),
                 step("filter", where="m < 3 and twice > 0"))
    assert riffle.run().step("sort")["rows_in"] == 3
    assert riffle.lines() == ["m,twice", "2,4", "1,2"]


def test_an_early_copy_of_a_filter_leaves_errors_to_the_filter(riffle):
    table = ["n", *range(20), "oops"]
    outcome = riffle.apply_fails(table, step("sort", by=["n"]), step("filter", where="n < 3"),
                                 naming=["line 22", "oops"])
    assert outcome.step("filter")["status"] == "failed"


def test_a_filter_stays_where_other_steps_need_the_rows(riffle):
    riffle.flow(*riffle.tables(t=["n", 2, 1]), step("sort", by=["n"]), step("filter", where="n > 1"),
                writer(), writer("rest", "filter.rest"))
    riffle.run()
    assert (riffle.lines(), riffle.lines("rest.csv")) == (["n", "2"], ["n", "1"])


def test_steps_after_a_pivot_bind_later_and_the_source_is_read_once(riffle):
    riffle.flow(reader(path="-"), step("pivot", by=["k"], names="m", expr="sum(v)"),
                step("join", source=["in", "pivot"], on=["k"]), step("select", keep=["v", "jan"]), writer())
    riffle.run(stdin="k,m,v\na,jan,1\na,jan,2\nb,feb,3\n")
    assert riffle.lines() == ["v,jan", "1,3", "2,3", "3,"]


@pytest.mark.parametrize("steps, words", [
    ([step("comment", "a", "b"), step("comment", "b", "a"), writer()], ["cycle"]),
    ([reader(), writer(source="im")], ["“im”", "Did you mean “in”"]),
    ([reader(), writer(source="in.rest")], ["no port “rest”"]),
    ([reader(), writer("first"), writer(source="first")], ["is an output"]),
    ([reader(on_error="reject"), writer()], ["errors port"]),
    ([reader()], ["no output"]),
])
def test_broken_links_are_named(riffle, steps, words):
    riffle.write("in.csv", ["n", 1])
    riffle.flow(*steps)
    riffle.run_fails(*words)


def test_the_longest_flow(riffle):
    riffle.write("in.csv", ["n", 1])
    chain = [step("filter", f"f{n}", where="n > 0") for n in range(9998)]
    riffle.flow(reader(), *chain, writer())
    riffle.run()
    assert riffle.lines() == ["n", "1"]
