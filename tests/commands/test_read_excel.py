import re
import struct

import pytest
from harness import step, writer
from workbooks import Raw, sheet, styled, workbook


def prepare(riffle, book, **settings):
    riffle.write("in.xlsx", book if isinstance(book, bytes) else workbook(book))
    riffle.flow(step("read-excel", "in", **{"path": "in.xlsx"} | settings), writer())


def read(riffle, book, **settings):
    prepare(riffle, book, **settings)
    riffle.run()
    return riffle.lines()


def types(riffle):
    return [column["type"] for column in riffle.command("show", "in.xlsx", "--json").json["columns"]]


def test_cells_keep_their_types(riffle):
    rows = [["n", "code", "ok"], ["x", "007", True], ["x", "12", False], ["x", "8", None], ["x", "9", True]]
    for row, number in zip(rows[1:], ["0.10000000000000001", "417.0", "1.5E-7", "1E+21"]):
        row[0] = styled(0, number)
    assert read(riffle, sheet(*rows)) == [
        "n,code,ok", "0.1,007,true", "417,12,false", "0.00000015,8,", "1000000000000000000000,9,true"]
    assert types(riffle) == ["number", "text", "boolean"]


def test_strings(riffle):
    strings = ["<r><t>ri</t></r><r><rPr><b/></rPr><t>ch</t></r>", "<t>東京</t><rPh><t>トウキョウ</t></rPh>",
               "<t>a_x0009_b_x005F_x0041__xD83D__xDE00_</t>"]
    rows = [[Raw(f' t="s"><v>{index}</v>')] for index in (2, 0, 1)]
    assert read(riffle, workbook(sheet(["a"], *rows, ["R&D"]), strings)) == [
        "a", '"a\tb_x0041_😀"', "rich", "東京", "R&D"]


@pytest.mark.parametrize("code, serial, expected", [
    (14, 45366, "2024-03-15"), (14, 45366.5, "2024-03-15 12:00:00"), (22, 45366, "2024-03-15 00:00:00"),
    (22, "45366.586805555555", "2024-03-15 14:05:00"), (14, 1, "1900-01-01"), (14, 59, "1900-02-28"),
    (14, 60, "1900-02-29"), (14, 61, "1900-03-01"), (20, 0.75, "18:00:00"), ("[h]:mm", 1.5, "36:00:00"),
    ("[$-409]mmm\\-yy;@", 45366, "2024-03-15"), ('0.0 "days"', 3, "3"), ("[Red]General", 3, "3"),
    ("mm:ss.0", 0.00001, "00:00:00.864"), (14, 20240315, "20240315"), (10, 0.125, "0.125")])
def test_number_formats(riffle, code, serial, expected):
    assert read(riffle, workbook(sheet(["a"], [styled(1, serial)]), formats=[code])) == ["a", expected]


def test_dates_from_1904(riffle):
    book = workbook(sheet(["a"], [styled(1, 0)], [styled(1, 43904)]), formats=[14],
                    properties='<workbookPr date1904="true"/>')
    assert read(riffle, book) == ["a", "1904-01-01", "2024-03-15"]


def test_formulas_and_errors(riffle):
    cells = ["><f>1+1</f><v>2</v>", ' t="e"><v>#DIV/0!</v>', ' t="e"><v>#N/A</v>', ' t="str"><f>""</f><v/>']
    rows = [["x", Raw(each)] for each in cells] + [["x", 1]] * 9
    assert read(riffle, sheet(["k", "v"], *rows))[1:5] == ["x,2", "x,#DIV/0!", "x,", "x,"]
    assert types(riffle) == ["text", "number"]


def test_formula_without_a_value(riffle):
    book = sheet(["k", "v"], ["x", 1], ["y", Raw("><f>B2</f><v/>")])
    prepare(riffle, book)
    riffle.run_fails("B3", "“v”", "without its value")
    assert read(riffle, book, on_error="empty") == ["k,v", "x,1", "y,"]


def test_prefixes_strict_links_and_no_references(riffle):
    def change(text):
        text = text.replace("schemas.openxmlformats.org/officeDocument/2006",
                            "purl.oclc.org/ooxml/officeDocument")
        return re.sub(r"<(/?)", r"<\1x:", re.sub(r' r="\w+"', "", text))
    book = workbook(sheet(["a", "b"], [1, Raw(' t="d"><v>2024-03-15T00:00:00</v>')]), change=change)
    assert read(riffle, book) == ["a,b", "1,2024-03-15"]


REPORT = sheet(["Sales report"], [], [None, "shop", "units", "price"], [None, "North", 1, 2.5], [],
               [None, "South", 2, None], [None, "Total", 3, 2.5])


def test_titles_gaps_and_totals(riffle):
    assert read(riffle, REPORT) == ["shop,units,price", "North,1,2.5", "South,2,"]
    assert read(riffle, REPORT, skip_footer=0)[-1] == "Total,3,2.5"
    assert read(riffle, REPORT, skip_rows=3, header=False, skip_footer=2) == [
        "column_1,column_2,column_3", "North,1,2.5"]
    assert read(riffle, REPORT, range="$B$3:C4") == ["shop,units", "North,1"]
    prepare(riffle, REPORT, range="C4:B3")
    riffle.run_fails("range", "C4:B3")


def test_merged_header(riffle):
    rows = [["shop", "2023", None, "2024"], [None, "Q1", "Q2", "Q1", "Q2"],
            ["N", 1, 2, 3, 4], ["S", 5, 6, 7, 9]]
    assert read(riffle, sheet(*rows, merges=["A1:A2", "B1:C1", "D1:E1"]))[:2] == [
        "shop,2023 Q1,2023 Q2,2024 Q1,2024 Q2", "N,1,2,3,4"]
    rows = [["id ", "name"], [1, "a", "b"], [2, "c", "d"]]
    assert read(riffle, sheet(*rows, merges=["B1:C1"]))[0] == "id,name,name_2"


def test_text_cells_are_spelled_apart_from_numbers(riffle):
    assert read(riffle, sheet(["v"], [1.234], ["1.234,5"], ["2,5"])) == ["v", "1.234", "1234.5", "2.5"]


def test_sheets(riffle):
    book = {"Notes": sheet(["n"], ["x"]), "2023": sheet(["a"], [1]), "2024": sheet(["b", "a"], [2, 3]),
            "2025": sheet()}
    assert read(riffle, book) == read(riffle, book, sheet="NOTES") == ["n", "x"]
    assert read(riffle, book, sheet="20*", sheet_column="year") == ["a,b,year", "1,,2023", "3,2,2024"]
    assert riffle.command("show", "in.xlsx", "--json").json["sheets"] == list(book)
    riffle.command("show", "in.xlsx", "--sheet", "Nope", status=1).says("Nope", "“Notes”, “2023”")
    riffle.command("show", "in.xlsx", "--sheet", "2025", status=1).says("empty")


def test_standard_input(riffle):
    riffle.flow(step("read-excel", path="-"), writer())
    riffle.run(stdin=workbook(sheet(["a"], [1])))
    assert riffle.lines() == ["a", "1"]


def test_past_what_detection_sees(riffle):
    long = Raw(' t="s"><v>0</v>')
    rows = [["k", "v", "late"], *[[long, 1]] * 1200, ["x", 1, 5], ["y", 1, 6, "beside"], ["Total", 1202, 11]]
    book = workbook(sheet(*rows), [f"<t>{'x' * 10000}</t>"])
    assert read(riffle, book, range="A:C")[-2:] == ["x,1,5", "y,1,6"]
    assert 0 < riffle.command("preview", "flow.riffle", "in", "--json").json["rows"] < 1200
    prepare(riffle, book)
    riffle.run_fails("D1203", "beside", "range")


def amid_plain_rows(text):
    plain = [["é & <b>", 1]] * 20
    return sheet(["a", "b"], *plain, [Raw(f' t="str"><v>{text}</v>'), 2], *plain)


@pytest.mark.parametrize("text, value", [
    ("x&#233;", "xé"), ("<![CDATA[</v></c><c/>]]>", "</v></c><c/>"), ("x<!-- </v><v>y</v> -->z", "xz"),
    ("x\r\ny", '"x\ny"'), ("x>&apos;&amp;lt;", "x>'&lt;"), ("x<?y </v>?>", "x"),
    ("x" * 300_000, "x" * 300_000), ("x<a  b = '1'\n></a >", "x")], ids=range(8))
def test_any_spelling_of_xml(riffle, text, value):
    read(riffle, amid_plain_rows(text))
    plain = "é & <b>,1\n" * 20
    assert (riffle.folder / "out.csv").read_bytes().decode() == f"a,b\n{plain}{value},2\n{plain}"


@pytest.mark.parametrize("text", [
    "x]]>", "&nbsp;", "&amp", "\1", "\uffff", "<a></b>", "<a></ab>", '<a b="1" b="2"/>', '<a b="1"c="2"/>',
    '<a b="<"/>', "<1/>", "<a/ >"], ids=range(12))
def test_xml_that_is_not_well_formed(riffle, text):
    prepare(riffle, amid_plain_rows(text))
    riffle.run_fails("damaged")


@pytest.mark.parametrize("encoding", ["ISO-8859-1", "UTF-16"])
def test_xml_in_another_encoding(riffle, encoding):
    declaration = f'<?xml version="1.0" encoding="{encoding}"?>'
    book = workbook(sheet(["a"], *[["Ã©"]] * 20), change=lambda text: (declaration + text).encode(encoding))
    assert read(riffle, book, header=True) == ["a", *["Ã©"] * 20]


def declare_huge(book):
    at = book.index(b"PK\1\2") + 24
    return book[:at] + struct.pack("<I", 3 << 30) + book[at + 4:]


@pytest.mark.parametrize("book, words", [
    (b"", ["empty"]), (b"a,b\n1,2\n", ["read-csv"]), (b"\xd0\xcf\x11\xe0" + bytes(600), [".xls", "password"]),
    (workbook(REPORT)[:-40], ["damaged"]), (workbook(REPORT[:-30]), ["damaged"]),
    (workbook(sheet([Raw(' t="s"><v>4</v>')])), ["damaged", "row 1"]),
    (workbook('<!DOCTYPE a [<!ENTITY b "c">]>' + REPORT), ["document type"]),
    (workbook(sheet(["a", "b"], [1, 2], [3, 4]).replace('"B2"', '"B3"')), ["row 3", "out of order"]),
    (workbook(sheet(["a"], [1], [2], [3]).replace('3"', '9"')), ["row 4", "out of order"]),
    (declare_huge(workbook(REPORT)), ["200 times"])], ids=range(10))
def test_refusals(riffle, book, words):
    prepare(riffle, book)
    riffle.run_fails("in.xlsx", *words)
