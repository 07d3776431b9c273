from harness import formulas, step

WEEKS = ["wk1,song,wk2,year", "1.50,a,,2001", "3,b,4,2002"]


def test_goes_row_by_row_and_left_to_right(riffle):
    assert riffle.apply(WEEKS, step("unpivot", columns=["wk2", "wk1"])) == [
        "song,year,name,value", "a,2001,wk1,1.50", "a,2001,wk2,", "b,2002,wk1,3", "b,2002,wk2,4"]


def test_keep_turns_all_the_others(riffle):
    unpivot = step("unpivot", keep=["year", "song"], names="week", values="place", drop_empty=True)
    assert riffle.apply(WEEKS, unpivot) == [
        "year,song,week,place", "2001,a,wk1,1.50", "2002,b,wk1,3", "2002,b,wk2,4"]


def test_with_both_lists_other_columns_are_dropped(riffle):
    assert riffle.apply(WEEKS, step("unpivot", keep=["song"], columns=["wk*"]))[:2] == [
        "song,name,value", "a,wk1,1.50"]


def test_types_that_disagree_become_text(riffle):
    table = ["n,d", "10,2024-01-31", "9,"]
    largest = step("group", columns=formulas(top="max(value)"))
    assert riffle.apply(table, step("unpivot"), largest) == ["top", "9"]


def test_a_column_of_markers_takes_the_type_of_the_others(riffle):
    table = ["a,b", "NA,10", "NA,9"]
    totals = step("group", columns=formulas(rows="count(*)", top="max(value)"))
    assert riffle.apply(table, step("unpivot", drop_empty=True), totals) == ["rows,top", "2,10"]


def test_a_mismatched_cell_keeps_its_text_and_its_line(riffle):
    table = ["a,b", *["1,2"] * 20, "3,oops"]
    assert riffle.apply(table, step("unpivot"))[-1] == "b,oops"
    doubled = step("formula", columns=formulas(twice="value * 2"))
    riffle.apply_fails(table, step("unpivot"), doubled, naming=["oops", "line 22"])


def test_a_name_that_is_taken_is_made_unique(riffle):
    assert riffle.apply(["name,x", "Ann,1"], step("unpivot", keep=["name"])) == [
        "name,name_2,value", "Ann,x,1"]


def test_keeping_every_column_is_refused(riffle):
    riffle.apply_fails(["a", "1"], step("unpivot", keep=["a"]), naming="Every column")


def test_a_wide_table(riffle):
    table = [",".join(f"c{column}" for column in range(5000)),
             *(",".join(str(row * 5000 + column) for column in range(5000)) for row in range(4))]
    assert riffle.apply(table, step("unpivot"))[1:] == [f"c{cell % 5000},{cell}" for cell in range(20_000)]
