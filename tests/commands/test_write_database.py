import pytest
from harness import reader, step, writer

VALUES = ["n,long,zip,d,at,b,s",
          "1.5,12345678901234567.891,007,2024-01-31,2024-01-31 14:05:00.25,true,\"a\t\\N,\"\"\"",
          "-2,0.1,12,,2024-02-01 00:00:00,false,é"]


def save(riffle, database, rows, **settings):
    riffle.flow(*riffle.tables(**{"in": rows}), database.writer(**settings))


@pytest.mark.parametrize("batch_size", [0, 1, 7])
def test_values_come_back(riffle, database, batch_size):
    table = VALUES + VALUES[1:] * 40
    save(riffle, database, table, batch_size=batch_size)
    riffle.run()
    riffle.flow(database.reader("copy"), writer())
    riffle.run()
    assert riffle.lines() == table


def test_null_and_blank_stay_apart(riffle, database):
    database.execute("create table t (s text); insert into t values (null), (''), ('x')")
    riffle.flow(database.reader(), database.writer())
    riffle.command("run", "flow.riffle").says("Wrote 3 rows to the table of “save”")
    assert database.rows("select s from copy") == ["NULL", "", "x"]
    riffle.run_fails("exists already", "if_exists")


def test_no_rows_still_make_a_table(riffle, database):
    save(riffle, database, ["a,b"])
    riffle.run()
    assert database.rows("select count(b) from copy") == ["0"]


def test_replace_keeps_indexes_while_the_columns_stay(riffle, database):
    database.execute("create table copy (k integer); create unique index i on copy (k);"
                     "insert into copy values (9)")
    save(riffle, database, ["k", "1", "1"], if_exists="replace")
    assert "unique" in riffle.run(status=1).stderr.lower()
    assert database.rows("select * from copy") == ["9"]
    save(riffle, database, ["k,v", "1,a", "1,b"], if_exists="replace")
    riffle.run()
    assert database.rows("select * from copy") == ["1|a", "1|b"]


@pytest.mark.parametrize("table", ["", "(k integer primary key, v text)", "(k integer, v text)"])
def test_upsert(riffle, database, table):
    database.execute(f"create table copy {table}" if table else "select 1")
    for rows in ["1,a", "2,b"], ["2,c", "3,d", "2,e"]:
        save(riffle, database, ["k,v", *rows], if_exists="upsert", keys=["k"])
        riffle.run()
    assert database.rows("select * from copy order by k") == ["1|a", "2|e", "3|d"]
    save(riffle, database, ["k,v", "4,a", ",b"], if_exists="upsert", keys=["k"])
    riffle.run_fails("line 3", "“k”", "empty")


@pytest.mark.parametrize("column, value", [
    ("numeric(9, 2)", "1.234"), ("numeric(5, -2)", "150"), ("integer", "1.5"), ("integer", "007"),
    ("real", "0.123456789"), ("float8", "0.12345678901234567"), ("date", "01/02/2024"),
    ("date", "2024-01-31 12:00:00"), ("timestamp(0)", "2024-01-31 12:00:00.5"),
    ("timestamp", "2024-01-31T12:00:00Z")])
def test_postgres_may_change_no_value(riffle, postgres, column, value):
    postgres.execute(f"create table copy (v {column})")
    save(riffle, postgres, ["v", value], if_exists="append")
    riffle.run_fails(value, "“v”", "line 2")


def test_postgres_takes_what_fits(riffle, postgres):
    postgres.execute("create table copy (id serial, a int, b numeric(9, 2), c real, "
                     "d timestamptz(0), e date)")
    row = "2.00,1.230,0.100000,2024-01-31T23:30:00-05:00,2024-01-31 00:00:00"
    save(riffle, postgres, ["A,b,c,d,e", row], if_exists="append")
    riffle.run()
    assert postgres.rows("select id, a, b, c, d at time zone 'UTC', e from copy") == [
        "1|2|1.23|0.1|2024-02-01 04:30:00|2024-01-31"]


@pytest.mark.parametrize("column, value", [("integer", "007"), ("numeric", "12345678901234567.891"),
                                           ("real", "9007199254740993")])
def test_sqlite_may_change_no_value(riffle, sqlite, column, value):
    sqlite.execute(f"create table copy (v {column})")
    save(riffle, sqlite, ["v", value], if_exists="append")
    riffle.run_fails(value, "lose digits")


def test_sqlite_names_the_row_that_breaks_a_constraint(riffle, sqlite):
    sqlite.execute("create table copy (n integer check (n <> 40))")
    save(riffle, sqlite, ["n", *map(str, range(100))], if_exists="append")
    riffle.run_fails("line 42", "CHECK")
    assert sqlite.rows("select count(*) from copy") == ["0"]


def test_outputs_and_a_source_share_a_database(riffle, database):
    save(riffle, database, ["n", *map(str, range(20_000))], table="t")
    riffle.run()
    database.execute("create table bad (n integer check (n < 0))")
    riffle.flow(database.reader(incremental="n"), step("limit", rows=5), database.writer("a", "a"),
                database.writer("b", "b"), database.reader(id="again"),
                database.writer("bad", "bad", if_exists="append"), database.writer("c", "c"))
    assert [output["status"] for output in riffle.run(status=1).json["outputs"]] == [
        "written", "written", "failed", "written"]
    assert [database.rows(f"select count(*) from {name}") for name in "abc"] == [["5"], ["5"], ["20000"]]


@pytest.mark.parametrize("source", [{"table": "T"}, {"table": "v"}, {"query": "select * from v"}])
def test_a_table_that_is_read_is_not_written(riffle, database, source):
    database.execute("create table t (n integer); insert into t values (1); create view v as select * from t")
    riffle.flow(database.reader(**source), database.writer("t", if_exists="replace"))
    riffle.run_fails("would write the table “t”")
    assert database.rows("select * from t") == ["1"]


def test_other_clashes(riffle, sqlite):
    riffle.write("in.csv", ["n", "1"])
    riffle.flow(reader(), sqlite.writer("a"), sqlite.writer("A", "again") | {"url": "sqlite:./shop.db"})
    riffle.run_fails("would write the table")
    for steps in (sqlite.writer(), writer(path="shop.db")), (writer(path="shop.db"), sqlite.writer()):
        riffle.flow(reader(), *steps)
        riffle.run_fails("would write", "shop.db")
    assert not sqlite.path.exists()


def test_a_query_clashes_across_stages(riffle, database):
    database.execute("create table t (n integer); insert into t values (1)")
    query = "with u as (select * from T) select * from u -- from u2"
    steps = database.reader(query=query), step("script", command=["cat"])
    riffle.flow(*steps, database.writer("t", if_exists="replace"))
    riffle.run_fails("would write the table “t”")
    riffle.flow(*steps, database.writer("u"), database.writer("u2", "second"))
    riffle.run()
    assert database.rows("select * from u2") == ["1"]


def test_together_a_refused_row_holds_every_output_back(riffle, database):
    database.execute("create table bad (n integer check (n < 0))")
    riffle.flow(*riffle.tables(rows=["n", "1"]), writer(), database.writer("good", "good"),
                database.writer("bad", if_exists="append"), settings={"outputs": "together"})
    riffle.run(status=1)
    assert not (riffle.folder / "out.csv").exists()
    database.execute("drop table bad")
    riffle.run()
    assert database.rows("select * from good, bad") == ["1|1"]


def test_an_increment_survives_a_refused_row(riffle, database):
    database.execute("create table t (n integer); insert into t values (1);"
                     "create table copy (n integer check (n <> 2))")
    riffle.flow(database.reader(incremental="n"), database.writer(if_exists="append"))
    riffle.run()
    database.execute("insert into t values (2)")
    riffle.run(status=1)
    database.execute("update t set n = 3 where n = 2")
    riffle.run()
    assert database.rows("select * from copy") == ["1", "3"]
