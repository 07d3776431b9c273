from harness import step, writer

CODES = ["code,day", "007,31.01.2024", "soon,", ",01.02.2024"]


def test_dates_are_read_and_written_in_a_format(riffle):
    read = step("convert", types={"day": "date"}, format="%d.%m.%Y")
    assert riffle.apply(CODES, read, types={"day": "text"}) == \
        ["code,day", "007,2024-01-31", "soon,", ",2024-02-01"]
    write = step("convert", types={"day": "text"}, format="%b %Y")
    assert riffle.apply(CODES, read, write)[1] == "007,Jan 2024"


def test_a_cell_that_does_not_convert(riffle):
    riffle.apply_fails(CODES, step("convert", types={"code": "number"}), naming=["code", "soon", "line 3"])
    riffle.flow(*riffle.tables(codes=CODES), step("convert", types={"code": "number"}, on_error="reject"),
                step("select", keep=["day"]), writer(), writer("bad", "convert.errors"))
    riffle.run()
    assert riffle.lines() == ["day", "2024-01-31", "2024-02-01"]
    assert riffle.rows("bad.csv")[0]["code"] == "soon"


def test_a_later_filter_sees_the_new_type(riffle):
    assert riffle.apply(CODES, step("convert", types={"code": "number"}, on_error="empty"),
                        step("filter", where="code = 7")) == ["code,day", "7,2024-01-31"]


def test_a_format_that_cannot_apply(riffle):
    riffle.apply_fails(CODES, step("convert", types={"code": "number"}, format="0.00"),
                       naming="only for dates")
    riffle.apply_fails(CODES, step("convert", types={"day": "date"}, format="%d/%m"), naming="(format)")
