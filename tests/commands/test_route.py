import pytest
from harness import step, writer

NUMBERS = ["n", "0", "1", "2", "20"]


def route(*routes, **settings):
    return step("route", routes=[{"name": name, "where": where} for name, where in routes], **settings)


def test_the_first_match_wins_and_spares_later_errors(riffle):
    riffle.flow(*riffle.tables(numbers=NUMBERS), route(("zero", "n = 0"), ("v1.5", "10 / n > 1")), writer(),
                *[writer(port, f"route.{port}") for port in ("zero", "v1.5", "rest")])
    riffle.run()
    assert [riffle.lines(f"{name}.csv")[1:] for name in ("zero", "v1.5", "rest", "out")] == [
        ["0"], ["1", "2"], ["20"], ["0", "1", "2"]]


def test_a_rejected_row_takes_no_later_route(riffle):
    riffle.flow(*riffle.tables(numbers=NUMBERS),
                route(("zero", "n = 0"), ("odd", "1 / (n - 2) < 0"), ("all", "true"), on_error="reject"),
                writer("all", "route.all"), writer("bad", "route.errors"))
    riffle.run()
    assert riffle.lines("all.csv") == ["n", "20"]
    assert [row["n"] for row in riffle.rows("bad.csv")] == ["2"]


@pytest.mark.parametrize("routes, words", [
    ([("rest", "true")], "another port"),
    ([("a", "true"), ("a", "true")], "another port"),
    ([("", "true")], "no name"),
    ([("big", "m > 1")], "Route “big”"),
])
def test_mistakes(riffle, routes, words):
    riffle.apply_fails(NUMBERS, route(*routes), naming=words)
