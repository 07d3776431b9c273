import pytest
from harness import formulas, reader, step, writer

TABLE = ["n,price,zip,day,ok", "7,2.00,007,2024-01-31,true", "10,0.10,12,,false"]


def sql(query, source=None):
    return step("sql", source=source, query=query)


def test_columns_keep_their_types(riffle):
    after = step("formula", columns=formulas(n="n + 1", day="day + 1", ok="not ok"))
    assert riffle.apply(TABLE, sql('select * from "in"'), after) == [
        "n,price,zip,day,ok", "8,2,007,2024-02-01,false", "11,0.1,12,,true"]


def test_expressions_are_typed_by_their_values(riffle):
    query = """select n / 2 as half, price / 4 as part, n || '' as code, date(day) as d from "in";"""
    after = step("sort", by=["code"]), step("formula", columns=formulas(d="d + 1"))
    assert riffle.apply(TABLE, sql(query), *after) == [
        "half,part,code,d", "5,0.025,10,", "3,0.5,7,2024-02-01"]


def test_a_mismatched_code_stays(riffle):
    table = ["n", *["1"] * 20, "x"]
    assert riffle.apply(table, sql('select n from "in" where n <> 1')) == ["n", "x"]


def test_inputs_ports_and_parameters(riffle):
    riffle.flow(*riffle.tables(a=["k,v", "x,1", "x,5", "y,9"]), step("filter", "f", where="v > 2"),
                sql('with c as (select * from f join "f.rest" using (k)) '
                    "select count(*) + $more as n from c, json_each('[1, 2]')", ["f", "f.rest"]),
                writer(), parameters={"more": 10})
    riffle.run()
    assert riffle.lines() == ["n", "12"]


@pytest.mark.parametrize("query, word", [
    ("attach 'made.db' as made", "SELECT"), ("vacuum into 'made.db'", "SELECT"),
    ('delete from "in"', "SELECT"),
    ("select 1; select 2", "SELECT"), ("select sql from sqlite_master", "inputs"),
    ("select file from pragma_database_list", "SELECT"), ("select load_extension('x')", "load_extension"),
    ('select "nope" from "in"', "nope"), ("select $nope", "$nope"), ("-- nothing", "SELECT")])
def test_refusals(riffle, query, word):
    riffle.apply_fails(TABLE, sql(query), naming=word)
    assert not (riffle.folder / "made.db").exists()


def test_more_than_the_cache_leaves_no_file(riffle):
    query = ("with recursive r(i) as (select 1 union all select i + 1 from r limit 100000) "
             "select count(distinct printf('%0100d', i)) as n from r")
    riffle.flow(*riffle.tables(a=["v"]), sql(query), writer(), settings={"temp_dir": "spill"})
    riffle.run("--memory", "100M")
    assert riffle.lines() == ["n", "100000"]
    assert not list((riffle.folder / "spill").iterdir())


def test_a_query_on_a_file(riffle):
    query = "select zip, n * 2 as m from source limit 1"
    assert riffle.apply(TABLE, step("filter", where="m > 1"), query=query) == ["zip,m", "007,14"]
    riffle.write("in.csv", ["a,b", "1,2", "1,2,3", "1,2"])
    riffle.flow(reader(query="select a from source"), writer())
    riffle.run_fails("line 3")


def test_an_unknown_table_is_answered_with_the_right_names(riffle):
    riffle.flow(*riffle.tables(**{"in": TABLE}), sql("select * from input"), writer())
    assert 'no such table: input. It can read "in"' in riffle.run(status=1).stderr
