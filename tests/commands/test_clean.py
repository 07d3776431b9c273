from harness import formulas, step


def test_trims_recases_and_replaces_in_that_order(riffle):
    clean = step("clean", columns=["s"], trim=True, case="upper",
                 replace={"ÉTÉ": "summer", "summer": "x", "": "?"})
    assert riffle.apply(["s,t", '" été\u00a0",a', "étés,b", ",c", '" ",d'], clean) == [
        "s,t", "summer,a", "ÉTÉS,b", "?,c", "?,d"]


def test_other_types_keep_their_values(riffle):
    table = ["n,b,t,s", "1.50,true,2024-01-31T23:30:00Z,Ab"]
    lower = step("clean", columns=["*"], trim=True, case="lower")
    assert riffle.apply(table, lower)[1] == table[1].replace("A", "a")
    assert riffle.apply(table, step("clean", columns=["b"], case="upper")) == table


def test_numbers_are_replaced_by_value_and_stay_numbers(riffle):
    clean = step("clean", columns=["n"], replace={"-99": "", "1.5": "2", "ten": "10", "1": "5"})
    assert riffle.apply(["n", "-99.0", "1.50", "ten", "100"], clean,
                        step("formula", columns=formulas(m="n * 2")),
                        types={"n": "number"}) == ["n,m", '"",', "2,4", "10,20", "100,200"]


def test_text_is_replaced_by_spelling(riffle):
    assert riffle.apply(["s", "1.50", "1.5", "x"], step("clean", columns=["s"], replace={"1.5": "y"})) == [
        "s", "1.50", "y", "x"]


def test_a_number_that_becomes_a_word_makes_the_column_text(riffle):
    clean = step("clean", columns=["n"], replace={"1": "Yes"})
    assert riffle.apply(["n", "1.0", "2"], clean, step("sort", by=["n"])) == ["n", "2", "Yes"]
    columns = riffle.command("preview", "flow.riffle", "clean", "--json").json["columns"]
    assert columns == [{"name": "n", "type": "text"}]
