"""Whatever happens to a flow's names and places, no row is appended to a table twice."""
import json
import shutil
from concurrent.futures import ThreadPoolExecutor

import pytest
from databases import Sqlite
from harness import reader, step, writer


def grow(riffle, last):
    riffle.write("in.csv", ["n", *map(str, range(1, last + 1))])


def holds(database, last, table="copy"):
    return database.rows(f"select n from {table} order by n") == list(map(str, range(1, last + 1)))


def save(riffle, database, *between, file="flow.riffle", source="in", output="save"):
    riffle.flow(reader(source, path="in.csv", incremental=True), *between,
                database.writer(id=output, if_exists="append"), file=file)


def begin(riffle, database):
    grow(riffle, 2)
    save(riffle, database)
    riffle.run()
    grow(riffle, 3)


def refuses(riffle, file, *words):
    finished = riffle.command("run", file, "--json", status=1)
    for word in "a second time", "Empty the table", *words:
        assert word in finished.stdout


@pytest.mark.parametrize("notes", ["kept", "absent", "damaged"])
@pytest.mark.parametrize("names", [{"file": "other.riffle"}, {"source": "log"}, {"output": "load"}], ids=str)
def test_other_names_go_on_from_the_mark(riffle, database, names, notes):
    begin(riffle, database)
    [path] = riffle.workspace.glob("appends/*.json")
    if notes == "absent":
        path.unlink()
    elif notes == "damaged":
        path.write_text("[1]")
    save(riffle, database, **names)
    riffle.command("run", names.get("file", "flow.riffle"))
    assert holds(database, 3)
    grow(riffle, 4)
    save(riffle, database)
    riffle.run()
    assert holds(database, 4)


def test_extracted_steps_go_on_from_the_mark(riffle, sqlite):
    begin(riffle, sqlite)
    riffle.flow(reader(incremental=True), step("output"), file="source.riffle")
    riffle.flow(step("subflow", "part", [], path="source.riffle"), sqlite.writer(if_exists="append"))
    riffle.run()
    assert holds(sqlite, 3)
    grow(riffle, 4)
    riffle.flow(step("input", "rows", []), sqlite.writer(if_exists="append"), file="load.riffle")
    riffle.flow(reader(incremental=True), step("subflow", "part", path="load.riffle"))
    riffle.run()
    assert holds(sqlite, 4)


def test_a_table_as_the_source(riffle, database):
    database.execute("create table t (n integer); insert into t values (1)")
    for last, file in enumerate(["a.riffle", "b.riffle", "a.riffle"], 2):
        database.execute(f"insert into t values ({last})")
        riffle.flow(database.reader(incremental="n"), database.writer(if_exists="append"), file=file)
        riffle.command("run", file)
        assert holds(database, last)


def test_copies_that_overlap_take_turns(riffle, sqlite):
    grow(riffle, 20_000)
    files = [f"{name}.riffle" for name in "abcd"]
    for file in files:
        save(riffle, sqlite, file=file)
    with ThreadPoolExecutor() as pool:
        list(pool.map(lambda file: riffle.command("run", file), files))
    assert holds(sqlite, 20_000)


@pytest.mark.parametrize("between", [step("filter", where="n > 0"), step("sort", by=["n"])],
                         ids=["filter", "sort"])
@pytest.mark.parametrize("names", [{"file": "other.riffle"}, {"source": "log"}, {"output": "load"}], ids=str)
def test_other_work_under_other_names_needs_an_empty_table(riffle, sqlite, names, between):
    begin(riffle, sqlite)
    file = names.get("file", "flow.riffle")
    save(riffle, sqlite, between, **names)
    refuses(riffle, file)
    assert holds(sqlite, 2)
    sqlite.execute("delete from copy")
    riffle.command("run", file)
    save(riffle, sqlite)
    refuses(riffle, "flow.riffle")
    assert holds(sqlite, 3)


def test_the_reason_names_the_other_flow(riffle, sqlite):
    begin(riffle, sqlite)
    save(riffle, sqlite, step("filter", where="n > 0"), file="other.riffle")
    refuses(riffle, "other.riffle", "flow.riffle")


@pytest.mark.parametrize("from_table", [False, True])
def test_a_copied_folder_needs_an_empty_table(riffle, sqlite, from_table):
    grow(riffle, 2)
    sqlite.execute("create table t (n integer); insert into t values (1), (2)")
    source = sqlite.reader(incremental="n") if from_table else reader(incremental=True)
    riffle.flow(source, sqlite.writer(if_exists="append"))
    riffle.run()
    (riffle.folder / "moved").mkdir()
    for name in "flow.riffle", "in.csv", "shop.db":
        shutil.copy(riffle.folder / name, riffle.folder / "moved")
    refuses(riffle, "moved/flow.riffle")
    moved = Sqlite(riffle.folder / "moved")
    moved.execute("delete from copy")
    for file in "moved/flow.riffle", "flow.riffle", "moved/flow.riffle":
        riffle.command("run", file)
    assert holds(moved, 2) and holds(sqlite, 2)


def test_tables_that_are_not_level_are_refused(riffle, sqlite):
    grow(riffle, 2)
    outputs = [sqlite.writer(name, name, "in", if_exists="append") for name in "ab"]
    riffle.flow(reader(incremental=True), *outputs, writer(source="in"))
    riffle.run()
    grow(riffle, 3)
    riffle.flow(reader(incremental=True), outputs[0], file="other.riffle")
    riffle.command("run", "other.riffle")
    refuses(riffle, "flow.riffle")
    assert holds(sqlite, 3, "a") and holds(sqlite, 2, "b")


def test_other_sources_and_other_tables_are_free(riffle, sqlite):
    sqlite.execute("create table copy (n integer);"
                   "create table more (n integer); insert into more values (0)")
    for name, rows in ("none", []), ("first", ["1"]), ("second", ["2"]):
        riffle.write(f"{name}.csv", ["n", *rows])
        riffle.flow(reader(path=f"{name}.csv", incremental=True), sqlite.writer(if_exists="append"))
        riffle.run()
    assert holds(sqlite, 2)
    riffle.flow(reader(path="first.csv", incremental=True), sqlite.writer("more", if_exists="append"),
                file="b.riffle")
    riffle.command("run", "b.riffle")
    assert sqlite.rows("select n from more") == ["0", "1"]


@pytest.mark.parametrize("lost", ["other", "deleted"])
def test_a_workspace_without_the_mark_adds_no_row_twice(riffle, database, lost):
    begin(riffle, database)
    if lost == "other":
        riffle.environment["RIFFLE_WORKSPACE"] += "-other"
    else:
        shutil.rmtree(riffle.workspace)
    for _ in range(2):
        refuses(riffle, "flow.riffle", "workspace", "--full-refresh")
    assert holds(database, 2)
    database.execute("delete from copy")
    riffle.run()
    grow(riffle, 4)
    riffle.run()
    assert holds(database, 4)


def test_rows_that_are_only_alike_need_a_full_refresh(riffle, database):
    database.execute("create table copy (n integer, note text, other json);"
                     "insert into copy values (1, null, '{}'), (2, 'old', '{}')")
    riffle.flow(reader(incremental=True), database.writer(if_exists="append"))
    riffle.write("in.csv", ["n,note", "3,new", "1,"])
    refuses(riffle, "flow.riffle", "workspace")
    riffle.run("--full-refresh")
    assert database.rows("select n from copy order by n") == ["1", "1", "2", "3"]
    riffle.flow(reader(path="more.csv", incremental=True), database.writer(if_exists="append"))
    riffle.write("more.csv", ["n,note", "2,new", "2,new"])
    riffle.run()
    assert database.rows("select count(*) from copy") == ["6"]


def test_a_commit_in_doubt_stays_so_under_another_name(riffle, sqlite):
    begin(riffle, sqlite)
    [path] = riffle.workspace.glob("marks/*.json")
    mark = json.loads(path.read_text())
    interrupted = {"receipts": {"save": None}, "before": mark, "after": mark}
    path.write_text(json.dumps(mark | {"interrupted": interrupted}))
    save(riffle, sqlite, file="other.riffle")
    refuses(riffle, "other.riffle", "stopped")
