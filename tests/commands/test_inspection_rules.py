"""Each rule fires where it should, and stays silent on the nearest sound flow."""
import json

import pytest

from harness import formulas, reader, step, writer

TABLE = ["n,k", "1,a", "2,a", "3,b", "4,b"]
CAT = step("script", command=["cat"])


def keep(where, id=None, source=None, **settings):
    return step("filter", id, source, where=where, **settings)


def sort(*by, **settings):
    return step("sort", by=list(by), **settings)


def issues(report):
    return {issue["rule"]: issue for flow in report["flowIssues"] for issue in flow["issues"]}


def inspect(riffle, *arguments):
    return issues(riffle.command("inspect", "flow.riffle", "--json", *arguments).json)


def measure(riffle, **options):
    """The findings in the report of a new run."""
    riffle.workspace.mkdir(exist_ok=True)
    (riffle.workspace / "settings.json").write_text('{"report_severity": "info", "keep_reports": 1}')
    riffle.run(**options)
    (path,) = (riffle.workspace / "errors").iterdir()
    return issues(json.loads(path.read_text()))


def inspect_as_if(riffle, id, **figures):
    """Inspects after giving a step of the last run other figures, as a long run would have them."""
    path = max((riffle.workspace / "history").glob("*/*.json"))
    record = json.loads(path.read_text())
    next(entry for entry in record["steps"] if entry["id"] == id).update(figures)
    path.write_text(json.dumps(record))
    return inspect(riffle)


def database(**settings):
    return step("write-database", **{"url": "sqlite:out.db", "table": "t"} | settings)


STATIC = [
    ("broken-step", [keep("nope > 1"), writer()], [CAT, keep("nope > 1"), writer()]),
    ("broken-step", [keep("n >"), writer()],
     [step("pivot", by=["n"], names="k", expr="count(*)"), keep("a > 1"), writer()]),
    ("broken-step", [keep("n > 1", on_error="reject"), writer()],
     [keep("n > 1", on_error="reject"), writer(), writer("bad", "filter.errors")]),
    ("broken-step", [reader("gone"), writer()], [reader("gone", ignore_missing=True), writer()]),
    ("broken-step", [step("subflow", path="flow.riffle"), writer()],
     [step("input", source=[]), step("output")]),
    ("broken-step", [step("script"), writer()], [CAT, writer()]),
    ("output-clash", [writer(path="./in.csv")], [writer()]),
    ("stored-password", [database(url="postgresql://me:secret@/shop?host=/nonexistent")],
     [database(url="postgresql://me@/shop?host=/nonexistent")]),
    ("source-query", [reader("q", path="in.csv", query="select n from source"), writer()], [writer()]),
    ("source-missing", [reader("gone", ignore_missing=True), writer()],
     [reader("there", path="in.csv", ignore_missing=True), writer()]),
    ("late-filter", [CAT, keep("n > 1"), writer()], [CAT, keep("score > 1"), writer()]),
    ("late-filter", [sort("k", persist=True), keep("n > 1"), writer()],
     [sort("k", persist=True), writer("all"), keep("n > 1"), writer()]),
    ("late-filter", [step("formula", columns=formulas(m="n"), persist=True), keep("n > 1"), writer()],
     [step("formula", columns=formulas(n="n + 1"), persist=True), keep("n > 1"), writer()]),
    ("repeated-work", [keep("n > 1 AND k = 'a'"), writer(), keep("[n]>1 and k='a'", "b", "in"), writer("y")],
     [keep("k = 'a'"), writer(), keep("k = 'A'", "b", "in"), writer("y")]),
    ("repeated-work", [step("sample"), writer(), step("sample", "b", "in"), writer("y")],
     [step("sample", seed=None), writer(), step("sample", "b", "in", seed=None), writer("y")]),
    ("batching-off", [database(batch_size=1)], [database(batch_size=2)]),
    ("unused-step", [writer(), keep("n > 1")], [writer(), step("check", expect="n > 0")]),
    ("unused-step", [step("output"), keep("n > 1", source="in")], [keep("n > 1")]),
    ("wasted-sort", [sort("n"), keep("n > 1"), sort("k", "n"), writer()],
     [sort("k", "n"), sort("k"), writer()]),
    ("wasted-sort", [sort("k", dictionary=True), sort("k"), writer()],
     [sort("k"), sort("k", dictionary=True), writer()]),
    ("wasted-sort", [sort("n"), sort("n"), writer()],
     [sort("n"), step("limit", rows=2), sort("n"), writer()]),
    ("wasted-sort", [sort("n"), step("formula", columns=formulas(m="0")), sort("n"), writer()],
     [sort("n"), step("formula", columns=formulas(n="0")), sort("n"), writer()]),
    ("unseeded-sample", [step("sample", seed=None), writer()],
     [step("sample", seed=None, algorithm="linear"), writer()]),
]


@pytest.mark.parametrize("rule, troubled, sound", STATIC)
def test_a_static_rule(riffle, rule, troubled, sound):
    riffle.write("in.csv", TABLE)
    riffle.flow(reader(), *troubled)
    found = inspect(riffle)[rule]
    assert found["description"] and found["why"] and found["suggestion"]
    assert "secret" not in json.dumps(found)
    riffle.flow(reader(), *sound)
    assert rule not in inspect(riffle)


def test_missing_file_fails(riffle):
    riffle.chain(TABLE)
    assert list(inspect(riffle)) == ["missing-file-fails"]
    riffle.chain(TABLE, ignore_missing=True)
    assert riffle.command("inspect", "flow.riffle", "--json").json["severity"] is None


@pytest.mark.parametrize("width, steps", [(2500, []), (2501, ["in"])])
def test_too_wide_names_only_the_first_step(riffle, width, steps):
    riffle.chain([",".join(f"c{n}" for n in range(width)), ",".join("1" * width)], keep("c1 > 0"))
    (flow,) = riffle.command("inspect", "flow.riffle", "--json").json["flowIssues"]
    assert [issue["stepId"] for issue in flow["issues"] if issue["rule"] == "too-wide"] == steps


def test_needs_sample_until_there_is_one(riffle):
    filters = [keep(f"n > {number}") for number in range(20)]
    riffle.chain(TABLE, *filters)
    assert "needs-sample" not in inspect(riffle)
    riffle.chain("n,k\n" + f"50,{'x' * 1000}\n" * 11_000, *filters)
    assert inspect(riffle)["needs-sample"]["stepId"] == "filter-20"
    riffle.command("sample", "flow.riffle", "filter-10", "--kind", "first", "--rows", 5)
    assert "needs-sample" not in inspect(riffle)


@pytest.mark.parametrize("right, kind, rule, words", [
    (["k,z", "a,1", "a,2", "b,3"], "left", "join-multiplies", "turned 4 rows into 6"),
    (["k,z", "a,1", "b,2", "c,3", "c,4"], "left", None, None),
    (["k,z", "a,1", "a,2", "b,3"], "semi", None, None),
    (["k,z", "q,1"], "left", "join-matches-nothing", "4 rows on the left and 1 row"),
    (["k,z", "q,1"], "anti", None, None),
    (["k,z", "a,1", "B,2"], "left", "near-miss-keys", "2 would match but for case in"),
    (["k,z", "a,1", '" b",2'], "left", "near-miss-keys", "spaces"),
    (["k,z", "a,1", "bb,2"], "left", None, None),
])
def test_the_rules_of_joins(riffle, right, kind, rule, words):
    riffle.flow(*riffle.tables(left=TABLE, right=right),
                step("join", source=["left", "right"], on=["k"], kind=kind), writer())
    found = measure(riffle)
    del found["missing-file-fails"]
    assert list(found) == ([rule] if rule else [])
    assert not rule or words in found[rule]["description"]


def test_near_misses_after_other_key_columns(riffle):
    start = "-1234567890123456.5,2024-01-31"
    riffle.flow(*riffle.tables(left=["x,d,id", f"{start},7"], right=["x,d,id,z", f"{start},007,1"]),
                step("lookup", source=["left", "right"], on=["x", "d", "id"]), writer())
    found = measure(riffle)["near-miss-keys"]
    assert (found["columnName"], found["values"]) == ("id", "“7” does not match “007”.")


def test_a_join_that_spills_is_measured_too(riffle):
    right = "k,z\n" + "".join(f"key{n // 2},{'x' * 2000}\n" for n in range(60_000))
    riffle.flow(*riffle.tables(left=["k", "key1", "key1", "KEY10"], right=right),
                step("join", source=["left", "right"], on=["k"]), writer(), settings={"max_memory": "100M"})
    assert {"spilled", "join-multiplies", "near-miss-keys"} <= set(measure(riffle))


DIRTY = ["n", *map(str, range(30)), "oops"]
CODES = ["n", "9", "10", "100", "x"]
MEASURED = [
    ("mismatched-values", (DIRTY, sort("n")), (DIRTY, step("limit", rows=99))),
    ("mismatched-values", (DIRTY, keep("n <> 3")), (DIRTY, keep("not is_mismatched(n)"), sort("n"))),
    ("numbers-as-text", (CODES, sort("n")), (["n", "010", "007", "120"], sort("n"))),
    ("numbers-as-text", (CODES, keep("n > '1'")), (CODES, keep("n = '10'"))),
    ("not-data-rows", (["k,n", "a,1", "b,2", "Subtotal,3", "c,4", "d,6"],),
     (["k,n", "a,1", "Totnes,3", "c,4"],)),
    ("dropped-class", (TABLE + ["5,c"], step("sample", algorithm="weighted", column="k")),
     (TABLE, step("sample", algorithm="weighted", column="k"))),
    ("dropped-class",
     (TABLE + ["5,a"] * 4, step("sample", algorithm="stratified", column="k", fraction=0.75)),
     (TABLE, step("sample", algorithm="stratified", column="k"))),
    ("empty-output", (TABLE, keep("n > 9")),
     (TABLE, keep("n > 0", on_error="reject"), writer("bad", "filter.errors"))),
]


@pytest.mark.parametrize("rule, troubled, sound", MEASURED)
def test_a_measured_rule(riffle, rule, troubled, sound):
    riffle.chain(*troubled)
    assert rule not in inspect(riffle)
    assert rule in measure(riffle)
    assert rule in inspect(riffle)
    riffle.chain(*sound)
    assert rule not in inspect(riffle)
    assert rule not in measure(riffle)


def test_mismatched_cells_are_counted_once_and_quoted_apart(riffle):
    riffle.chain(DIRTY + ["oops"], keep("n <> 3 and n <> 4"), sort("n"))
    found = measure(riffle)["mismatched-values"]
    assert (found["stepId"], found["columnName"]) == ("filter", "n") and "oops" in found["values"]
    assert "2 cells" in found["description"] and "oops" not in found["description"]


@pytest.mark.parametrize("other, fires", [(["n", "x"], True), (["n,z", ",1"], False)])
def test_a_union_that_makes_numbers_text(riffle, other, fires):
    riffle.flow(*riffle.tables(a=TABLE, b=other), step("union", source=["a", "b"]), writer())
    assert ("numbers-as-text" in measure(riffle)) == fires


def test_source_changed(riffle):
    riffle.chain(["n,k,z", "1,a,"])
    measure(riffle)
    riffle.write("in.csv", ["k,n,z", "b,2,5"])
    assert "source-changed" not in measure(riffle)
    riffle.write("in.csv", ["n,j,z", "x,a,5"])
    described = measure(riffle)["source-changed"]["description"]
    assert "“k” is gone, “n” went from number to text, “j” is new" in described
    assert "source-changed" not in measure(riffle)


@pytest.mark.parametrize("rule, steps, id, figures", [
    ("spilled", [sort("n"), writer()], "sort", {"spilled_bytes": 5 << 20}),
    ("slow-script", [CAT, writer()], "script", {"seconds": 500}),
    ("should-persist", [step("group", by=["k"], columns=formulas(c="count(*)")), writer()], "in",
     {"seconds": 9}),
    ("shared-connection", [database(if_exists="replace"), database(id="u", table="u", if_exists="replace")],
     "u", {"seconds": 9}),
])
def test_a_cost(riffle, rule, steps, id, figures):
    riffle.write("in.csv", TABLE)
    riffle.flow(reader(), *steps)
    riffle.run()
    for entry in riffle.run().json["steps"]:
        found = inspect_as_if(riffle, entry["id"], seconds=0.01)
    assert rule not in found
    assert rule in inspect_as_if(riffle, id, **figures)


def test_unpruned_partitions(riffle):
    for year in 2023, 2024:
        riffle.write(f"sales/year={year}/part.csv", TABLE)
    source = reader(path="sales/*/part.csv")
    riffle.flow(source, keep("year = 2024"), writer())
    assert "unpruned-partitions" not in measure(riffle)
    riffle.flow(source, step("check", expect="n > 0"), keep("year = 2024"), writer())
    assert "All 2 files" in measure(riffle)["unpruned-partitions"]["description"]


@pytest.mark.parametrize("between, fires", [(keep("n > 0"), True), (sort("n"), False)])
def test_could_be_incremental(riffle, between, fires):
    for rows in 1100, 1200, 1300:
        riffle.chain("n,k\n" + f"1,{'x' * 1000}\n" * rows, between)
        assert ("could-be-incremental" in measure(riffle)) == (fires and rows == 1300)


@pytest.mark.parametrize("second, fires", [("b", True), ("a", False)])
def test_split_outputs(riffle, second, fires):
    riffle.flow(*riffle.tables(a=TABLE, b=TABLE), writer("x", "a"), writer("y", second),
                settings={"outputs": "together"})
    assert ("split-outputs" in measure(riffle)) == fires
