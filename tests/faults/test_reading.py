"""A source that is cut short, replaced or unreadable during a run gives an error, or one version's rows."""
import gzip
import os

import pytest

from harness import RUN_FLOW, reader, step, writer
from injection import RUN, choose
from workbooks import sheet, workbook

N_ROWS = 400
COMMAND = [RUN_FLOW, "--batch-rows=40"]


def rows(word):
    return [(f"{word}{number:04}", number) for number in range(N_ROWS)]


def lines(word):
    return ["k,n", *(f"{key},{number}" for key, number in rows(word))]


def as_csv(word):
    return "".join(f"{line}\n" for line in lines(word)).encode()


def as_json(word):
    return "".join('{"k":"%s","n":%d}\n' % row for row in rows(word)).encode()


FORMATS = {
    "in.csv": ("read-csv", as_csv),
    "in.csv.gz": ("read-csv", lambda word: gzip.compress(as_csv(word), 0)),
    "in.jsonl": ("read-json", as_json),
    "in.xlsx": ("read-excel", lambda word: workbook(sheet(("k", "n"), *rows(word)))),
}


def truncate(path, new):
    os.truncate(path, path.read_bytes().find(b"\n", path.stat().st_size // 2) + 1)


def overwrite(path, new):
    with open(path, "r+b") as file:
        file.write(new)
        file.truncate()


def replace(path, new):
    path.with_name("next").write_bytes(new)
    path.with_name("next").replace(path)


def delete(path, new):
    path.unlink()


def write_old(riffle, name, contents):
    """It is dated back, since two writes in one tick of the clock look like one."""
    path = riffle.write(name, contents)
    os.utime(path, (0, 0))
    (riffle.folder / "out.csv").unlink(missing_ok=True)
    return path


def check(riffle, outcome, name, versions):
    if outcome.status:
        assert name in outcome.stdout
        assert not (riffle.folder / "out.csv").exists()
    else:
        assert riffle.lines() in versions


@pytest.mark.parametrize("change", [truncate, overwrite, replace, delete])
@pytest.mark.parametrize("name", FORMATS)
def test_a_source_that_changes(riffle, name, change):
    kind, make = FORMATS[name]
    riffle.flow(step(kind, path=name), writer())
    write_old(riffle, name, make("old"))
    for number in choose(riffle.succeed(COMMAND, "reads")):
        path = write_old(riffle, name, make("old"))
        outcome = riffle.suffer(COMMAND, f"pause reads {number}", lambda: change(path, make("new")))
        check(riffle, outcome, name, [lines("old"), lines("new")])


@pytest.mark.parametrize("name", FORMATS)
def test_a_source_that_cannot_be_read(riffle, name):
    kind, make = FORMATS[name]
    riffle.flow(step(kind, path=name), writer())
    write_old(riffle, name, make("old"))
    for number in choose(riffle.succeed(COMMAND, "reads"), every=True):
        write_old(riffle, name, make("old"))
        outcome = riffle.suffer(COMMAND, f"error reads {number}")
        check(riffle, outcome, name, [lines("old")])
        assert not outcome.status or "Input/output error" in outcome.stdout


@pytest.mark.parametrize("name", ["in.csv", "in.jsonl"])
def test_a_change_is_seen_though_a_limit_ends_the_reading(riffle, name):
    kind, make = FORMATS[name]
    riffle.flow(step(kind, path=name), step("limit", rows=200), writer())
    write_old(riffle, name, make("old"))
    for number in choose(riffle.succeed(COMMAND, "reads")):
        path = write_old(riffle, name, make("old"))
        outcome = riffle.suffer(COMMAND, f"pause reads {number}", lambda: overwrite(path, make("new")))
        check(riffle, outcome, name, [lines("old")[:201], lines("new")[:201]])


@pytest.mark.parametrize("change", [truncate, overwrite, replace])
@pytest.mark.parametrize("settings", [{"persist": True}, {"incremental": True}], ids=str)
def test_nothing_wrong_is_kept_for_the_next_run(riffle, change, settings):
    riffle.flow(reader(**settings), writer())
    command = RUN + ["--workers", "1"]

    def grow():
        path = write_old(riffle, "in.csv", lines("old")[:100])
        riffle.succeed(command)
        with open(path, "a") as file:
            file.writelines(f"{line}\n" for line in lines("old")[100:])
        os.utime(path, (1, 1))
        return path

    grow()
    for number in choose(riffle.succeed(command, "reads"), every=change is overwrite):
        path = grow()
        outcome = riffle.suffer(command, f"pause reads {number}", lambda: change(path, as_csv("new")))
        assert outcome.status or riffle.lines() in [lines("old"), riffle.lines("in.csv")]
        riffle.succeed(command)
        assert riffle.lines() == riffle.lines("in.csv")
