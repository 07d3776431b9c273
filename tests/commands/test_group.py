import random
import statistics
from collections import Counter
from decimal import Context, Decimal, localcontext

import pytest
from harness import formulas, reader, step, writer


def group(by, on_error=None, **totals):
    settings = {"on_error": on_error} if on_error else {}
    return step("group", by=by, columns=formulas(**totals), **settings)


def total(riffle, expression, *cells):
    """One aggregate over a column v."""
    riffle.apply(["k,v", *(f"a,{cell}" for cell in cells)], group(["k"], result=expression))
    return riffle.rows()[0]["result"]


# Enough numbers for the column to be one of numbers, and then a cell that is not.
MISMATCHED = ["k,v", *["a,1"] * 20, "b,oops", "a,oops"]


def test_groups_come_in_order_of_first_appearance_and_empty_is_a_key(riffle):
    table = ["k,j,v", "b,x,1", ",x,5", "a,,2", "b,x,", "b,y,3", ",x,1"]
    assert riffle.apply(table, group(["k", "j"], rows="count(*)", filled="count(v)", total="sum(v)")) == [
        "k,j,rows,filled,total", "b,x,2,1,1", ",x,2,2,6", "a,,1,1,2", "b,y,1,1,3"]


def test_a_key_keeps_its_earliest_spelling(riffle):
    assert riffle.apply(["k", "1.0", "2", "1", "2.00"], group(["k"], n="count(*)")) == ["k,n", "1.0,2", "2,2"]


def test_keys_alone_give_the_distinct_rows(riffle):
    assert riffle.apply(["k,v", "b,1", "a,2", "b,3"], group(["k"])) == ["k", "b", "a"]


def test_without_keys_there_is_one_row_even_of_nothing(riffle):
    totals = {name: f"{name}(v)" for name in "count count_distinct sum avg min median stddev last".split()}
    nothing = step("filter", where="v > 1")
    lines = riffle.apply(["v", "1"], nothing, group([], n="count(*)", j="string_agg(v, '+')", **totals))
    assert lines[1:] == ["0,,0,0,,,,,,"]
    assert riffle.apply(["v", "1"], nothing, group(["v"], n="count(*)")) == ["v,n"]


@pytest.mark.parametrize("expression, cells, expected", [
    ("sum(v)", ["0.10", "0.20", "", "1"], "1.30"),
    ("sum(v)", ["999999999999999999"] * 20 + ["-999999999999999999"] * 20 + ["0.01"], "0.01"),
    ("sum(v)", ["1.0e300", "0.25", "-1.0e300"], "0.25"),
    ("sum(v)", ["0.1234567890123456789012", "-0.1234567890123456789011"], "0.0000000000000000000001"),
    ("avg(v)", ["1", "", "2"], "1.5"),
    ("avg(v)", ["1", "1", "2"], "1.33333333333333333"),
    ("min(v)", ["10", "2.0", "2", "9"], "2.0"),
    ("max(v)", ["9.5", "10.00", "10", ""], "10.00"),
    ("max(v)", ["0.1234567890123456789011", "0.1234567890123456789012"], "0.1234567890123456789012"),
    ("min(v)", ["pear", "Äpfel", "apple", "Zebra"], "Zebra"),
    ("max(v)", ["2024-01-31T23:30:00-05:00", "2024-02-01T01:00:00Z"], "2024-01-31T23:30:00-05:00"),
    ("max(v)", ["warehouse 1", "warehouse 2", "warehou", "warehouse"], "warehouse 2"),
    ("min(v)", ["warehouse", "warehous", "warehou", "warehouse 1"], "warehou"),
    ("min(v)", ["2024-03-01", "2023-12-31"], "2023-12-31"),
    ("median(v)", ["7", "-1.50", "", "-3"], "-1.50"),
    ("median(v)", ["4", "1", "4", "3"], "3.5"),
    ("median(v)", ["9", "2.0", "2", "2.00", "1"], "2"),
    ("median(v)", ["2.0", "2", "2.00"] * 30_001 + ["1.0000000000000000001", "3"], "2"),
    ("stddev(v)", ["5"], ""),
    ("stddev(v)", ["1000000000000001", "1000000000000002", "1000000000000003"], "1"),
    ("first(v)", ["", "b", "a"], "b"),
    ("last(v)", ["short", "a much longer one", "z", ""], "z"),
    ("count_distinct(v)", ["1", "1.0", "", "2"], "2"),
    ("string_agg(v, '; ')", ["b", "", "a", "b"], "b; a; b"),
    ("string_agg(v, '')", ["1.50", "2"], "1.502"),
    ("sum(if(v > 1, v * 2, null)) / count(*)", ["1", "2", "3", ""], "2.5"),
])
def test_aggregate(riffle, expression, cells, expected):
    assert total(riffle, expression, *cells) == expected


def test_random_groups_agree_with_python(riffle):
    generator = random.Random(3)
    values = [Decimal(generator.randrange(-10**9, 10**9)).scaleb(-generator.randrange(6))
              for _ in range(9000)]
    rows = [(f"k{generator.randrange(300)}", value) for value in values]
    groups = {}
    for key, value in rows:
        groups.setdefault(key, []).append(value)
    oracles = {"sum": sum, "min": min, "max": max, "median": statistics.median,
               "count_distinct": lambda values: len(set(values)),
               "avg": lambda values: Context(prec=18).plus(sum(values) / len(values)),
               "stddev": lambda values: Context(prec=15).plus(statistics.stdev(values))}
    riffle.apply(["k,v", *(f"{key},{value:f}" for key, value in rows)],
                 group(["k"], **{name: f"{name}(v)" for name in oracles}))
    with localcontext(Context(prec=60)):
        expected = [(key, [oracle(values) for oracle in oracles.values()]) for key, values in groups.items()]
    assert [(row["k"], [Decimal(row[name]) for name in oracles]) for row in riffle.rows()] == expected


@pytest.mark.parametrize("digits", [2, 9, 14, 18])
def test_deviations_of_one_scale_are_rounded_once(riffle, digits):
    generator = random.Random(digits)
    groups = [[Decimal(generator.randrange(10**digits)).scaleb(-2) for _ in range(generator.randrange(2, 5))]
              for _ in range(3000)]
    riffle.apply(["k,v", *(f"{key},{value:f}" for key, values in enumerate(groups) for value in values)],
                 group(["k"], sd="stddev(v)"))
    with localcontext(Context(prec=60)):
        expected = [Context(prec=15).plus(statistics.stdev(values)) for values in groups]
    assert [Decimal(row["sd"]) for row in riffle.rows()] == expected


@pytest.mark.parametrize("n_kinds", [3, 40, 90])
@pytest.mark.parametrize("by", [["n", "kind"], ["kind", "n"]])
def test_a_number_and_a_kind_are_one_key_while_kinds_keep_coming(riffle, n_kinds, by):
    generator = random.Random(n_kinds)
    odd = ["", "oops", "7.0", "0.7", "-7", "4503599627370496", "7.0000000000000000000001"]
    rows = [(generator.choice(odd) if row > 50000 and row % 50 == 0 else str(generator.randrange(-9, 50)),
             "k" * generator.randrange(1 + row * n_kinds // 120000)) for row in range(120000)]
    counts = Counter(("7" if n == "7.0" else n, kind) for n, kind in rows)
    riffle.apply(["n,kind,v", *(f"{n},{kind},1" for n, kind in rows)], group(by, count="count(*)"))
    found = [((row["n"].removesuffix(".0"), row["kind"]), int(row["count"])) for row in riffle.rows()]
    assert found == list(counts.items())


def test_a_formula_sees_the_keys_and_earlier_totals(riffle):
    lines = riffle.apply(["k,v", "a,1", "a,3"], group(["k"], v="sum(v)", tag="upper(k) || (v * max(v))"))
    assert lines == ["k,v,tag", "a,4,A12"]


def test_a_bare_column_must_be_totalled_or_grouped_by(riffle):
    riffle.apply_fails(["k,price", "a,1"], group(["k"], x="price * 2"),
                       naming=["price", "aggregate", "group by"])


def test_a_name_is_used_once(riffle):
    riffle.apply_fails(["k,v", "a,1"], group(["k"], k="sum(v)"), naming=["two columns", "k"])


def test_mismatched_cells_are_counted_picked_and_keys(riffle):
    lines = riffle.apply(MISMATCHED, group(["k"], n="count(v)", d="count_distinct(v)", last="last(v)"))
    assert lines[1:] == ["a,21,2,oops", "b,1,1,oops"]
    assert riffle.apply(MISMATCHED, group(["v"], n="count(*)"))[1:] == ["1,20", "oops,2"]


@pytest.mark.parametrize("function", ["sum", "avg", "min", "max", "median", "stddev"])
def test_a_mismatched_value_stops_the_run(riffle, function):
    riffle.apply_fails(MISMATCHED, group(["k"], x=f"{function}(v)"), naming=["oops", "in.csv", "22"])


def test_an_emptied_row_still_counts(riffle):
    lines = riffle.apply(MISMATCHED, group(["k"], "empty", n="count(*)", s="sum(v)"))
    assert lines[1:] == ["a,21,20", "b,1,"]


def run_rejecting(riffle, table, grouping):
    riffle.write("in.csv", table)
    riffle.flow(reader(), grouping, writer(), writer("rejected", "group.errors"))
    riffle.run()
    return riffle.lines()[1:], riffle.rows("rejected.csv")


def test_a_rejected_row_counts_in_nothing_and_makes_no_group(riffle):
    lines, rejected = run_rejecting(riffle, MISMATCHED, group(["k"], "reject", n="count(*)", s="sum(v)"))
    assert lines == ["a,20,20"]
    assert [(row["k"], row["v"]) for row in rejected] == [("b", "oops"), ("a", "oops")]


def test_an_error_in_a_total_follows_on_error_and_names_the_group(riffle):
    table = ["v,shop", "2,Leeds", "0,York"]
    riffle.apply_fails(table, group(["shop"], x="1 / sum(v)"), naming=["zero", "shop", "York"])
    assert riffle.apply(table, group(["shop"], "empty", x="1 / sum(v)"))[1:] == ["Leeds,0.5", "York,"]
    lines, (rejected,) = run_rejecting(riffle, table, group(["shop"], "reject", x="1 / sum(v)"))
    assert lines == ["Leeds,0.5"]
    assert (rejected["v"], rejected["shop"]) == ("", "York")
    assert "zero" in rejected["error"]


def test_a_sum_that_is_too_large_is_a_row_error(riffle):
    table = ["k,v", "big,9.0e307", "big,9.0e307", "small,1.5"]
    riffle.apply_fails(table, group(["k"], total="sum(v)"), naming=["1e308", "total", "big"])
    assert riffle.apply(table, group(["k"], "empty", total="sum(v)"))[1:] == ["big,", "small,1.5"]


def test_a_total_that_no_output_needs_is_skipped(riffle):
    steps = group(["k"], n="count(*)", s="sum(v)", twice="n * 2"), step("select", keep=["twice"])
    assert riffle.apply(MISMATCHED, *steps) == ["twice", "42", "2"]


def test_a_later_filter_sees_whole_groups(riffle):
    table = ["k,t", "1.0,a", "1,a", "2,b"]
    by_spelling = step("filter", where="length(to_text(k)) = 3")
    assert riffle.apply(table, group(["k"], n="count(*)"), by_spelling) == ["k,n", "1.0,2"]
    assert riffle.apply(table, group(["t"], n="count(*)"), step("filter", where="t = 'a'")) == ["t,n", "a,2"]


@pytest.mark.parametrize("n_groups", [1, 64, 150])
def test_distinct_numbers_are_counted_over_many_batches(riffle, n_groups):
    """The groups appear one by one, and one number has two spellings."""
    dice = random.Random(n_groups)
    rows = [(dice.randrange(1 + i * n_groups // 120_000),
             dice.choice(["", "7.0", *[dice.randrange(3000)] * 30]))
            for i in range(120_000)]
    riffle.apply(["k,v", *(f"{k},{v}" for k, v in rows)],
                 group(["k"], n="count_distinct(v)", total="sum(v)", low="min(v - 1)"))
    groups = {}
    for k, v in rows:
        groups.setdefault(str(k), []).extend([Decimal(v)] if v != "" else [])
    assert [(row["k"], *(Decimal(row[name]) for name in ("n", "total", "low"))) for row in riffle.rows()] == [
        (k, len(set(cells)), sum(cells), min(cells) - 1) for k, cells in groups.items()]
