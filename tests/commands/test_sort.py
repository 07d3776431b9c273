import random
from decimal import Decimal

from harness import formulas, step


def descending(column):
    return {"column": column, "descending": True}


def test_ties_keep_their_order_and_their_spelling(riffle):
    table = ["price,item", "2.0,a", "10,b", "2,c", "-3.5,d", "2.00,e"]
    assert riffle.apply(table, step("sort", by=["price"]))[1:] == ["-3.5,d", "2.0,a", "2,c", "2.00,e", "10,b"]
    assert riffle.apply(table, step("sort", by=[descending("price")]))[1:] == [
        "10,b", "2.0,a", "2,c", "2.00,e", "-3.5,d"]


def test_mismatched_and_then_empty_cells_come_last_both_ways(riffle):
    table = ["n,id", ",a", "some,b", "1,c", "NA,d", "2,e"]
    for key, ids in [("n", "cebad"), (descending("n"), "ecbad")]:
        riffle.apply(table, step("sort", by=[key]), types={"n": "number"})
        assert "".join(row["id"] for row in riffle.rows()) == ids


def test_text_goes_by_code_point_or_as_in_a_dictionary(riffle):
    table = ["name", "zoe", "Émile", "Zara", "adam", "emile", "Øystein", "Pia"]
    assert riffle.apply(table, step("sort", by=["name"]))[1:] == [
        "Pia", "Zara", "adam", "emile", "zoe", "Émile", "Øystein"]
    assert riffle.apply(table, step("sort", by=["name"], dictionary=True))[1:] == [
        "adam", "Émile", "emile", "Øystein", "Pia", "Zara", "zoe"]


def test_datetimes_go_by_their_instant(riffle):
    table = ["at", "2024-03-01T08:00:00-05:00", "2024-03-01T12:30:00Z", "2024-03-01T14:00:00+02:00"]
    assert riffle.apply(table, step("sort", by=["at"]))[1:] == table[:0:-1]


def test_many_rows_by_several_columns_with_any_workers(riffle):
    draw = random.Random(1)
    rows = [(draw.choice("xyz") * draw.randrange(1, 12), Decimal(draw.randrange(-999, 999)).scaleb(-2), n)
            for n in range(60_000)]
    riffle.chain(["kind,price,n"] + [",".join(map(str, row)) for row in rows],
                 step("sort", by=["kind", descending("price")]), step("select", keep=["n"]))
    expected = [str(n) for _, _, n in sorted(rows, key=lambda row: (row[0], -row[1]))]
    for workers in (1, 4):
        riffle.run("--workers", workers)
        assert riffle.lines()[1:] == expected


def test_a_later_error_names_the_source_line(riffle):
    riffle.apply_fails(["n", "5", "0", "3"], step("sort", by=["n"]),
                       step("formula", columns=formulas(share="1 / n")), naming=["in.csv", "line 3"])


def test_no_rows(riffle):
    assert riffle.apply(["a,b"], step("sort", by=["b"])) == ["a,b"]


def test_bad_settings(riffle):
    riffle.apply_fails(["price", "1"], step("sort", by=["prize"]), naming=["prize", "price"])
    riffle.apply_fails(["price", "1"], step("sort"), naming="by")
