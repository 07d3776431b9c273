import pytest
from harness import step, writer

SHARES = ["id,a,b", "1,6,2", "2,1,0", "3,,2", "4,1,2"]


def ids(riffle, name):
    return "".join(row["id"] for row in riffle.rows(f"{name}.csv"))


@pytest.mark.parametrize("settings, kept, rest", [
    ({"on_error": "empty"}, "1", "234"),
    ({"on_error": "empty", "remove": True}, "234", "1"),
    ({"on_error": "reject"}, "1", "34"),
    ({"on_error": "reject", "remove": True}, "34", "1"),
])
def test_every_row_leaves_by_one_port(riffle, settings, kept, rest):
    rejects = settings["on_error"] == "reject"
    riffle.flow(*riffle.tables(shares=SHARES), step("filter", where="a / b > 1", **settings), writer(),
                writer("rest", "filter.rest"), *[writer("bad", "filter.errors")] * rejects)
    riffle.run()
    assert (ids(riffle, "out"), ids(riffle, "rest")) == (kept, rest)
    assert not rejects or ids(riffle, "bad") == "2"


def test_a_row_error_names_its_line(riffle):
    riffle.apply_fails(SHARES, step("filter", where="a / b > 1"), naming=["filter", "line 3", "zero"])


def test_a_column_of_booleans_is_a_condition(riffle):
    table = ["id,ok", "1,TRUE", "2,false", "3,"]
    assert riffle.apply(table, step("filter", where="ok")) == ["id,ok", "1,true"]


def test_the_condition_may_use_a_column_that_is_dropped(riffle):
    assert riffle.apply(SHARES, step("filter", where="b = 0"), step("select", keep=["id"])) == ["id", "2"]
