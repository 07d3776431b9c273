import random
import sqlite3

import pytest
from harness import formulas, reader, step, writer

TABLE = ["k,v", "a,3", "b,5", "a,1", "a,", "a,3", ",2"]


def window(partition=(), order=(), on_error="stop", **columns):
    return step("window", partition=list(partition), order=list(order), on_error=on_error,
                columns=formulas(**columns))


def column(riffle, expression, table=TABLE, **settings):
    riffle.apply(table, window(result=expression, **settings))
    return ",".join(row["result"] for row in riffle.rows())


def test_ranks_put_empty_cells_last_and_keep_the_rows_in_place(riffle):
    ranks = window(["k"], ["v"], n="row_number()", r="rank()", d="dense_rank()")
    assert riffle.apply(TABLE, ranks) == [
        "k,v,n,r,d", "a,3,2,2,2", "b,5,1,1,1", "a,1,1,1,1", "a,,4,4,3", "a,3,3,2,2", ",2,1,1,1"]


def test_without_an_order_rows_count_as_they_come_and_all_tie(riffle):
    assert column(riffle, "row_number()") == "1,2,3,4,5,6"
    assert column(riffle, "rank()") == "1,1,1,1,1,1"
    assert column(riffle, "row_number()", partition=["k"]) == "1,1,2,3,4,1"


def test_neighbours_stay_in_their_partition(riffle):
    assert column(riffle, "lag(v)", partition=["k"]) == ",,3,1,,"
    assert column(riffle, "lead(v, 3)", partition=["k"]) == "3,,,,,"
    assert column(riffle, "lead(k, 0)") == "a,b,a,a,a,"
    assert column(riffle, "coalesce(lag(v, 1000000000000), lead(v, 1000000000000))") == ",,,,,"


def test_a_running_sum_is_exact_and_carries_over_empty_cells(riffle):
    table = ["k,v", "a,", "a,0.10", "a,", "a,0.2", "a,1.0e30", "a,-1.0e30"]
    assert column(riffle, "running_sum(v)", table) == f",0.10,0.10,0.30,{10**30},0.30"


def test_aggregates_are_over_the_whole_partition_in_its_order(riffle):
    falling = {"partition": ["k"], "order": [{"column": "v", "descending": True}]}
    assert column(riffle, "string_agg(v, '>')", **falling) == "3>3>1,5,3>3>1,3>3>1,3>3>1,2"
    assert column(riffle, "last(v)", **falling) == "1,5,1,1,1,2"
    assert column(riffle, "v - median(v)") == "0,2,-2,,0,-1"


def test_a_formula_sees_those_before_it_and_replaces_in_place(riffle):
    shares = window(v="v / sum(v)", percent="v * 100", before="lag(v)")
    assert riffle.apply(["v,k", "1,a", "3,a"], shares) == [
        "v,k,percent,before", "0.25,a,25.00,", "0.75,a,75.00,1"]


def test_no_rows(riffle):
    assert riffle.apply(TABLE, step("filter", where="v > 9"), window(s="sum(v)", p="lead(v)")) == ["k,v,s,p"]


ARRANGEMENTS = {
    "shuffled": lambda rows: rows,
    "by order": lambda rows: sorted(rows, key=lambda row: -row[1]),
    "by partition and order": lambda rows: sorted(rows, key=lambda row: (row[0], -row[1])),
    "one late row": lambda rows: sorted(rows[1:], key=lambda row: -row[1]) + rows[:1],
    "a partition returns": lambda rows: sorted(rows[1:], key=lambda row: (row[0], -row[1])) + rows[:1],
    "two sorted halves": lambda rows: sorted(rows, key=lambda row: (row[2] < 0, -row[1])),
}


@pytest.mark.parametrize("neighbour", ["lag(id)", "lead(id)"])
@pytest.mark.parametrize("arrangement", ARRANGEMENTS)
def test_random_rows_agree_with_sqlite(riffle, arrangement, neighbour):
    generator = random.Random(5)
    rows = [(7, 15, 1)] + [(generator.randrange(40), generator.randrange(30), generator.randrange(-50, 50))
                           for _ in range(40000)]
    rows = [(number, *row) for number, row in enumerate(ARRANGEMENTS[arrangement](rows))]
    whole = "partition by k"
    ties, strict = f"{whole} order by o desc", f"{whole} order by o desc, id"
    calls = {"row_number()": f"row_number() over ({strict})", "rank()": f"rank() over ({ties})",
             "dense_rank()": f"dense_rank() over ({ties})", "lag(v, 2)": f"lag(v, 2) over ({strict})",
             "max(v)": f"max(v) over ({whole})", neighbour: f"{neighbour} over ({strict})",
             "running_sum(v)": f"sum(v) over ({strict})", "count(*)": f"count(*) over ({whole})"}
    database = sqlite3.connect(":memory:")
    database.execute("create table t (id, k, o, v)")
    database.executemany("insert into t values (?, ?, ?, ?)", rows)
    expected = database.execute(f"select *, {', '.join(calls.values())} from t order by id").fetchall()
    database.close()

    def lines(table):
        return [",".join("" if cell is None else str(cell) for cell in row) for row in table]

    tested = window(["k"], [{"column": "o", "descending": True}],
                    **{f"c{n}": call for n, call in enumerate(calls)})
    assert riffle.apply(["id,k,o,v", *lines(rows)], tested)[1:] == lines(expected)


@pytest.mark.parametrize("length", [31, 32, 2000, 5000])
def test_long_text_is_a_neighbour_and_a_total(riffle, length):
    long = "x" * length
    table = ["k,v", "a,y", f"b,{long}", f"a,{long}z", "b,y", "a,"]
    assert column(riffle, "lag(v)", table, partition=["k"]) == f",,y,{long},{long}z"
    assert column(riffle, "min(v)", table, partition=["k"]) == f"{long}z,{long},{long}z,{long},{long}z"


def test_keys_that_are_spelled_differently_are_one_partition(riffle):
    table = ["k,v", "1,1", "1.0,1", "n/a,1", ",1", "007,1", "7,1", "1e0,1", "007,1"]
    table += [f"{k},1" for k in range(9, 99)]
    assert column(riffle, "running_sum(v)", table, partition=["k"]) == column(
        riffle, "running_sum(v) + 0 * lead(v, 0)", table, partition=["k"])


def test_an_error_names_the_line_after_the_rows_were_held(riffle):
    riffle.apply_fails(["v", "1", "2", "2"], window(x="1 / (v - lag(v))"),
                       naming=["zero", "in.csv", "line 4"])


def test_a_row_rejected_for_its_argument_is_in_no_window(riffle):
    riffle.write("in.csv", ["k,v", "a,4", "b,0", "c,2", "d,1"])
    riffle.flow(reader(), window(on_error="reject", n="row_number()", x="sum(4 / v) / (v - 1)"),
                step("select", keep=["n", "x"]), writer(), writer("bad", "window.errors"))
    riffle.run()
    assert riffle.lines() == ["n,x", "1,2.33333333333333333", "2,7"]
    assert [(row["k"], row["v"]) for row in riffle.rows("bad.csv")] == [("b", "0"), ("d", "1")]


def test_a_later_filter_does_not_change_the_window(riffle):
    totals = window(["k"], s="sum(v)")
    assert riffle.apply(TABLE, totals, step("filter", where="k = 'a' and v = 1")) == ["k,v,s", "a,1,7"]
    renamed = window(["k"], k="if(count(*) = 1, 'a', 'z')")
    assert riffle.apply(TABLE, renamed, step("filter", where="k = 'a'")) == ["k,v", "a,5", "a,2"]
