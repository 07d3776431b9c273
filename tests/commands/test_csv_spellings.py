"""Numbers and dates as people spell them, and columns that stay ambiguous."""
import pytest
from harness import formulas, step, writer

DATES = ["d,v", "02/03/2024,1", "04/01/2024,2"]
AMOUNTS = ["d,v", '"1,234",1', "56,2"]


def formula(expression):
    return step("formula", columns=formulas(x=expression))


def read_column(riffle, cells, *steps, **reading):
    """The cells of a column, between bars, as they are written out."""
    table = ["n\tv"] + [f"{i}\t{cell}" for i, cell in enumerate(cells.split("|"))]
    riffle.apply(table, *steps, **reading)
    return "|".join(row["v"] for row in riffle.rows())


@pytest.mark.parametrize("cells, expected", [
    ("1.234,50|7|-0,5|1.234", "1234.50|7|-0.5|1234"),
    ("1,234.50|1,234|12,34,567", "1234.50|1234|1234567"),
    ("1 234,50|1\u00a0000|2\u202f000,5", "1234.50|1000|2000.5"),
    ("1'234.50|1’000", "1234.50|1000"),
    ("1.234.567|1.000", "1234567|1000"),
    ("1.234|5.678", "1.234|5.678"),
    ("0,123|1,234", "0.123|1.234"),
    ("1,5E+03|2,5e-2", "1500|0.025"),
    ("£1,200.00|-£5|£-6|(£7.50)|£ (8)|9", "1200.00|-5|-6|-7.50|-8|9"),
    ("$1,200|$15", "1200|15"),
    ("1.200,50 €|−3 €|(4,00 €)", "1200.50|-3|-4.00"),
    ("CHF 12.50|CHF 3", "12.50|3"),
    ("(12.00)|12.50-|−1", "-12.00|-12.50|-1"),
    ("12.5%|3 %|-100%|0|NA", "0.125|0.03|-1.00|0|"),
    ("12,5%|3%", "0.125|0.03"),
    ("1.234.567.890.123.456.789,25|1,5", "1234567890123456789.25|1.5"),
    ("31/01/2024|1/2/2024|29/02/2024", "2024-01-31|2024-02-01|2024-02-29"),
    ("1/31/2024|02/01/2024", "2024-01-31|2024-02-01"),
    ("31.01.2024|01.02.24|5.2.2024", "2024-01-31|2024-02-01|2024-02-05"),
    ("31-01-2024|2024/1/2|2024.01.03", "2024-01-31|2024-01-02|2024-01-03"),
    ("31/12/68|1/1/69", "2068-12-31|1969-01-01"),
    ("01/01/2024|02/02/2024", "2024-01-01|2024-02-02"),
    ("31 Jan 2024|Jan 31, 2024|31-Jan-24|31JAN2024", "|".join(["2024-01-31"] * 4)),
    ("1st September 2024|Sept. 1, 2024|Sunday, September 1, 2024", "|".join(["2024-09-01"] * 3)),
    ("31/01/2024 14:05:09|1/2/2024 9:05|02/02/2024",
     "2024-01-31 14:05:09|2024-02-01 09:05:00|2024-02-02 00:00:00"),
    ("1/31/2024 12:00 AM|1/2/2024 12:30:01\u202fpm|Jan 3, 2024, 2 PM",
     "2024-01-31 00:00:00|2024-01-02 12:30:01|2024-01-03 14:00:00"),
    ("31.01.2024T14:05:00,5+01:00|2024-01-31 14:05:00 UTC",
     "2024-01-31T14:05:00.5+01:00|2024-01-31T14:05:00Z"),
])
def test_spellings(riffle, cells, expected):
    assert read_column(riffle, cells) == expected
    assert read_column(riffle, cells, formula("v"), step("sort", by=["n"])) == expected
    assert read_column(riffle, cells, step("formula", columns=formulas(v="least(v, v)"))) == expected


@pytest.mark.parametrize("cells", [
    "$5|€6", "5%|7", "1,5|2.5", "12,34,5|1,2,3", "192.168.100.200|10.100.100.101", "1.2.10|1.3.11",
    "012 345|123 456", "+49 301 234|+44 201 234", "EUR100|EUR200", "13/01/2024|01/13/2024x",
    "Jan 2024|Feb 2024", "N14228|SKU12345",
    "31/02/2024|30/02/2024", "1/1/2024 13:00 PM|1/1/2024 25:00", "12-|13-",
])
def test_what_stays_text(riffle, cells):
    assert read_column(riffle, cells) == cells


@pytest.mark.parametrize("table, expected", [
    (["a;b", "1.234;0,5"], "1234,0.5"),
    (["a;b", "1,234;0,5"], "1.234,0.5"),
    (["a;b", "1,234;0.5"], "1234,0.5"),
    (["a;b", "1.5;0,5"], "1.5,0.5"),
    (["a;b", "02/03/2024;03/31/2024"], "2024-02-03,2024-03-31"),
])
def test_other_columns_show_which(riffle, table, expected):
    assert riffle.apply(table) == ["a,b", expected]


def test_a_copied_cell_is_not_taken_for_written_form(riffle):
    assert riffle.apply(["a,b,c", 'x,1.234,"0,5"']) == ["a,b,c", "x,1234,0.5"]


@pytest.mark.parametrize("table, setting", [(DATES, "date_order"), (AMOUNTS, "decimal")])
def test_an_ambiguous_column(riffle, table, setting):
    value = "to_date(d)" if table is DATES else "d + 1"
    constant = "date '2024-03-02'" if table is DATES else "1234"
    kind = "date" if table is DATES else "number"
    assert riffle.apply(table, step("dedupe", keys=["d"]), step("sort", by=["v"])) == table
    by_d = step("sort", by=["d"])
    for steps in [
        [formula(value)], [formula("d < '5'")], [formula(f"d = {constant}")], [formula(f"d in ({constant})")],
        [formula("greatest(coalesce(d, null), d)")], [by_d], [step("convert", types={"d": kind})],
        [step("group", columns=formulas(x="max(d)"))],
        [step("window", order=["d"], columns=formulas(x="rank()"))],
        [step("group", by=["v"], columns=formulas(d="first(d)")), by_d],
        [step("fill", columns=["d"], value="x"), step("clean", columns=["d"], replace={"x": "y"}), by_d],
        [step("unpivot", columns=["d"], values="d"), by_d],
    ]:
        riffle.apply_fails(table, *steps, naming=setting)
    riffle.apply_fails(table, by_d, naming=setting, types={"d": kind})


def test_a_year_that_may_be_first(riffle):
    table = ["d", "24/01/29", "24/01/30"]
    riffle.apply_fails(table, formula("year(d)"), naming=["date_order", "format"])
    assert riffle.apply(table, formula("to_date(d, '%y/%m/%d')"))[1] == "24/01/29,2024-01-29"
    assert riffle.apply(["d", "29/01/24", "30/01/24"]) == ["d", "2024-01-29", "2024-01-30"]


def test_a_doubt_outlives_a_stored_result(riffle):
    kept = step("filter", where="v > 0", persist=True)
    riffle.apply(DATES, kept)
    riffle.flow(step("read-csv", "in", path="in.csv"), kept, step("sort", by=["d"]), writer())
    riffle.run_fails("date_order")


def test_an_ambiguous_key_is_not_joined_to_dates(riffle):
    sources = riffle.tables(left=DATES, right=["d,w", "2024-03-02,5"])
    riffle.flow(*sources, step("join", source=["left", "right"], on=["d"]), writer())
    riffle.run_fails("date_order")


def test_settings_settle_it(riffle):
    assert riffle.apply(DATES, date_order="dmy")[1] == "2024-03-02,1"
    assert riffle.apply(DATES, date_order="mdy")[1] == "2024-02-03,1"
    assert riffle.apply(DATES, formula("to_date(d, '%d/%m/%Y')"))[1] == "02/03/2024,1,2024-03-02"
    assert riffle.apply(AMOUNTS, decimal=".")[1] == "1234,1"
    assert riffle.apply(AMOUNTS, decimal=",")[1] == "1.234,1"
    assert read_column(riffle, "1.234|5", decimal=",") == "1234|5"
    assert read_column(riffle, "24-01-31", date_order="dmy") == "2031-01-24"


@pytest.mark.parametrize("cells, word", [
    ("1.200 €|3.400 €", "decimal"), ("1.234|" * 30 + "1,5", "decimal"), ("$5|€6", "currency"),
    ("1.234|2,5|none", "decimal commas"),
])
def test_what_would_be_misread_is_not_added_up(riffle, cells, word):
    table = ["n\tv"] + [f"x\t{cell}" for cell in cells.split("|")]
    riffle.apply_fails(table, formula("v + 1"), naming=word)


@pytest.mark.parametrize("usual, odd", [
    ("2,5", "1.5"), ("2.5", "1,5"), ("2", "1,234"), ("$2", "€2"), ("2%", "2"), ("31/01/2024", "01/31/2024"),
    ("2024-01-31", "02/03/2024"),
])
def test_a_contradiction_further_down_is_mismatched(riffle, usual, odd):
    table = "n\tv\n" + f"{'x' * 1000}\t{usual}\n" * 10_600 + f"a\t{odd}\n"
    riffle.apply(table, step("filter", where="n = 'a'"), step("sort", by=["n"]), formula("is_mismatched(v)"))
    assert riffle.rows() == [{"n": "a", "v": odd, "x": "true"}]


def test_converted_text_reads_what_is_unambiguous(riffle):
    def convert(cells, function):
        return read_column(riffle, cells, step("formula", columns=formulas(v=f"{function}(v)")),
                           types={"v": "text"})

    assert convert("£1,200.50|1.234,5|12%|1.234|(3)", "to_number") == "1200.50|1234.5|0.12|1.234|-3"
    assert convert("31/01/2024|1/31/2024|31 Jan 2024 9:00", "to_date") == "|".join(["2024-01-31"] * 3)
    riffle.apply_fails(AMOUNTS, formula("to_number(d)"), naming=["1,234", "decimal"], types={"d": "text"})
    riffle.apply_fails(DATES, formula("month(d)"), naming=["02/03/2024", "date_order"], types={"d": "text"})


def test_a_date_is_compared_as_its_file_spells_it(riffle):
    table = ["d", "31/01/2024", "01/02/2024"]
    assert riffle.apply(table, step("filter", where="d = '31/01/2024'")) == ["d", "2024-01-31"]
    riffle.apply_fails(table, step("filter", where="d = '01/02/2024'"), naming="date '2024-01-31'")
