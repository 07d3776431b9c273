import pytest
from harness import step

TABLE = ["a,b", "1,2", "2,1"]


def test_names_can_be_swapped(riffle):
    swap = step("rename", columns={"a": "b", "b": "a"})
    assert riffle.apply(TABLE, swap, step("filter", where="a = 2")) == ["b,a", "1,2"]


@pytest.mark.parametrize("columns, words", [
    ({"a": "b"}, "Two columns would be called “b”"),
    ({"a": ""}, "is empty"),
    ({"a": "x", "A": "y"}, "twice"),
    ({"c": "x"}, "no column"),
])
def test_mistakes(riffle, columns, words):
    riffle.apply_fails(TABLE, step("rename", columns=columns), naming=words)
