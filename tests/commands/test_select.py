import pytest
from harness import formulas, step

WEEKS = ["song,wk1,wk2,year", "Hey,3,0,1999"]


@pytest.mark.parametrize("settings, expected", [
    ({"keep": ["year", "SONG", "year"]}, ["year,song", "1999,Hey"]),
    ({"drop": ["wk*"]}, ["song,year", "Hey,1999"]),
    ({"keep": ["year", "*"], "drop": ["wk2"]}, ["year,song,wk1", "1999,Hey,3"]),
    ({}, WEEKS),
])
def test_keeps_and_drops(riffle, settings, expected):
    assert riffle.apply(WEEKS, step("select", **settings)) == expected


def test_mistakes(riffle):
    riffle.apply_fails(WEEKS, step("select", drop=["yaer"]), naming=["drop", "yaer", "year"])
    riffle.apply_fails(WEEKS, step("select", drop=["*"]), naming="No column is left")


def test_rows_still_know_their_line(riffle):
    riffle.apply_fails(WEEKS, step("select", keep=["wk2"]), step("formula", columns=formulas(x="1 / wk2")),
                       naming="line 2")
