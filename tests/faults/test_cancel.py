"""Each of these would take many minutes, or never end, if it did not heed a cancel. `pytest -rP` shows
how long each took to stop."""
import contextlib
import gzip
import os
import sqlite3
import subprocess

import pytest

from databases import Sqlite
from harness import ROOT, formulas, reader, step, writer

CANCEL_FLOW = os.environ.get("RIFFLE_CANCEL_FLOW", ROOT / "build/tests/faults/cancel-flow")
NOWHERE = writer(path="/dev/null")
ENDLESS_QUERY = "with recursive t(n) as (select 1 union all select n + 1 from t) select {} from t"


def cancel(riffle, *options, **more):
    __tracebackhide__ = True
    outcome = riffle.command(*options, program=CANCEL_FLOW, **more)
    assert outcome.json["cancelled"], outcome.stderr
    print(outcome.stdout)
    assert riffle.litter() == []


def squared(riffle):
    """Ten thousand million rows of n, s, n_right and s_right."""
    riffle.write("in.csv", ["n,s", *(f"{number},a b{number}" for number in range(100_000))])
    return [reader(), step("join", source=["in", "in"], kind="cross")]


@pytest.mark.parametrize("last", [
    step("comment"),
    step("filter", where="n < 0 - n_right"),
    step("sort", by=["s_right"], dictionary=True),
    step("dedupe"),
    step("group", by=["n_right"], columns=formulas(m="median(n)", d="count_distinct(s)")),
    step("window", order=["n_right"], columns=formulas(r="rank()")),
    step("pivot", by=["n_right"], names="n", expr="count(*)"),
    step("unpivot", keep=["n"]),
    step("profile"),
    step("sample", algorithm="strict"),
    step("fill", columns=["s"], direction="up"),
    step("split", column="s", pattern=" ", rows=True),
    step("lookup", source=["in", "join"], on=["n"], on_duplicate="last"),
    step("sql", query='select count(*) from "join"'),
    step("script", command=["cat"]),
    step("write-json", path="out.json"),
    step("write-csv", path="parts", partition_by=["n"]),
    step("write-database", url="sqlite:out.db", table="t"),
], ids=lambda last: last["type"])
def test_a_step_with_rows_without_end(riffle, last):
    riffle.flow(*squared(riffle), last, *[NOWHERE] * (not last["type"].startswith("write-")))
    cancel(riffle)
    assert sorted(path.name for path in riffle.folder.iterdir()) == ["flow.riffle", "in.csv"]


SHORT = ["s", *["a" * 40 + "!"] * 100_000]
LONG = ["s", "a" * 8_000_000]


@pytest.mark.parametrize("options", [[], ["--preview", "slow"]], ids=["run", "preview"])
@pytest.mark.parametrize("table, slow", [
    pytest.param(SHORT, step("formula", columns=formulas(m="regex_matches(s, '^(a|aa)+$')"),
                             on_error="empty"),
                 id="a runaway pattern in each row"),
    pytest.param(SHORT, step("split", column="s", pattern="^(a|aa)+$", into=["a", "b"], on_error="empty"),
                 id="the same in a split"),
    pytest.param(["n", *range(100_000)], step("filter", where=" + ".join(["ln(n + 1)"] * 20_000) + " > 0"),
                 id="a very long formula"),
    pytest.param(LONG, step("filter", where=r"regex_matches(s, '(?=a++\d)a')"), id="one slow search"),
    pytest.param(LONG, step("filter", where="s like '%' || left(s, 4000000) || 'b%'"), id="one slow like"),
    pytest.param(SHORT, step("filter", where=r"regex_matches(lpad('a', 8000000, 'a'), '(?=a++\d)a')"),
                 id="a slow constant"),
])
def test_slow_cells(riffle, table, slow, options):
    riffle.chain(table, slow | {"id": "slow"})
    cancel(riffle, *options)


@pytest.mark.parametrize("options", [[], ["--preview", "slow"]], ids=["run", "preview"])
@pytest.mark.parametrize("slow", [
    step("sql", query=ENDLESS_QUERY.format("count(*)")),
    step("sql", query=ENDLESS_QUERY.format("n") + " order by -n"),
    step("script", command=["sleep", "100000"]),
    step("script", command=["sh", "-c", "trap '' INT TERM; exec >&-; sleep 100000"]),
], ids=["query", "sorting query", "script", "stubborn script"])
def test_what_others_compute(riffle, slow, options):
    riffle.chain(["a", 1], slow | {"id": "slow"})
    cancel(riffle, *options)


def test_the_packing_of_a_workbook(riffle):
    riffle.write("out.xlsx", b"old")
    riffle.flow(*riffle.tables(a=["a", 1]), step("write-excel", path="out.xlsx"), writer(source="a"))
    process = riffle.start([CANCEL_FLOW, "--on-input"], "stall packing 1", stdin=subprocess.PIPE)
    assert process.stderr.readline() == b"[fault]\n"
    assert riffle.finish(process).json["cancelled"]
    assert riffle.text("out.xlsx") == "old"
    assert not (riffle.folder / "out.csv").exists()
    assert riffle.litter() == []


def test_a_query_in_sqlite(riffle):
    database = Sqlite(riffle.folder)
    database.execute("create table t (a)")
    riffle.flow(database.reader(query=ENDLESS_QUERY.format("count(*)")), writer())
    cancel(riffle)


def test_a_locked_database(riffle):
    database = Sqlite(riffle.folder)
    database.execute("create table t (a)")
    riffle.flow(*riffle.tables(a=["a", 1]), database.writer())
    with contextlib.closing(sqlite3.connect(database.path)) as holder:
        holder.execute("begin exclusive")
        cancel(riffle)


def test_a_query_on_a_server(riffle, postgres):
    riffle.flow(postgres.reader(query="select pg_sleep(100000)"), writer())
    cancel(riffle)


def test_a_write_that_a_server_holds_up(riffle, postgres):
    postgres.execute("create table copy (a numeric check (pg_sleep(100000) is not null))")
    riffle.flow(*riffle.tables(a=["a", 1]), postgres.writer(if_exists="append"))
    cancel(riffle)
    assert postgres.rows("select * from copy") == []


@pytest.mark.parametrize("kind, piece", [
    ("read-csv", b"1,2\n"), ("read-csv", b"\n"), ("read-json", b'{"a":1}\n'), ("read-json", b"    \n")])
def test_a_file_that_unpacks_to_no_end(riffle, kind, piece):
    start = b"a,b\n1,2\n" if kind == "read-csv" else b'{"a":1}\n'
    riffle.write("in.gz", gzip.compress(start) + gzip.compress(piece * (1_000_000 // len(piece))) * 20_000)
    riffle.flow(step(kind, path="in.gz"), NOWHERE)
    cancel(riffle)


@pytest.mark.parametrize("kind", ["read-csv", "read-json", "read-excel"])
def test_standard_input_that_is_silent(riffle, kind):
    riffle.flow(step(kind, path="-"), writer())
    reading, writing = os.pipe()
    outcome = riffle.finish(riffle.start([CANCEL_FLOW], stdin=reading))
    os.close(reading)
    os.close(writing)
    assert outcome.json["cancelled"]
    print(outcome.stdout)


@pytest.mark.parametrize("is_source", [True, False], ids=["source", "output"])
@pytest.mark.parametrize("is_open", [True, False], ids=["idle", "absent"])
def test_a_named_pipe_whose_other_end_is(riffle, is_source, is_open):
    os.mkfifo(riffle.folder / "pipe")
    riffle.flow(*[reader(path="pipe"), NOWHERE] if is_source else [*squared(riffle), writer(path="pipe")])
    with open(riffle.folder / "pipe", "r+b", buffering=0) if is_open else contextlib.nullcontext():
        cancel(riffle, "--after", 10)
