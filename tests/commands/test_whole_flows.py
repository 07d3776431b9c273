"""Flows of several steps. These also show how the harness is used."""
from harness import formulas, step, writer

ORDERS = ["item,quantity,price", "tea,2,1.50", "jam,1,3.25", "tea,4,1.50"]


def test_steps_follow_each_other(riffle):
    assert riffle.apply(
        ORDERS,
        step("formula", columns=formulas(total="quantity * price")),
        step("group", by=["item"], columns=formulas(total="sum(total)")),
    ) == ["item,total", "tea,9.00", "jam,3.25"]


def test_a_bad_cell_is_named_with_its_step_and_line(riffle):
    riffle.apply_fails(
        ORDERS + ["oil,lots,8.00"],
        step("formula", "totals", columns=formulas(total="quantity * price")),
        types={"quantity": "number"},
        naming=["totals", "in.csv", "line 5", "quantity", "lots"],
    )


def test_two_sources_and_two_outputs(riffle):
    riffle.flow(
        *riffle.tables(orders=ORDERS, aisles=["item,aisle", "tea,4"]),
        step("join", source=["orders", "aisles"], on=["item"], kind="inner"),
        writer(),
        writer("unknown", "join.left_only"),
    )
    assert riffle.run().step("join")["rows_out"] == 2
    assert riffle.lines() == ["item,quantity,price,aisle", "tea,2,1.50,4", "tea,4,1.50,4"]
    assert riffle.rows("unknown.csv") == [{"item": "jam", "quantity": "1", "price": "3.25"}]
