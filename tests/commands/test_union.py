from harness import formulas, step, writer


def union(riffle, *after, **tables):
    riffle.flow(*riffle.tables(**tables), step("union", source=list(tables)), *after, writer())
    riffle.run()
    return riffle.lines()


def test_columns_come_by_name_in_order_of_first_appearance(riffle):
    assert union(riffle, a=["x,y", "1,p"], b=["z,x", "q,2"], c=["y", "r"]) == ["x,y,z", "1,p,", "2,,q", ",r,"]


def test_names_match_but_for_case_unless_that_is_ambiguous(riffle):
    assert union(riffle, a=["Total", "1"], b=["total", "2"]) == ["Total", "1", "2"]
    assert union(riffle, a=["id", "1"], b=["ID,id", "2,3"]) == ["id,ID", "1,", "3,2"]
    assert union(riffle, a=["id", "1"], b=["ID,Id", "2,3"]) == ["id,ID,Id", "1,,", ",2,3"]


def test_types_that_disagree_become_text(riffle):
    assert union(riffle, step("sort", by=["v"]), a=["v", "9", "10.50"], b=["v", "007", "x"]) == [
        "v", "007", "10.50", "9", "x"]


def test_a_column_without_values_takes_the_other_s_type(riffle):
    assert union(riffle, step("sort", by=["v"]), a=["id,v", "a,NA"], b=["id,v", "b,10", "c,9"]) == [
        "id,v", "c,9", "b,10", "a,"]


def test_a_later_filter_sees_the_united_column(riffle):
    assert union(riffle, step("filter", where="v = '1' or v is null"),
                 a=["id,v", "a,1.0", "b,1"], b=["id,v", "c,x"], c=["id", "d"]) == ["id,v", "b,1", "d,"]


def test_one_source_twice(riffle):
    numbers = [str(n) for n in range(100_000)]
    riffle.flow(*riffle.tables(a=["n"] + numbers), step("union", source=["a", "a"]), writer())
    riffle.run("--workers", 4)
    assert riffle.lines()[1:] == numbers * 2


def test_rows_keep_their_own_source(riffle):
    riffle.flow(*riffle.tables(a=["n", "1"], b=["n", "2", "0"]), step("union", source=["a", "b"]),
                step("formula", columns=formulas(share="1 / n")), writer())
    riffle.run_fails("b.csv", "line 3")
