import random

import pytest
from harness import formulas, step

GAPS = ["id,n,s", "1,,", "2,1.50,a", "3,,", "4,7,", "5,,"]


@pytest.mark.parametrize("settings, expected", [
    ({"value": 0}, "0,0 1.50,a 0,0 7,0 0,0"),
    ({"direction": "down"}, ", 1.50,a 1.50,a 7,a 7,a"),
    ({"direction": "up"}, "1.50,a 1.50,a 7, 7, ,"),
    ({"direction": "up", "value": "9"}, "1.50,a 1.50,a 7,9 7,9 9,9"),
])
def test_ways_to_fill(riffle, settings, expected):
    lines = riffle.apply(GAPS, step("fill", columns=["n", "s"], **settings))
    assert [line[2:] for line in lines[1:]] == expected.split()


@pytest.mark.parametrize("direction", ["down", "up"])
def test_long_gaps_with_any_workers(riffle, direction):
    draw = random.Random(5)
    rows = [[str(n)] + [f"v{n}" if draw.random() < share else "" for share in (0.5, 0.00002)]
            for n in range(200_000)]
    riffle.chain(["id,often,seldom"] + [",".join(row) for row in rows],
                 step("fill", columns=["often", "seldom"], direction=direction))
    order = rows if direction == "down" else rows[::-1]
    for before, row in zip(order, order[1:]):
        row[:] = [cell or above for cell, above in zip(row, before)]
    for workers in 1, 4:
        riffle.run("--workers", workers)
        assert riffle.lines()[1:] == [",".join(row) for row in rows]


@pytest.mark.parametrize("direction", ["down", "up"])
def test_later_steps_do_not_change_what_is_copied(riffle, direction):
    fill = step("fill", columns=["n", "s"], direction=direction, value=0)
    assert riffle.apply(GAPS, fill, step("filter", where="id = 3"), step("select", keep=["s"])) == [
        "s", "a" if direction == "down" else "0"]
    assert riffle.apply(GAPS, fill, step("select", keep=["id"])) == ["id", *"12345"]
    assert riffle.apply(GAPS[:1], fill) == GAPS[:1]
    riffle.apply_fails(GAPS, fill, step("formula", columns=formulas(x="1 / (id - 3)")), naming="line 4")


def test_a_mismatched_cell_is_not_a_gap(riffle):
    assert riffle.apply(["id,n", "1,oops", "2,"], step("fill", columns=["n"], direction="down"),
                        types={"n": "number"}) == ["id,n", "1,oops", "2,oops"]


def test_a_column_of_markers_takes_the_type_of_the_value(riffle):
    fill = step("fill", columns=["n"], value=0)
    assert riffle.apply(["id,n", "1,NA", "2,"], fill) == ["id,n", "1,0", "2,0"]


def test_mistakes(riffle):
    riffle.apply_fails(GAPS, step("fill", columns=["n"], value="none"),
                       naming=["“none” is not a number", "“n”"])
    riffle.apply_fails(GAPS, step("fill", columns=["n"]), naming=["direction", "value"])
