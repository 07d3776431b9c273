import os
import signal
import subprocess

import pytest
from harness import PROGRAM, formulas, step

MANY = ["n,note"] + [f'{n},"a, ""{n}"""' for n in range(150_000)]


def shell(code):
    return step("script", command=["sh", "-c", code])


@pytest.mark.parametrize("code, count",
                         [("cat", len(MANY)), ("tee /dev/stderr", len(MANY)), ("head -n 3", 3)])
def test_streams_both_ways(riffle, code, count):
    assert riffle.apply(MANY, shell(code)) == MANY[:count]


def test_columns_keep_their_types(riffle):
    table = ["zip,n,note", "007,x,NA", *[f"{n},{n}.50,NA" for n in range(8, 30)]]
    assert riffle.apply(table, shell("sed 2d"), step("sort", by=["zip"]))[1] == "10,10.50,NA"
    assert riffle.apply(table, shell("cat"), step("sort", by=["n"]))[1::22] == ["8,8.50,NA", "007,x,NA"]


def test_mismatched_cells_come_back_as_they_went(riffle):
    table = ["n", *range(100_000, 0, -1), "5%", "x"]
    assert riffle.apply(table, shell("cat"), step("sort", by=["n"]))[1::100_000] == ["1", "5%"]
    assert riffle.apply(table, shell("cat; echo y"), step("sort", by=["n"]))[1:3] == ["1", "10"]


@pytest.mark.parametrize("printed, read", [
    (",", ['"",']), ("", []), ("1", ["1,"]), ('1,"a\r\n"\r', ['1,"a\r', '"']), ("1,\0", ["1,\0"]),
    ("1,a\r2,b", ["1,a", "2,b"]), (f"1,{'x' * 600_000}", [f"1,{'x' * 600_000}"])], ids=range(7))
def test_odd_rows_among_many(riffle, printed, read):
    riffle.write("printed", "\n".join(["\ufeffn,note", *MANY[1:20_000], printed, *MANY[1:20_000]]).encode())
    riffle.apply(["v"], shell("cat printed"))
    written = (riffle.folder / "out.csv").read_bytes().decode().split("\n")
    assert written == [*MANY[:20_000], *read, *MANY[1:20_000], ""]


@pytest.mark.parametrize("printed, words", [("1,2,", "more values"), ('1,5" pipe', "not CSV")])
def test_a_fault_among_many_rows(riffle, printed, words):
    riffle.write("printed", [*MANY[:50_000], printed, *MANY[1:50_000]])
    riffle.apply_fails(["v"], shell("cat printed"), naming=["Row 50001", words])


def test_new_columns_are_detected(riffle):
    code = "print('n,code,d\\r\\n1e-05,007,2024-01-31\\r\\n,,\\n\\nNA,é')"
    assert riffle.apply(["v"], step("script", python=code), step("formula", columns=formulas(d="d + 1"))) == [
        "n,code,d", "0.00001,007,2024-02-01", '"",,', ",é,"]


def test_odd_lines_of_output(riffle):
    printed = r"""printf 'a,b\r\n\n,\r 1\0 ,"x\ny"\r,""\n2\r'"""
    assert riffle.apply(["v", "1"], shell(printed)) == ["a,b", '"",', '" 1\0 ","x', 'y"', '"",', "2,"]


@pytest.mark.parametrize("code, words", [
    ("echo a; echo ,", ["Row 2", "more values"]),
    ("echo v; echo too many >&2; exit 3", ["status 3", "too many"]), ("kill -TERM $$", ["signal 15"]),
    ("true", ["printed nothing"]), ("echo a; echo 1,2", ["Row 2", "more values"]),
    ("echo a; echo '\"1'", ["never closed"]), ("printf 'a\\n\\377\\n'", ["UTF-8"]),
    ("echo a; echo 1,2; echo why >&2; exit 1", ["why"])])
def test_failures(riffle, code, words):
    riffle.apply_fails(["v", "1"], shell(code), naming=words)


def test_a_missing_program(riffle):
    riffle.apply_fails(["v"], step("script", command=["./nope"]), naming="nope")
    riffle.apply_fails(["v"], step("script"), naming=["command", "python"])


def test_runs_in_the_folder_of_the_flow(riffle):
    riffle.write("other.csv", ["w", "2"])
    riffle.chain(["v"], shell("cat other.csv"))
    riffle.command("run", riffle.folder / "flow.riffle", cwd="/")
    assert riffle.lines() == ["w", "2"]


def test_an_interrupt_kills_the_whole_group(riffle):
    os.mkfifo(riffle.folder / "alive")
    riffle.chain(["v"], shell("sleep 1000 >alive & wait"))
    with subprocess.Popen([PROGRAM, "run", "flow.riffle"], cwd=riffle.folder, env=riffle.environment) as run:
        with open(riffle.folder / "alive") as alive:
            run.send_signal(signal.SIGTERM)
            assert alive.read() == ""
    assert run.returncode == 130
