import re
import zipfile

import pytest
from harness import reader, step
from workbooks import sheet, workbook


def book(id, source=None, **settings):
    return step("write-excel", id, source, **{"path": "out.xlsx", "sheet": id} | settings)


def part(riffle, name="worksheets/sheet1"):
    with zipfile.ZipFile(riffle.folder / "out.xlsx") as archive:
        return archive.read(f"xl/{name}.xml").decode()


def shown(riffle, *arguments):
    return riffle.command("show", "out.xlsx", *arguments).lines


def test_types_and_what_excel_would_lose(riffle):
    table = ["n,day,time,ok,note", "0.07,2024-03-15,2024-03-15 14:05:00.25,true,=1+1",
             "1234567890123456,1899-12-31,2024-01-31T23:30:00-05:00,false,a\x1f_x0041_\x1f<b>",
             "-2.5,1900-02-28,2024-03-15 14:05:00.000001,,007"]
    riffle.flow(*riffle.tables(a=table), book("Data"), settings={"temp_dir": "scratch"})
    riffle.run()
    assert shown(riffle) == table
    cells = part(riffle)
    assert re.findall(r'<c r="(\w[2-4])"[^>]*inlineStr', cells) == ["E2", "A3", "B3", "C3", "E3", "C4", "E4"]
    assert "<v>45366</v>" in cells and "<v>59</v>" in cells and "<f>" not in cells
    assert 'state="frozen"' in cells and "<b/>" in part(riffle, "styles")
    assert not list((riffle.folder / "scratch").iterdir())
    before = (riffle.folder / "out.xlsx").read_bytes()
    riffle.run("--workers", 1)
    assert (riffle.folder / "out.xlsx").read_bytes() == before


def two_sheets(riffle, first, second):
    riffle.tables(a=first, b=second)
    riffle.flow(reader("a"), book("One"), reader("b"), book("Two", path="./out.xlsx"))


def test_sheets_land_together(riffle):
    two_sheets(riffle, ["a", "1"], ["b", "2"])
    riffle.run()
    two_sheets(riffle, ["a", "3"], ["b", '"open'])
    riffle.run_fails("stays as it was", "Two")
    assert (shown(riffle), shown(riffle, "--sheet", "Two")) == (["a", "1"], ["b", "2"])
    two_sheets(riffle, ["a", "5"], ["b", "6"])
    riffle.run("--only", "One")
    assert (shown(riffle), shown(riffle, "--sheet", "Two")) == (["a", "5"], ["b", "6"])


def test_other_sheets_need_overwrite(riffle):
    old = workbook({"data": sheet(["x"]), "Mine": sheet(["y"])})
    riffle.write("out.xlsx", old)
    riffle.flow(*riffle.tables(a=["a", "1"]), book("Data"))
    riffle.run_fails("Mine", "overwrite")
    assert (riffle.folder / "out.xlsx").read_bytes() == old
    riffle.flow(reader("a"), book("Data", overwrite=True))
    riffle.run()
    assert shown(riffle) == ["a", "1"]


def test_one_sheet_twice(riffle):
    riffle.flow(*riffle.tables(a=["a", "1"]), book("One"), book("Two", sheet="ONE"))
    riffle.run_fails("Choose another sheet")


@pytest.mark.parametrize("table, name, words", [
    ("a\n" + "1\n" * 1048576, "Data", ["1,048,576"]), (["a", "x" * 32768], "Data", ["32,767", "“a”"]),
    ([",".join(f"c{i}" for i in range(16385))], "Data", ["16,384"]),
    (["a"], "x" * 32, ["31"]), (["a"], "a/b", ["a/b"])], ids=range(5))
def test_limits(riffle, table, name, words):
    riffle.flow(*riffle.tables(a=table), book("out", sheet=name))
    riffle.run_fails(*words)
    assert not (riffle.folder / "out.xlsx").exists()
