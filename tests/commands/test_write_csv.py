import os
import resource
import signal

import pytest
from harness import formulas, reader, step, writer


def test_quotes_only_where_reading_back_needs_them(riffle):
    table = ['a,"b,c"', '" x",plain text', '"5"" pipe","two', 'lines"', '"",']
    assert riffle.apply(table) == table


def test_one_column_keeps_its_separators_and_empty_rows(riffle):
    table = ["tag", '"a;b"', '""', '"c|d"', "e"]
    assert riffle.apply(table) == table


def test_a_delimiter_that_numbers_hold(riffle):
    riffle.flow(*riffle.tables(t=["a,b", "1.5,2"]), writer(delimiter="."))
    riffle.run()
    assert riffle.lines() == ["a.b", '"1.5".2']


def test_keeps_permissions_and_follows_links(riffle):
    riffle.write("real/out.csv", ["old"]).chmod(0o640)
    (riffle.folder / "out.csv").symlink_to("real/out.csv")
    assert riffle.apply(["a", "1"]) == ["a", "1"]
    assert (riffle.folder / "out.csv").is_symlink()
    assert (riffle.folder / "real/out.csv").stat().st_mode & 0o777 == 0o640


def test_folders_are_made_only_on_success(riffle):
    def flow(divisor):
        riffle.flow(*riffle.tables(t=["a", "1"]), step("formula", columns=formulas(b=f"a / {divisor}")),
                    writer(path="new/deep/out.csv"))
    flow(0)
    riffle.run_fails("zero")
    assert sorted(os.listdir(riffle.folder)) == ["flow.riffle", "t.csv"]
    flow(2)
    riffle.run()
    assert riffle.lines("new/deep/out.csv") == ["a,b", "1,0.5"]


# Past 8 MiB, files are written from a thread, in blocks of 2 MiB, and the rest at the end.
@pytest.mark.parametrize("room", [100_000, 10 << 20, 10_500_001, 12_900_000])
def test_a_full_disk_leaves_the_old_file(riffle, room):
    def small_disk():
        signal.signal(signal.SIGXFSZ, signal.SIG_IGN)
        resource.setrlimit(resource.RLIMIT_FSIZE, (room, room))
    riffle.write("out.csv", ["old"])
    riffle.chain(["n", *(f"{n:x>99}" for n in range(130_000))])
    riffle.run_fails("out.csv", preexec_fn=small_disk)
    assert riffle.lines() == ["old"]


@pytest.mark.parametrize("size", [8 << 20, (8 << 20) + 1, 12 << 20, 30_000_001])
def test_large_outputs_are_whole(riffle, size):
    text = ("n\n" + "".join(f"{n:x>999}\n" for n in range(size // 1000 + 1)))[:size - 1] + "\n"
    riffle.write("in.csv", text)
    riffle.flow(reader(), *(writer(f"out{n}", "in") for n in range(3)))
    riffle.run()
    assert [riffle.text(f"out{n}.csv") == text for n in range(3)] == [True] * 3


def test_clashes_are_refused_before_anything_runs(riffle):
    source = riffle.write("in.csv", ["a", "1"])
    os.link(source, riffle.folder / "hard.csv")
    (riffle.folder / "here").symlink_to(".")
    (riffle.folder / "dangling.csv").symlink_to("first.csv")
    for path in ("hard.csv", "here/in.csv", "new/../in.csv", "here/first.csv", "dangling.csv", "flow.riffle"):
        riffle.flow(reader(), writer("first"), writer(path=path))
        assert riffle.run_fails("Choose another file").step("out")["status"] == "failed"
        assert not (riffle.folder / "first.csv").exists()


def written(riffle, table, **settings):
    riffle.flow(*riffle.tables(t=table), writer(**settings))
    riffle.run()
    return (riffle.folder / "out.csv").read_bytes()


def test_for_excel(riffle):
    table = ["=t,n", "=1+1,-1.5", "@x,2", *["y,3"] * 9, "-z,+cmd"]
    expected = "\ufeff'=t,n\r\n'=1+1,-1.5\r\n'@x,2\r\n" + "y,3\r\n" * 9 + "'-z,'+cmd\r\n"
    assert written(riffle, table, for_excel=True).decode() == expected


def test_decimal_commas_and_date_formats_read_back(riffle):
    table = ["n,t,d,at", "1.50,1.5.x,2024-01-31,2024-01-31 14:05:00", ",x,,"]
    assert written(riffle, table, delimiter=";", decimal=",", date_format="%d.%m.%Y") == (
        b"n;t;d;at\n1,50;1.5.x;31.01.2024;31.01.2024 14:05:00\n;x;;\n")
    assert riffle.command("show", "out.csv").lines == table
    assert written(riffle, table, decimal=",", date_format="%b %d, %Y %H:%M").decode().split("\n")[1] == (
        '"1,50",1.5.x,"Jan 31, 2024 00:00","Jan 31, 2024 14:05"')
    riffle.flow(reader("t"), writer(date_format="dd/mm/yyyy"))
    riffle.run_fails("date_format")


def test_encodings(riffle):
    assert written(riffle, ["é", "€"], encoding="windows-1252", for_excel=True) == b"\xe9\r\n\x80\r\n"
    assert written(riffle, ["é", "€"], encoding="UTF-16BE", for_excel=True) == (
        "\ufeffé\r\n€\r\n".encode("utf-16-be"))
    riffle.flow(*riffle.tables(t=["a,city", "1,Oslo", "2,Łódź"]), writer(encoding="windows-1252"))
    riffle.run_fails("t.csv, line 3", "“city”", "Łódź", "windows-1252")


def test_what_looks_like_a_title_or_another_dialect_reads_back(riffle):
    for table in (['"# note",b', "1,2"], ['"sep=",b', "1,2"], ['"a;b;c",d', "1;2;3,4"], ['"#tag"', "x", "y"],
                  ["a,b", "\"'x'\",1", "\"'y'\",2"]):
        assert written(riffle, table).decode().splitlines() == table
        assert riffle.command("show", "out.csv").lines == table
