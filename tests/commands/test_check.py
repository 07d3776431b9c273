from harness import step, writer

STOCK = ["item,count", "tea,4", "jam,-2", "oil,"]


def test_names_the_rule_the_cell_and_the_line(riffle):
    riffle.apply_fails(STOCK, step("check", expect="count >= 0"),
                       naming=["Expected count >= 0, but “count” is “-2”", "line 3"])


def test_empty_is_not_true(riffle):
    riffle.flow(*riffle.tables(stock=STOCK), step("check", expect="count >= 0", on_error="reject"), writer(),
                writer("bad", "check.errors"))
    assert riffle.run().step("check")["rejected"] == 2
    assert riffle.lines() == STOCK[:2]
    assert "“count” is empty" in riffle.rows("bad.csv")[1]["error"]


def test_can_merely_count(riffle):
    riffle.chain(STOCK, step("check", expect="count >= 0", on_error="empty"))
    assert riffle.run().step("check")["emptied"] == 2
    assert riffle.lines() == STOCK


def test_sees_rows_that_later_steps_drop(riffle):
    for later in step("filter", where="item = 'tea'"), step("limit", rows=1), step("select", keep=["item"]):
        riffle.apply_fails(STOCK, step("check", expect="count >= 0"), later, naming="-2")


def test_runs_at_a_loose_end(riffle):
    riffle.flow(*riffle.tables(stock=STOCK), writer(), step("check", expect="count >= 0"))
    riffle.run_fails("-2")
