"""Finding the table in a CSV file: its dialect, titles, header and footer."""
import gzip

import pytest
from harness import formulas, step

TABLE = ["shop,sold,day", "North,1200.50,2024-03-15", "South,30.25,2024-04-02"]
TEXT = "".join(f"{line}\n" for line in TABLE)
SUM = step("group", columns=formulas(v="sum(v)", rows="count(*)"))


def rows(text):
    return text.split(" / ")


@pytest.mark.parametrize("content", [
    TEXT.replace("\n", "\r"),
    TEXT.replace("\n", "\r\r\n"),
    TEXT.replace("\n", ",\n"),
    TEXT.replace(",", "|"),
    "sep=:\n" + TEXT.replace(",", ":"),
    '\ufeff"sep=;"\r\nSales\r\n' + TEXT.replace(",", ";"),
    "Sales\n" + TEXT,
    "Sales\nBy shop\nAll amounts in euros\nDraft\n" + TEXT,
    "Sales,,\n,,\n" + TEXT + ",,\n\n",
    ",Sales,\n" + TEXT,
    "Sales, March 2024\n" + TEXT.replace(",", ";").replace(".", ","),
    "Exported:,2024-05-01\nBy,Kim\n\n" + TEXT,
    "Sales by shop, as of Friday, 3 May, in euros\n" + TEXT,
    "# Sales, by shop, daily\n#\n" + TEXT,
    "# a remark\n" * 500 + TEXT,
    "".join("'" + line.replace(",", "','") + "'\n" for line in TABLE),
    TEXT + "Total,1230.75,\n",
    TEXT + "\nGrand total,1230.75",
], ids=lambda content: repr(content[:24]))
def test_the_same_table(riffle, content):
    assert riffle.apply(content) == TABLE


@pytest.mark.parametrize("content, expected", [
    ("1,5;2,5 / 3,5;4,25", "column_1,column_2 / 1.5,2.5 / 3.5,4.25"),
    ("v / 1,5 / 2,25 / 3", "v / 1.5 / 2.25 / 3"),
    ("v / 1,200.50 / 2,000.25", "v / 1200.50 / 2000.25"),
    ("who / Lee, Kim / Roy, Al", 'who / "Lee, Kim" / "Roy, Al"'),
    ("tag / red / blue;green", 'tag / red / "blue;green"'),
    ("Who,,Votes, / a,b,c,d / x,y,1,2", "a,b,c,d / x,y,1,2"),
    ("id,tags / 1,2;3 / 4,5;6", "id,tags / 1,2;3 / 4,5;6"),
    ("Name, first;Sum, net / Lee, K;1,5", '"Name, first","Sum, net" / "Lee, K",1.5'),
    ("a,b / 'Tis,x / y,the boys'", "a,b / 'Tis,x / y,the boys'"),
    ("a,b / '007,x / '008,y", "a,b / '007,x / '008,y"),
    ("a,b / 'x, y',1 / z,2", 'a,b / "x, y",1 / z,2'),
])
def test_dialects(riffle, content, expected):
    assert riffle.apply(rows(content)) == rows(expected)


@pytest.mark.parametrize("content", [
    "a,b / x,y",
    "Country,2019,2020 / Peru,5,6 / Chile,7,8",
    "2019,2020 / 5,6",
    "#,name / 1,Kim",
    "#,name / a,Kim / b,Al",
    "#id,name / 1,Kim",
    "# time,speed / 1,2 / 3,4",
    '"# note",b / x,y',
    "colour,name / #fff,white",
    "Day,2024-01-01,2024-01-02 / North,5,6",
    "shop,1,2 / North,5,9 / South,7,3",
    "shop,10,20 / North,5,9 / South,7,3",
    "name,score,note / Al,absent, / Kim,3, / Lee,4,",
    "name,weight / (text),(kg) / Al,70 / Kim,60",
    "a,b,c,d / x,,, / y,,, / z,1,2,3",
])
def test_the_first_row_is_the_header(riffle, content):
    lines = riffle.apply(rows(content))
    assert " / ".join(lines).replace('"', "") == content.replace('"', "")


@pytest.mark.parametrize("content", [
    "1,2 / 3,4",
    "Kim,5.5,2024-01-01 / Al,6,2024-01-02",
    "2019,5.5 / 2020,6.5",
    "Kim,1985 / Al,1990",
    "1,,, / 2,3,4,5 / 6,7,8,9",
])
def test_no_header(riffle, content):
    lines = riffle.apply(rows(content))
    assert lines[0].startswith("column_1,column_2") and lines[1:] == rows(content)


@pytest.mark.parametrize("content, settings, expected", [
    ("a,b / x,y", {"header": False}, "column_1,column_2 / a,b / x,y"),
    ("1,2 / 3,4", {"header": True}, "1,2 / 3,4"),
    ("Title /  / a,b / 1,2", {"skip_rows": 3}, "column_1,column_2 / 1,2"),
    ('"Best" shops / a,b / 1,2', {"skip_rows": 1}, "a,b / 1,2"),
    ("Title,, / a,b,c", {"skip_rows": 0}, "Title,column_2,column_3 / a,b,c"),
    ("Area,Votes,,Seats, / ,Old,New,, / N,1,2,3,", {"header": 2}, "Area,Votes Old,Votes New,Seats / N,1,2,3"),
    (",Votes, / Area,2013,2017 / N,1,2 / S,3,4", {"header": 2}, "Area,Votes 2013,Votes 2017 / N,1,2 / S,3,4"),
    ("A,,B, / x,,,y / 1,2,3,4 / a,b,c,d", {"header": 3}, "A x 1,A x 2,B 3,B y 4 / a,b,c,d"),
    ("a;b / 1;2 /  / Source: us / x;y;z / End", {"skip_footer": 3}, "a,b / 1,2"),
    ("a,b / 1,2", {"skip_footer": 5}, "a,b"),
    ("a,v / x,2 / y,3 / Total,5", {"skip_footer": 0}, "a,v / x,2 / y,3 / Total,5"),
])
def test_settings(riffle, content, settings, expected):
    assert riffle.apply(rows(content), **settings) == rows(expected)


@pytest.mark.parametrize("content, expected", [
    ("a,v / x,2 / y,3 / Total,5", "5,2"),
    ("a,v / Shell,2 / Esso,3 / Total,4", "9,3"),
    ("a,v / Shell,1.2 / Esso,3.1 / Total,4", "8.3,3"),
    ("a,v / x,2 / y,3 / z,5", "10,3"),
    ("a,v,w / x,2,1 / y,3,1 / Total,5,7", "10,3"),
    ("a;v / x;1.000,5 / y;2 / Summe;1.002,5", "1002.5,2"),
    ("a,v / x,0.1 / y,0.2 / TOTAL:,0.30000000000000004", "0.3,2"),
    ("a,v / x,1.004 / y,2.003 / Total,3.01", "3.007,2"),
])
def test_a_totals_row(riffle, content, expected):
    assert riffle.apply(rows(content), SUM) == ["v,rows", expected]


def test_a_totals_label_leaves_its_column_a_type(riffle):
    table = rows("day,v / 31/01/2024,2 / 01/02/2024,3 / Total,5")
    assert riffle.apply(table) == rows("day,v / 2024-01-31,2 / 2024-02-01,3")


def test_the_end_of_a_long_file(riffle):
    count = 110_000
    body = "a,v\n" + f"{'x' * 100},2\n" * count
    assert riffle.apply(body + f"Total,{2 * count}\n" + "\n" * 300_000, SUM)[1] == f"{2 * count},{count}"
    assert riffle.apply(body + "Total,1\n", SUM)[1] == f"{2 * count + 1},{count + 1}"
    assert riffle.apply(body + f"Total,{2 * count}\ny,1\n", SUM)[1] == f"{4 * count + 1},{count + 2}"
    assert riffle.apply(body, SUM, skip_footer=count - 3)[1] == "6,3"
    riffle.write("in.csv.gz", gzip.compress(f"{body}Total,{2 * count}".encode(), 1))
    assert riffle.apply("", SUM, path="in.csv.gz")[1] == f"{2 * count},{count}"


def test_what_is_skipped_is_counted(riffle):
    riffle.chain(rows("Sales,, / Draft,, / ,, / a,v, / x,2, / y,3, / Total,5,"))
    riffle.command("run", "flow.riffle").says("2 title rows", "1 blank row", "1 totals row", "column")


def test_lines_are_counted_from_the_top(riffle):
    table = "sep=,\rTitle\r\ra,b\r" + "1,2\r\r3\r" * 10 + "x,y\r"
    riffle.apply_fails(table, step("formula", columns=formulas(c="b + 1")), naming="line 35")


@pytest.mark.parametrize("content, found", [
    ("a,v / x,2 / y,3 / Subtotal,5 / z,1", True),
    ("a,b,v / N,x,2 / N,y,3 / N Total,,5 / S,z,1", True),
    ("a,v / x,2 / a,v / y,3", True),
    ("a,v,w / x,2,1 / y,3,1 / Total,5,7", True),
    ("a,v / Shell,2 / Total,7 / Esso,3", False),
    ("a,v / x,2 / y,3 / Total,5", False),
])
def test_rows_that_are_not_data_are_reported(riffle, content, found):
    riffle.chain(rows(content))
    assert ("not-data-rows" in riffle.run().stdout) == found
