import pytest

from harness import formulas, reader, step, writer

CLEAN = ["name,amount,day", "Zoë,1200.50,2024-03-15", "Bob,30.25,2024-04-02"]
TEXT = "".join(f"{line}\n" for line in CLEAN)
PAST_DETECTION = 120_000  # rows of 100 bytes


def types(riffle, table):
    riffle.write("in.csv", table)
    return [column["type"] for column in riffle.command("show", "in.csv", "--json").json["columns"]]


@pytest.mark.parametrize("content", [
    "\ufeff" + TEXT.replace("\n", "\r\n"),
    TEXT.replace("\n", "\r"),
    TEXT.replace("\n", "\r\r\n"),
    TEXT.replace(",", "\t"),
    TEXT.replace(",", ";"),
    TEXT.replace(",", " , "),
    TEXT.replace("\n", ",\n"),
    "\n" + TEXT + ",,\n\n",
    TEXT.rstrip(),
    "".join(",".join(f'"{value}"' for value in line.split(",")) + "\n" for line in CLEAN),
])
def test_ways_of_saving_read_alike(riffle, content):
    assert riffle.apply(content) == CLEAN


def test_nine_in_ten_decide_a_type(riffle):
    assert types(riffle, ["a,b"] + ["1,1"] * 8 + ["1,x", "x,x"]) == ["number", "text"]


@pytest.mark.parametrize("code", ["007", "+49", "12E3", "1234567890123456789"])
def test_one_code_makes_a_column_text(riffle, code):
    assert types(riffle, ["a"] + ["1"] * 50 + [code]) == ["text"]


def test_one_time_of_day_makes_dates_datetimes(riffle):
    assert types(riffle, ["a"] + ["2024-01-31"] * 50 + ["2024-01-31 10:00"]) == ["datetime"]


def test_markers_are_empty_only_outside_text(riffle):
    assert riffle.apply(["code,n", "NA,n/a", "NO,1"]) == ["code,n", "NA,", "NO,1"]
    assert riffle.apply(["code,n", "NA,-", "NO,1"], empty_values=["NA", "-"]) == ["code,n", '"",', "NO,1"]


def test_declared_types(riffle):
    assert riffle.apply(["a,b", "007,1e-2"], types={"A": "number", "b": "text"}) == ["a,b", "7,1e-2"]
    riffle.apply_fails(["price", "1"], types={"prise": "text"}, naming=["prise", "price"])


def test_a_column_is_typed_from_its_first_values_further_down(riffle):
    table = ["late,pad"] + ["," + "x" * 98] * PAST_DETECTION + ["2024-01-31,x"]
    assert types(riffle, table) == ["date", "text"]


def test_names_are_made_unique_without_taking_the_files_own(riffle):
    assert riffle.apply(["a,a,,a_2", "1,2,3,4"])[0] == "a,a_3,column_3,a_2"


def test_without_a_header(riffle):
    assert riffle.apply(["title", "1,2"], header=False, skip_rows=1) == ["column_1,column_2", "1,2"]


def test_blank_and_short_rows_are_counted(riffle):
    riffle.chain(["a,b,c", "1,2,3", "", ",,", "4,5", "6,7,8"])
    assert riffle.run().step("in")["remarks"] == "2 blank rows skipped, 1 short row padded"
    assert riffle.lines() == ["a,b,c", "1,2,3", "4,5,", "6,7,8"]


def test_extra_values_are_a_row_error(riffle):
    table = ["a,b", '1,"two', 'lines"', "", "3,4,5", "6,7"]
    riffle.apply_fails(table, naming=["in.csv, line 5", "“5”"])
    riffle.flow(reader(on_error="reject"), writer(), writer("bad", "in.errors"))
    assert riffle.run().step("in")["rejected"] == 1
    assert [row["a"] for row in riffle.rows()] == ["1", "6"]
    assert [(row["a"], "line 5" in row["error"]) for row in riffle.rows("bad.csv")] == [("3", True)]


def test_a_file_that_is_cut_off(riffle):
    riffle.apply_fails("a,b,c\n1,2,3\n4,5", naming=["line 3", "cut off"])
    assert riffle.apply("a,b,c\n1,2\n4,5")[-1] == "4,5,"


@pytest.mark.parametrize("row", ['2,"open', '2,"closed" early'])
def test_a_broken_quote_names_its_line_and_the_setting(riffle, row):
    table = ["a,b", "1,x", row, "3,y"]
    riffle.apply_fails(table, naming=["in.csv, line 3", "quote"])
    assert len(riffle.apply(table, quote="")) == 4


def test_lines_are_counted_over_chunks(riffle):
    table = ["n,note"] + [f'{n},"two\n{"x" * 90}"' for n in range(PAST_DETECTION)] + ["oops,x"]
    riffle.apply_fails(table, step("formula", columns=formulas(m="n + 1")),
                       naming=[f"in.csv, line {2 * PAST_DETECTION + 2}", "oops"])


@pytest.mark.parametrize("encoding", ["windows-1252", "utf-16"])
def test_an_encoding_is_never_guessed(riffle, encoding):
    riffle.apply_fails(TEXT.encode(encoding), naming=["in.csv, line", "encoding"])
    assert riffle.apply(TEXT.encode(encoding), encoding=encoding) == CLEAN


def test_bytes_that_the_given_encoding_lacks(riffle):
    riffle.apply_fails(b"a\nok\n\x81\n", encoding="windows-1252", naming=["line 3", "windows-1252"])


def test_standard_input(riffle):
    piped = TEXT + (CLEAN[1] + "\n") * 50_000
    assert riffle.command("show", "-", stdin=piped).stdout == piped


@pytest.mark.parametrize("content, words", [
    ("", "empty"),
    ("\n\n", "empty"),
    ("," * 100_000 + "a\n", "100,000"),
    ("a\n" + "x" * (65 << 20), "64 MB"),
    ('a\n"' + "x\n" * (33 << 20), "64 MB"),
], ids=range(5))
def test_refusals(riffle, content, words):
    riffle.apply_fails(content, naming=["in.csv", words])


def test_a_row_longer_than_a_chunk(riffle):
    table = ["a,b", "1," + "x" * 3_000_000, "2,y"]
    assert riffle.apply(table) == table


def test_a_typed_table(riffle):
    riffle.flow(step("table", csv="a\tb\tc\n1\t2\t3\n4\t5"), writer())
    riffle.run()
    assert riffle.lines() == ["a,b,c", "1,2,3", "4,5,"]
