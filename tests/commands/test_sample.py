from collections import Counter

import pytest
from harness import reader, step, writer

ALGORITHMS = ["streamable", "strict", "linear", "stratified", "weighted"]


def sample(riffle, kinds, *arguments, rest=True, **settings):
    """The positions that are drawn from rows of these kinds."""
    riffle.write("in.csv", ["n,kind"] + [f"{n},{kind}" for n, kind in enumerate(kinds)])
    riffle.flow(reader(), step("sample", column="kind", **settings), writer(),
                *[writer("rest", "sample.rest")] * rest)
    riffle.run(*arguments)
    kept = [int(row["n"]) for row in riffle.rows()]
    assert kept == sorted(set(kept))
    if rest:
        assert [int(row["n"]) for row in riffle.rows("rest.csv")] == sorted({*range(len(kinds))} - {*kept})
    return kept


def test_counts_are_exact_floors(riffle):
    assert sample(riffle, "a" * 100, algorithm="linear", fraction=0.57) == list(range(57))
    assert len(sample(riffle, "a" * 100, algorithm="strict", fraction=0.58)) == 58
    assert len(sample(riffle, "a" * 9, algorithm="strict", fraction=0.1, rest=False)) == 0


@pytest.mark.parametrize("algorithm, counts", [
    ("stratified", {"a": 16, "b": 3, "": 16}),
    ("weighted", {"a": 35, "b": 1, "": 13}),
])
def test_classes_with_empty_as_one(riffle, algorithm, counts):
    kinds = ["a"] * 70 + ["b"] * 3 + [""] * 27
    assert Counter(kinds[n] for n in sample(riffle, kinds, algorithm=algorithm)) == counts


@pytest.mark.parametrize("algorithm", ALGORITHMS)
def test_nothing_and_everything(riffle, algorithm):
    assert sample(riffle, "abab", algorithm=algorithm, fraction=0) == []
    assert sample(riffle, "abab", algorithm=algorithm, fraction=1) == [0, 1, 2, 3]
    assert sample(riffle, "", algorithm=algorithm) == []


@pytest.mark.parametrize("algorithm", ALGORITHMS)
def test_neither_workers_nor_the_rest_port_change_the_draw(riffle, algorithm):
    kinds = "abc" * 30_000
    kept = sample(riffle, kinds, "--workers", 1, algorithm=algorithm, fraction=0.02)
    assert abs(len(kept) - 1800) < 170
    assert sample(riffle, kinds, "--workers", 4, algorithm=algorithm, fraction=0.02, rest=False) == kept


def test_seeds(riffle):
    def draw(**settings):
        return tuple(sample(riffle, "a" * 300, **settings))

    assert draw() == draw(seed=12345)
    assert len({draw(), draw(seed=0), draw(seed=1), draw(seed=None), draw(seed=None)}) == 5


def test_a_later_filter_does_not_change_the_draw(riffle):
    kept = sample(riffle, "a" * 200)
    riffle.flow(reader(), step("sample"), step("filter", where="n >= 100"), writer())
    riffle.run()
    assert [int(row["n"]) for row in riffle.rows()] == [n for n in kept if n >= 100]


def test_bad_settings(riffle):
    riffle.apply_fails(["n", "1"], step("sample", fraction=1.5), naming="fraction")
    riffle.apply_fails(["n", "1"], step("sample", algorithm="weighted"), naming="column")
    riffle.apply_fails(["n", "1"], step("sample", algorithm="weighted", column="kind"), naming="kind")


@pytest.mark.parametrize("rare", [0, 60_000])
def test_proportions_are_drawn_alike_whether_or_not_the_rest_is_kept(riffle, rare):
    kinds = ["a", "b", "", "a"] * 20_000 + [f"k{n}" for n in range(rare)] + ["late", "a"] * 10_000
    kept = sample(riffle, kinds, rest=False, algorithm="weighted", fraction=0.01)
    assert Counter(kinds[n] for n in kept) == {"a": 500, "b": 200, "": 200, "late": 100}
    assert kept == sample(riffle, kinds, algorithm="weighted", fraction=0.01)
