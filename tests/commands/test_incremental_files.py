import gzip

import pytest
from harness import formulas, reader, step, writer


def append(riffle, name, content):
    with open(riffle.folder / name, "ab") as file:
        file.write(content.encode() if isinstance(content, str) else content)


def rerun(riffle):
    """The source's record of a run, whose output must be that of a run from nothing."""
    source = riffle.run().step("in")
    riffle.command("run", "copy.riffle", "--full-refresh")
    assert (riffle.folder / "out.csv").read_bytes() == (riffle.folder / "copy.csv").read_bytes()
    return source["rows_out"], source.get("reason")


def begin(riffle, files, path="in.csv", reading=None, **writing):
    for name, content in files.items():
        riffle.write(name, content)
    source = reader(path=path, incremental=True, **reading or {})
    riffle.flow(source, writer(**writing))
    riffle.flow(source, writer("copy", **writing), file="copy.riffle")
    riffle.run()


@pytest.mark.parametrize("old, added, rows", [
    ("a,b,c\n1,2,3\n", "4,5,6\n7,8,9\n", 2),
    ("a,b,c\n1,2,3", "\n4,5,6\n", 1),
    ("a,b,c\r\n1,2,3\r", "\n4,5,6\r\n", 1),
    ("a,b,c\n1,2,3\n1,2,3\n4,5", ",6\n7,8,9\n", 2),
    ('a,b,c\n1,x,3\n1,x,3\n4,"two\nlines"', ",6\n", 1),
])
def test_only_added_rows_are_read(riffle, old, added, rows):
    begin(riffle, {"in.csv": old})
    assert rerun(riffle) == (0, None)
    append(riffle, "in.csv", added)
    assert rerun(riffle) == (rows, None)


@pytest.mark.parametrize("old, new, words", [
    ("a,b\n1,2\n", "a,b\n1,3\n4,5\n", "read before"),
    ("a,b\n1,2\n3,4\n", "a,b\n1,2\n", "shorter"),
    ("a,b\n1,2", "a,b\n1,25\n", "before it was finished"),
    ("a,b\nx,1.50\n", "a,b\nx,1.50\ny,007\n", "change"),
    ("a,b\nx,2\ny,3\nTotal,5\n", "a,b\nx,2\ny,3\nTotal,5\nz,1\n", "totals"),
])
def test_anything_else_refreshes_in_full(riffle, old, new, words):
    begin(riffle, {"in.csv": old})
    riffle.write("in.csv", new)
    assert words in rerun(riffle)[1]


def test_new_files(riffle):
    begin(riffle, {"in/b.csv": "n\n1\n"}, path="in/*.csv")
    append(riffle, "in/b.csv", "2\n")
    riffle.write("in/c.csv", "n\n3\n")
    assert rerun(riffle) == (2, None)
    append(riffle, "in/b.csv", "4\n")
    assert "b.csv has grown" in rerun(riffle)[1]
    riffle.write("in/a.csv", "n\n5\n")
    assert "a.csv is new" in rerun(riffle)[1]
    riffle.write("in/d.csv", "n,m\n6,7\n")
    assert "columns" in rerun(riffle)[1]
    (riffle.folder / "in/a.csv").unlink()
    assert "a.csv is gone" in rerun(riffle)[1]


def test_compressed_and_encoded_files(riffle):
    begin(riffle, {"in.gz": gzip.compress(b"t\n\xe9\n")}, path="in.gz", reading={"encoding": "windows-1252"},
          encoding="UTF-16", for_excel=True)
    append(riffle, "in.gz", gzip.compress(b"\xeb\n"))
    assert rerun(riffle) == (1, None)
    assert (riffle.folder / "out.csv").read_bytes().decode("utf-16") == "t\r\né\r\në\r\n"


def test_an_output_with_nothing_to_add_is_untouched(riffle):
    begin(riffle, {"in.csv": "n\n1\n"})
    before = (riffle.folder / "out.csv").stat()
    riffle.run()
    after = (riffle.folder / "out.csv").stat()
    assert (after.st_ino, after.st_ctime_ns) == (before.st_ino, before.st_ctime_ns)


def test_a_large_file_keeps_its_layout_and_its_line_numbers(riffle):
    riffle.write("in.csv", "n,t\n" + f"1,{'x' * 100}\n" * 110_000)
    riffle.flow(reader(incremental=True), step("formula", columns=formulas(t="1 / n")), writer())
    riffle.run()
    append(riffle, "in.csv", "2,y\n")
    assert riffle.run().step("in")["rows_out"] == 1
    append(riffle, "in.csv", "0,z\n")
    riffle.run_fails("line 110003")
    assert riffle.lines() == ["n,t", *["1,1"] * 110_000, "2,0.5"]
