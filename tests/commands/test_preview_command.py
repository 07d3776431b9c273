from harness import formulas, step, writer

NUMBERS = ["n", "0", "1", "2"]


def preview(riffle, *arguments, **options):
    return riffle.command("preview", "flow.riffle", *arguments, **options)


def test_steps_ports_and_parameters(riffle):
    riffle.flow(*riffle.tables(numbers=NUMBERS), step("filter", "v1.0", where="n > $least"), writer(),
                parameters={"least": 0})
    assert preview(riffle, "v1.0").lines == ["n", "1", "2"]
    assert preview(riffle, "v1.0.rest", "--set", "least=1").lines == ["n", "0", "1"]
    assert preview(riffle, "out").lines == ["n", "1", "2"]
    assert not (riffle.folder / "out.csv").exists()
    assert preview(riffle, "v1.0", "--json").json == {
        "rows": 2, "columns": [{"name": "n", "type": "number"}], "samples": ["initial"], "steps_computed": 1}
    preview(riffle, "v1.0.rst", status=1).says("Did you mean “rest”")
    preview(riffle, "numbrs", status=1).says("numbers")


def test_a_row_error_is_an_empty_cell_and_a_warning(riffle):
    riffle.chain(NUMBERS, step("formula", columns=formulas(q="2 / n")))
    assert preview(riffle, "formula").says("warning", "zero").lines == ["n,q", "0,", "1,2", "2,1"]


def test_an_earlier_broken_step_is_named(riffle):
    riffle.chain(NUMBERS, step("filter", "broken", label="Paid"))
    assert preview(riffle, "out", status=1).says("broken", "Paid", "where").stdout == ""
