from harness import reader, step, writer


def test_whole_rows_by_default(riffle):
    assert riffle.apply(["a,b", "x,1.0", "x,2", "x,1", "X,1", "x,", "x,NA"], step("dedupe")) == [
        "a,b", "x,1.0", "x,2", "X,1", "x,"]


def test_values_do_not_run_together(riffle):
    table = ["a,b", "xy,z", "x,yz", "xyz,", ",xyz"]
    assert riffle.apply(table, step("dedupe")) == table


def test_a_mismatched_key_equals_only_the_same_text(riffle):
    assert riffle.apply(["n,id", "one,a", "1,b", "One,c", "one,d", ",e"], step("dedupe", keys=["n"]),
                        types={"n": "number"}) == ["n,id", "one,a", "1,b", "One,c", ",e"]


def test_columns_that_are_dropped_later_are_still_compared(riffle):
    assert riffle.apply(["a,b", "x,1", "x,2", "x,1"], step("dedupe"), step("select", keep=["a"])) == [
        "a", "x", "x"]


def test_a_later_filter_does_not_change_which_row_is_first(riffle):
    table = ["key,name", "1.0,a", "1,b"]
    for condition in ("name = 'b'", "to_text(key) = '1'"):
        assert riffle.apply(table, step("dedupe", keys=["key"]), step("filter", where=condition)) == table[:1]


def test_the_rest_is_the_duplicates_in_order(riffle):
    lines = [f"{n * 7 % 30_011},{n}" for n in range(70_000)]
    riffle.write("in.csv", ["key,n"] + lines)
    riffle.flow(reader(), step("dedupe", keys=["key"]), writer(), writer("rest", "dedupe.rest"))
    riffle.run("--workers", 4)
    assert riffle.lines()[1:] == lines[:30_011]
    assert riffle.lines("rest.csv")[1:] == lines[30_011:]


def test_an_unknown_key(riffle):
    riffle.apply_fails(["email", "a"], step("dedupe", keys=["emial"]), naming=["emial", "email"])
