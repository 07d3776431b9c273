"""`riffle sql`: each query is run, and must give the rows of a local run."""
import contextlib
import sqlite3
import subprocess

import pytest
from cases import CASES, TABLES, port_name
from comparing import assert_like_an_export, parse, write_flow
from databases import Postgres, Sqlite
from harness import Riffle, formulas, reader, step, writer

SQL_TYPES = {"text": "text", "number": "numeric", "boolean": "boolean", "date": "date",
             "datetime": "timestamp"}


def load(riffle, database):
    for name, lines in TABLES.items():
        columns = riffle.command("show", f"{name}.csv", "--json").json["columns"]

        def literal(cell, column):
            if not cell or column["type"] == "boolean":
                return cell or "null"
            return "'" + cell.replace("'", "''") + "'"
        declared = ", ".join(f'"{column["name"]}" {SQL_TYPES[column["type"]]}' for column in columns)
        rows = ", ".join(f"({', '.join(map(literal, row, columns))})" for row in parse("\n".join(lines))[1:])
        database.execute(f"create table {name} ({declared}); insert into {name} values {rows}")


def ask(database, query, like=()):
    """The header and the rows as text. The rows expected, `like`, tell where 0 and 1 are booleans."""
    if isinstance(database, Postgres):
        finished = subprocess.run(["psql", "-Xq", "--csv", database.url, "-c", query], text=True,
                                  capture_output=True)
        if finished.returncode:
            raise sqlite3.OperationalError(finished.stderr)
        rows = parse(finished.stdout)
    else:
        with contextlib.closing(sqlite3.connect(database.path)) as connection:
            cursor = connection.execute(query)
            rows = [[column[0] for column in cursor.description]]
            rows += [["" if cell is None else str(cell) for cell in row] for row in cursor]
    truths = {i for i, cells in enumerate(zip(*like[1:])) if set(cells) <= {"true", "false", ""}}
    words = {"1": "true", "0": "false", "t": "true", "f": "false"}
    return rows[:1] + [[words.get(cell, cell) if i in truths else cell for i, cell in enumerate(row)]
                       for row in rows[1:]]


@pytest.fixture(scope="module")
def ran(tmp_path_factory):
    riffle = Riffle(tmp_path_factory.mktemp("cases"))
    write_flow(riffle, CASES)
    riffle.run()
    return riffle


@pytest.fixture(scope="module", params=["sqlite", "postgresql"])
def loaded(request, ran):
    database = Sqlite(ran.folder) if request.param == "sqlite" else Postgres()
    load(ran, database)
    return request.param, database


def export(riffle, target, dialect="sqlite", *options, status=0):
    return riffle.command("sql", "flow.riffle", target, "--dialect", dialect, *options, status=status)


@pytest.mark.parametrize("case", CASES, ids=lambda case: case.name)
def test_the_query_gives_the_rows_of_a_run(ran, loaded, case):
    dialect, database = loaded
    if dialect in case.refused:
        export(ran, case.name, dialect, status=1).says(f"Step “{case.name}", "has no translation for")
        return
    for port in case.ports:
        query = export(ran, port_name(case, port), dialect).stdout
        local = parse(ran.text(f"out/{port_name(case, port)}.csv"))
        assert_like_an_export(ask(database, query, local), local, port, query.endswith("ORDER BY _row\n"))


@pytest.mark.parametrize("failing, words", [
    (step("formula", "x", "t", columns=formulas(f="n / m")), "(?i)division by zero"),
    (step("formula", "x", "t", columns=formulas(f="to_number(digits)")), "“digits” is not a number"),
    (step("check", "x", "t", expect="n > 0"), "Expected n > 0"),
    (step("lookup", "x", ["t", "u"], on=["k"]), "on_duplicate"),
], ids=["division", "conversion", "check", "lookup"])
def test_a_row_error_that_stops_a_run_stops_the_query(riffle, loaded, failing, words):
    riffle.flow(*riffle.tables(**TABLES), failing)
    with pytest.raises(sqlite3.OperationalError, match=words):
        ask(loaded[1], export(riffle, "x", loaded[0]).stdout)


def test_the_query_reads_as_the_flow_does(riffle):
    riffle.flow(*riffle.tables(orders=["k,v", "a,1"]), step("filter", "kept", where="k <> $other and v > 0"),
                step("formula", "doubled", columns=formulas(w="v * 2")),
                step("group", "totals", by=["k"], columns=formulas(total="sum(w)")), writer(),
                parameters={"other": "a"})
    assert export(riffle, "out", "postgresql", "--set", "other=b").stdout == '''\
WITH "orders_rows" AS (
    SELECT
        "k",
        "v"
    FROM "orders"
),

"kept" AS (
    SELECT *
    FROM "orders_rows"
    WHERE "k" IS DISTINCT FROM 'b' AND "v" > 0
),

"doubled" AS (
    SELECT
        *,
        "v" * 2 AS "w"
    FROM "kept"
),

"totals" AS (
    SELECT
        nullif("k", '') AS "k",
        sum("w") AS "total"
    FROM "doubled"
    GROUP BY nullif("k", '')
)

SELECT *
FROM "totals"
'''


def test_dbt_and_spark_expand_nothing(riffle):
    riffle.chain(["s", "x"], step("filter", where="s = '{{ env_var(\"A\") }}${B}'"))
    lines = export(riffle, "filter", "spark").lines
    assert (lines[0], lines[-1]) == ("-- {% raw %}", "-- {% endraw %}")
    assert "${" not in "".join(lines)
    riffle.chain(["s", "x"], step("filter", where="s = '{% endraw %}{{ 1 }}'"))
    export(riffle, "filter", status=1).says("endraw")


def test_the_clock_is_the_databases(riffle):
    riffle.chain(["d", "2024-01-31"], step("filter", where="d > today() - 7"))
    assert '"d" > (CURRENT_DATE + (- 7))' in export(riffle, "filter", "postgresql").stdout


def test_a_database_source_is_its_own_table_or_query(riffle):
    database = Sqlite(riffle.folder)
    database.execute("create table t (id integer primary key, s text);"
                     "insert into t values (2, 'b'), (1, 'a')")
    riffle.flow(database.reader(), step("limit", "t", rows=1),
                database.reader(id="q", query="select s from t -- all"))
    assert ask(database, export(riffle, "t").stdout) == [["id", "s"], ["1", "a"]]
    assert ask(database, export(riffle, "q").stdout) == [["s"], ["a"], ["b"]]
    assert 'FROM "db"' in export(riffle, "t", "postgresql").stdout


def test_a_collation_does_not_make_texts_equal(riffle):
    database = Sqlite(riffle.folder)
    database.execute("create table t (s text collate nocase); insert into t values ('a'), ('A')")
    riffle.flow(database.reader(), step("filter", where="s = 'a'"),
                step("group", source="db", by=["s"], columns=formulas(n="count(*)")))
    assert ask(database, export(riffle, "filter").stdout) == [["s"], ["a"]]
    assert sorted(ask(database, export(riffle, "group").stdout)[1:]) == [["A", "1"], ["a", "1"]]


def test_a_step_does_not_take_the_place_of_a_table_in_a_query(riffle):
    database = Sqlite(riffle.folder)
    database.execute("create table t (n integer); create table u (n integer);"
                     "insert into t values (1); insert into u values (2)")
    riffle.flow(database.reader(), step("filter", "U", where="n > 0"),
                database.reader(id="q", query="select n from u"), step("union", source=["U", "q"]))
    assert ask(database, export(riffle, "union").stdout) == [["n"], ["1"], ["2"]]


def test_tables_of_one_name_in_two_places_are_refused(riffle):
    database = Sqlite(riffle.folder)
    database.execute("create table t (n integer)")
    riffle.write("other.db", database.path.read_bytes())
    riffle.write("t.csv", ["n", "1"])
    for other in (database.reader(id="b") | {"url": "sqlite:other.db"}, reader("t")):
        riffle.flow(database.reader(), other, step("union", source=["db", other["id"]]))
        riffle.command("sql", "flow.riffle", "union", "--dialect", "sqlite", status=1).says("“t”", "apart")
    riffle.flow(database.reader(), database.reader(id="b"), step("union", source=["db", "b"]))
    assert ask(database, export(riffle, "union").stdout) == [["n"]]


def test_json_has_the_columns_of_its_file(riffle):
    riffle.write("in.json", '[{"a": 1}, {"b": {"c": 2}}]')
    riffle.flow(step("read-json", "in", path="in.json"))
    assert '"a",\n        "b.c"\n    FROM "in"' in export(riffle, "in").stdout


@pytest.mark.parametrize("refused, words", [
    (step("script", "x", command=["touch", "ran"]), "script"),
    (step("sql", "x", query="select 1"), "sql"),
    (step("formula", "x", columns=formulas(f="at_zone(s, 'UTC')")), "at_zone"),
    (step("rename", "x", columns={"s": "N"}), "differs from another only in case"),
    (step("rename", "x", columns={"s": "_row"}), "_row"),
    (step("filter", "x", where="nope > 1"), "nope"),
    (step("filter", "x", "x", where="n > 1"), "cycle"),
])
def test_what_has_no_sql_is_named(riffle, refused, words):
    riffle.write("in.csv", ["s,n", "x,1"])
    riffle.flow(reader(), refused, step("pivot", names="n", expr="count(*)"))
    outcome = export(riffle, "pivot", status=1).says("Step “x”", words)
    assert not outcome.stdout and not (riffle.folder / "ran").exists()


def test_wrong_usage(riffle):
    riffle.chain(["s", "x"])
    export(riffle, "in", "oracle", status=2).says("--dialect")
    export(riffle, "inn", status=1).says("Did you mean “in”")
    export(riffle, "in.rest", status=1).says("rest")
