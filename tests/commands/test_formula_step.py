from harness import formulas, step, writer

PAIRS = ["a,b", "6,2", "1,0"]


def assign(*pairs, **settings):
    return step("formula", columns=[{"name": name, "expr": expr} for name, expr in pairs], **settings)


def test_each_formula_sees_the_latest_cells_and_types(riffle):
    swap = assign(("old", "a"), ("a", "b"), ("b", "old || '!'"), ("A", "a + length(b)"))
    assert riffle.apply(PAIRS, swap) == ["a,b,old", "4,6!,6", "2,1!,1"]
    assert riffle.apply(PAIRS, swap, step("select", keep=["a"])) == ["a", "4", "2"]


def test_a_formula_that_nothing_needs_is_skipped(riffle):
    assert riffle.apply(PAIRS, assign(("q", "a / b"), ("s", "a + b")), step("select", keep=["s"])) == [
        "s", "8", "1"]


def test_a_rejected_row_leaves_as_it_came_even_if_its_result_is_not_needed(riffle):
    riffle.flow(*riffle.tables(pairs=PAIRS), assign(("a", "a * 10"), ("q", "a / b"), on_error="reject"),
                step("select", keep=["a"]), writer(), writer("bad", "formula.errors"))
    riffle.run()
    assert riffle.lines() == ["a", "60"]
    (bad,) = riffle.rows("bad.csv")
    assert (list(bad), bad["a"], bad["b"]) == (["a", "b", "error"], "1", "0")


def test_the_first_error_in_row_order_stops_the_run(riffle):
    riffle.apply_fails(PAIRS, assign(("late", "1 / b"), ("early", "1 / (b - 2)")), naming="line 2")


def test_a_filter_sees_the_replaced_column(riffle):
    assert riffle.apply(PAIRS, assign(("a", "-a")), step("filter", where="a < -1")) == ["a,b", "-6,2"]


def test_mistakes_name_the_formula(riffle):
    riffle.apply_fails(PAIRS, assign(("total", "a +")), naming="Formula “total”")
    riffle.apply_fails(PAIRS, assign(("x", "1"), (" ", "1")), naming="Formula 2 needs a name")


def test_many_steps_over_a_wide_table(riffle):
    width = 25_000
    table = [",".join(f"c{n}" for n in range(width)), ",".join("1" * width)]
    steps = [step("formula", f"f{n}", columns=formulas(c0="c0 + 1")) for n in range(500)]
    assert riffle.apply(table, *steps) == [table[0], "50" + table[1]]


def test_errors_keep_their_rows_when_a_batch_is_computed_in_parts(riffle):
    table = ["n", *range(-20, 20)]
    big = "length(lpad('x', 1000000 + n)) / n"
    computed = riffle.apply(table, step("formula", columns=formulas(m=big), on_error="empty"))
    assert computed[20:23] == ["-1,-999999", "0,", "1,1000001"]
    riffle.apply_fails(table, step("filter", where=f"{big} > 0"), naming="line 22")
