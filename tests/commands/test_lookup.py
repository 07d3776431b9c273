from harness import step, writer

ORDERS = ["item,order", "tea,1", "jam,2", "oil,3", "tea,4"]
PRICES = ["item,price,shop", "tea,1.5,north", "jam,3,north", "tea,1.50,south", "rye,2,north", "rye,9,south"]


def lookup(riffle, *after, **settings):
    riffle.flow(*riffle.tables(orders=ORDERS, prices=PRICES),
                step("lookup", source=["orders", "prices"], on=["item"], **settings), *after, writer())


def test_matches_that_agree_in_the_added_columns_are_one(riffle):
    lookup(riffle, writer("unused", "lookup.right_only"), columns=["price"])
    riffle.run()
    assert riffle.lines() == ["item,order,price", "tea,1,1.5", "jam,2,3", "oil,3,", "tea,4,1.5"]
    assert riffle.lines("unused.csv") == [PRICES[0], *PRICES[4:]]


def test_first_or_last(riffle):
    for choice, shop in [("first", "north"), ("last", "south")]:
        lookup(riffle, on_duplicate=choice)
        riffle.run()
        assert [row["shop"] for row in riffle.rows()] == [shop, "north", "", shop]


def test_matches_that_disagree_stop_the_run(riffle):
    lookup(riffle)
    riffle.run_fails("on_duplicate", "item", "tea", "orders.csv", "line 2")


def test_disagreement_does_not_depend_on_the_columns_used_later(riffle):
    lookup(riffle, step("select", keep=["price"]), on_error="empty")
    assert riffle.run().step("lookup")["emptied"] == 2
    assert [row["price"] for row in riffle.rows()] == ["", "3", "", ""]


def test_rejected_rows(riffle):
    lookup(riffle, writer("errors", "lookup.errors"), step("select", keep=["price"]), on_error="reject")
    riffle.run()
    assert [row["price"] for row in riffle.rows()] == ["3", ""]
    assert [(row["order"], "on_duplicate" in row["error"]) for row in riffle.rows("errors.csv")] == [
        ("1", True), ("4", True)]


def test_a_later_filter_does_not_change_the_match(riffle):
    lookup(riffle, step("filter", where="shop = 'south'"), on_duplicate="first")
    riffle.run()
    assert riffle.rows() == []


def test_columns_are_the_lookup_table_s(riffle):
    lookup(riffle, columns=["order"])
    riffle.run_fails("columns", "“order”")
