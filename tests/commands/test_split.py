import pytest
from harness import step, writer


@pytest.mark.parametrize("cell, settings, parts", [
    ("a--b--c--d", {"separator": "--"}, "a,b,c--d"),
    ("-007", {"separator": "-"}, ",007,"),
    ("", {"separator": "-"}, ",,"),
    ("2024-01-05", {"separator": "-"}, "2024,01,05"),
    ("é ; ü", {"separator": ";", "trim": True}, "é,ü,"),
    ("a1b22c3d", {"pattern": r"\d+"}, "a,b,c3d"),
    ("OneÉtéTwo", {"pattern": r"(?=\p{Lu})"}, "One,Été,Two"),
    ("éb", {"pattern": "x*"}, "é,b,"),
])
def test_into_columns(riffle, cell, settings, parts):
    split = step("split", column="s", into=["s", "q", "r"], **settings)
    assert riffle.apply(["a,s,z", f"1,{cell},2"], split, step("filter", where="z = 2")) == [
        "a,s,q,r,z", f"1,{parts},2"]


@pytest.mark.parametrize("settings", [{"separator": "/"}, {"pattern": "[/]"}])
def test_into_rows(riffle, settings):
    many = [str(n) for n in range(10_000)]
    split = step("split", column="s", rows=True, **settings)
    assert riffle.apply(["id,s", "1,a//b/", "2,", "3," + "/".join(many)], split) == [
        "id,s", "1,a", "1,", "1,b", "1,", "2,", *(f"3,{n}" for n in many)]
    assert riffle.apply(["id,s", "1,a/b"], split, step("select", keep=["id"])) == ["id", "1", "1"]


@pytest.mark.parametrize("settings", [{"rows": True}, {"into": ["p", "q"]}])
def test_a_pattern_that_takes_too_long_is_a_row_error(riffle, settings):
    riffle.flow(*riffle.tables(words=["s", "a" * 60 + "!c", "b"]),
                step("split", column="s", pattern="(a|aa)+[cd]", on_error="reject", **settings),
                writer(), writer("bad", "split.errors"))
    assert riffle.run().step("split")["rejected"] == 1
    assert [line[0] for line in riffle.lines()[1:]] == ["b"]


@pytest.mark.parametrize("settings, words", [
    ({"into": ["p"]}, "either"),
    ({"into": ["p"], "separator": "-", "pattern": "-"}, "not both"),
    ({"into": ["p"], "pattern": "("}, "(pattern)"),
    ({"into": ["z"], "separator": "-"}, "Two columns would be called “z”"),
])
def test_mistakes(riffle, settings, words):
    riffle.apply_fails(["s,z", "a,b"], step("split", column="s", **settings), naming=words)
