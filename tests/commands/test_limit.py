import pytest
from harness import step

MANY = ["n"] + [str(n) for n in range(600_000)]


@pytest.mark.parametrize("rows", [0, 1, 250_001, 10**12])
def test_keeps_the_first_rows(riffle, rows):
    assert riffle.apply(MANY, step("limit", rows=rows)) == MANY[:rows + 1]


@pytest.mark.parametrize("rows", [0, 5])
def test_stops_reading(riffle, rows):
    riffle.chain(MANY, step("limit", rows=rows))
    assert riffle.run("--workers", 1).step("in")["rows_out"] < 600_000


def test_a_later_filter_sees_only_the_kept_rows(riffle):
    assert riffle.apply(MANY[:9], step("limit", rows=2), step("filter", where="n > 0")) == ["n", "1"]


@pytest.mark.parametrize("rows", [1, 100, 20_000, 60_000])
@pytest.mark.parametrize("key", [lambda n: n * 7919 % 1009, lambda n: -n // 3, lambda n: 5])
def test_after_a_sort_it_has_the_first_rows_with_ties_in_order(riffle, rows, key):
    table = [f"{key(n)},{n}" for n in range(150_000)]
    top = [table[n] for n in sorted(range(len(table)), key=key)[:rows]]
    assert riffle.apply(["k,n", *table], step("sort", by=["k"]), step("limit", rows=rows)) == ["k,n", *top]
