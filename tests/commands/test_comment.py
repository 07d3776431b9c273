from harness import step


def test_passes_rows_on(riffle):
    table = ["a,b", "1.50,x", ",y"]
    assert riffle.apply(table, step("comment", note="Prices are in euros.\nAsk sales.")) == table
