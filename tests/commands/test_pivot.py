from harness import formulas, reader, step, writer

SALES = ["shop,month,amount", "York,feb,1.50", "Leeds,jan,2", "York,feb,3", "York,,9", ",jan,"]


def pivot(expression, by=("shop",), names="month", **settings):
    return step("pivot", by=list(by), names=names, expr=expression, **settings)


def test_rows_and_columns_come_in_order_of_first_appearance(riffle):
    assert riffle.apply(SALES, pivot("sum(amount)")) == [
        "shop,feb,jan,(empty)", "York,4.50,,9", "Leeds,,2,", '"",,,']


def test_a_cell_without_rows_is_empty_and_not_zero(riffle):
    assert riffle.apply(SALES, pivot("count(amount)"))[1:] == ["York,2,,1", "Leeds,,1,", ",,0,"]


def test_without_keys_there_is_one_row(riffle):
    assert riffle.apply(SALES, pivot("string_agg(shop, '+')", by=[])) == [
        "feb,jan,(empty)", "York+York,Leeds,York"]


def test_no_rows_give_only_the_keys(riffle):
    assert riffle.apply(SALES, step("filter", where="amount > 99"), pivot("count(*)")) == ["shop"]


def test_later_steps_use_the_new_columns_with_their_type(riffle):
    later = step("formula", columns=formulas(twice="feb * 2")), step("select", keep=["twice", "shop"])
    assert riffle.apply(SALES, pivot("max(amount) + count(*)"), *later)[:2] == ["twice,shop", "10,York"]


def test_equal_names_are_one_column_in_the_earliest_spelling(riffle):
    table = ["k,size", "1.0,2.50", "1,2.5", "2,3"]
    assert riffle.apply(table, pivot("count(*)", ["k"], "size")) == ["k,2.50,3", "1.0,2,", "2,,1"]


def test_clashing_names_are_made_unique(riffle):
    table = ["shop,month", "a,shop", "a,(empty)", "a,"]
    assert riffle.apply(table, pivot("count(*)")) == ["shop,shop_2,(empty),(empty)_2", "a,1,1,1"]


def test_too_many_columns(riffle):
    table = ["id", *map(str, range(100_001))]
    riffle.apply_fails(table, pivot("count(*)", [], "id"), naming=["100,000 columns", "id"])


def test_an_error_in_a_cell_names_its_row_and_column(riffle):
    table = ["shop,month,amount", "York,jan,4", "York,feb,0"]
    riffle.apply_fails(table, pivot("1 / sum(amount)"), naming=["zero", "York", "feb"])
    riffle.flow(reader(), pivot("1 / sum(amount)", on_error="reject"), writer(),
                writer("bad", "pivot.errors"))
    riffle.run()
    assert riffle.lines() == ["shop,jan,feb", "York,0.25,"]
    (rejected,) = riffle.rows("bad.csv")
    assert (rejected["shop"], rejected["month"], rejected["amount"]) == ("York", "feb", "")
