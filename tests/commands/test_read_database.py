import signal
import subprocess
import time

import pytest
from harness import PROGRAM, formulas, step, writer

ROWS = r"""
create table t (id integer primary key, s text, n numeric, f double precision, d date, at timestamp, b bool);
insert into t values
 (6, 'o''k\', 0.1, 1e-7, '2023-12-31', '2023-12-31 23:59:59.5', true),
 (1, 'paid', 10, 0.1, '2024-01-31', '2024-01-31 14:05:00', true),
 (2, null, null, null, null, null, null),
 (3, '', -2.5, 0.30000000000000004, '2024-02-29', '2024-02-29 00:00:00', false),
 (4, 'Paid', 7, 1e22, '0001-01-01', '2024-02-01 00:00:00', false),
 (5, 'é*[x]', 1.00001, 2, '9999-12-31', '2024-01-31 00:00:00', true);
"""
SENT = [
    "s = 'paid'", "s <> 'paid'", "s = ''", "s is not null", "s < 'a'", "not s >= 'p'", "s like 'p%'",
    "s not like '_*[%'", "s like ''", "s = 'o''k\\'", "s in ('paid', '')", "s || 'x' = 'x'", "length(s) = 0",
    "s not in ('a', 'b', 'c', 'd', 'e', 'f', 'Paid', null)", "contains(s, 'ai')", "starts_with(s, '')",
    "ends_with(s, 'id')", "coalesce(s, 'none') = 'none'", "if(b, n, id) > 3", "n = 1.00001", "n <> 7",
    "n = id", "n not between 0 and 7", "n in (1, 2, 3, 4, 5, 6, 7.0, -2.50)", "f = 0.1", "f > 0.3",
    "not b", "b <> true",
    "d = '2024-01-31'", "d < date '2024-02-01' or id = 2", "at >= d", "at = d", "year(d) = 2024",
    "at > datetime '2024-01-31T15:00:00+01:00'", "case s when '' then 1 when 'paid' then 2 end = 1",
    "nullif(s, 'paid') is null",
]
KEPT = ["id / 2 = 0.5", "upper(s) = 'É*[X]'", "s ilike 'É%'", "n = '007'", "s = 7", "d + 0 = d"]


def filter_many(riffle, database, conditions, **settings):
    """Each condition's rows straight after a source, and after a step that no filter passes."""
    steps = [database.reader(id="all"), step("limit", "whole", rows=99)]
    for i, condition in enumerate(conditions):
        steps += [database.reader(id=f"db{i}"), step("filter", where=condition, **settings), writer(f"a{i}"),
                  step("filter", source="whole", where=condition, **settings), writer(f"b{i}")]
    riffle.flow(*steps)
    outcome = riffle.run()
    for i, condition in enumerate(conditions):
        assert riffle.lines(f"a{i}.csv") == riffle.lines(f"b{i}.csv"), condition
    return [outcome.step(f"db{i}") for i in range(len(conditions))]


def test_values_and_order(riffle, database):
    database.execute(ROWS)
    riffle.flow(database.reader(), writer())
    riffle.run(environment={"PGTZ": "Asia/Tokyo", "PGDATESTYLE": "German", "PGCLIENTENCODING": "LATIN1"})
    assert riffle.lines() == [
        "id,s,n,f,d,at,b", "1,paid,10,0.1,2024-01-31,2024-01-31 14:05:00,true", "2,,,,,,",
        "3,,-2.5,0.30000000000000004,2024-02-29,2024-02-29 00:00:00,false",
        "4,Paid,7,10000000000000000000000,0001-01-01,2024-02-01 00:00:00,false",
        "5,é*[x],1.00001,2,9999-12-31,2024-01-31 00:00:00,true",
        "6,o'k\\,0.1,0.0000001,2023-12-31,2023-12-31 23:59:59.5,true"]


@pytest.mark.parametrize("remove", [False, True])
def test_filters_are_sent_only_with_their_meaning(riffle, database, remove):
    database.execute(ROWS)
    sources = filter_many(riffle, database, SENT + KEPT, remove=remove)
    assert [each for each, source in zip(SENT + KEPT, sources) if "WHERE" in source["query"]] == SENT


def test_odd_cells_reach_the_filter(riffle, sqlite):
    sqlite.execute("create table t (n integer, s text collate nocase, d date, b boolean);"
                   "insert into t values (1, 'a', '2024-01-01', 1), ('NA', 'A', '2024-01-02 00:00', 'true'),"
                   "('x', x'41', '2024-02-30', 2)")
    filter_many(riffle, sqlite, ["n is null", "s <> 'a'", "s = '\\x41'", "d = '2024-01-02'", "b = true"])
    riffle.flow(sqlite.reader(), step("filter", where="n < 0"), writer())
    riffle.run_fails("“x”", "not a number")


def test_postgres_types(riffle, postgres):
    postgres.execute(r"""
        create table t (n numeric, r real, z timestamptz, c char(3), j jsonb, s text, x bytea);
        insert into t values
            (12345678901234567890.50, 0.1, '2024-01-31 23:30-05', 'a', '[1]', E'a\t\n\\N', 'A'),
            ('NaN', 'Infinity', 'infinity', null, null, '\N', null)""")
    riffle.flow(postgres.reader(), writer())
    riffle.run()
    assert [list(row.values()) for row in riffle.rows()] == [
        ["12345678901234567890.50", "0.1", "2024-02-01T04:30:00+00:00", "a  ", "[1]", "a\t\n\\N", "\\x41"],
        ["", "Infinity", "infinity", "", "", "\\N", ""]]
    filter_many(riffle, postgres, ["n is null", "r = 0.1", "c = 'a  '", "j = '[1]'", "z = 'infinity'"])


def test_undeclared_columns_are_typed_by_their_values(riffle, sqlite):
    sqlite.execute("create table t (n, code, d);"
                   "insert into t values (10, '7', '2024-01-31'), (9, '10', null)")
    for source in sqlite.reader(), sqlite.reader(query="select * from t"):
        riffle.flow(source, step("group", columns=formulas(m="min(n) || min(code) || max(d) + 1")), writer())
        riffle.run()
        assert riffle.lines() == ["m", "9102024-02-01"]


def test_counting_asks_for_no_column(riffle, database):
    database.execute(ROWS)
    riffle.flow(database.reader(), step("group", columns=[{"name": "n", "expr": "count(*)"}]), writer())
    assert riffle.run().step("db")["query"].startswith("SELECT NULL FROM")
    assert riffle.lines() == ["n", "6"]


@pytest.mark.parametrize("query", [
    "delete from t", "delete from t returning id", "select 1; commit; delete from t",
    'select "nope" from t', "select $1"])
def test_a_query_only_reads(riffle, database, query):
    database.execute(ROWS)
    riffle.flow(database.reader(query=query), writer())
    riffle.run(status=1)
    assert database.rows("select count(*) from t") == ["6"]


def test_a_missing_table_or_file(riffle, sqlite):
    riffle.flow(sqlite.reader("ordrs"), writer())
    riffle.run_fails("shop.db", "No such file")
    sqlite.execute("create table orders (a)")
    riffle.run_fails("Did you mean “orders”")


def test_incremental(riffle, database):
    database.execute("create table t (k text primary key, n integer);"
                     "insert into t values ('b', 1), ('z', null)")
    riffle.flow(database.reader(incremental="n"), database.writer(if_exists="append"))
    for added, count in [("", 2), ("", 0), ("insert into t values ('a', 3)", 1)]:
        database.execute(added or "select 1")
        assert riffle.run().step("db")["rows_out"] == count
    assert database.rows("select k from copy") == ["z", "b", "a"]

    database.execute("insert into t values ('late', 3)")
    assert "higher value" in riffle.run_fails("second time").step("db")["reason"]
    database.execute("delete from copy")
    riffle.run()
    assert database.rows("select k from copy") == ["z", "b", "a", "late"]
    database.execute("drop table copy")
    riffle.run_fails("is gone", "--full-refresh")


@pytest.mark.parametrize("url", [
    "postgresql://me:hun@te/r2@/x?host={}", "postgresql:///x?host={}&password=hunter2",
    "postgresql://me:hunter2@[/x", "mysql://me:hunter2@x", "host={} password=hunter2"])
def test_a_password_is_never_repeated(riffle, url):
    riffle.flow(step("read-database", url=url.format(riffle.folder), table="t"), writer())
    outcome = riffle.run(status=1)
    assert "hun" not in outcome.stdout + outcome.stderr


def test_an_interrupt_stops_the_server(riffle, postgres):
    def wait_for(count):
        while postgres.rows("select count(*) from pg_stat_activity where wait_event = 'PgSleep'") != [count]:
            time.sleep(0.02)

    riffle.flow(postgres.reader(query="select pg_sleep(1000)"), writer())
    with subprocess.Popen([PROGRAM, "run", "flow.riffle"], cwd=riffle.folder, env=riffle.environment) as run:
        wait_for("1")
        run.send_signal(signal.SIGTERM)
    assert run.returncode == 130
    wait_for("0")


def test_where_a_password_comes_from(riffle, postgres):
    password = riffle.environment.pop("PGPASSWORD", None)
    if not password:
        pytest.skip("the scratch database takes no PGPASSWORD")
    file = riffle.folder / "passwords"
    riffle.environment |= {"PGPASSFILE": str(file), "DBUS_SESSION_BUS_ADDRESS": "disabled:"}
    source = postgres.reader(query="select 1 as n")
    riffle.flow(source, writer())
    riffle.run_fails("asks for a password")
    riffle.flow(source | {"url": postgres.url + "&password=${secret}"}, writer(), parameters={"secret": ""})
    outcome = riffle.run("--set", f"secret={password}")
    assert password not in outcome.stdout + outcome.stderr
    assert not [path for path in riffle.workspace.rglob("*")
                if path.is_file() and password.encode() in path.read_bytes()]
    riffle.write(file.name, [f"*:*:*:*:{password}"]).chmod(0o600)
    riffle.run()
