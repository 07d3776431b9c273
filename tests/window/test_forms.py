"""Sources as people save them, databases, scripts and trust, and renaming."""

import contextlib
import sqlite3

from driver import BUTTON, ENTRY, LABEL
from flows import expect_saved
from harness import formulas, reader, step, writer


def test_an_encoding_and_ambiguous_dates_are_asked_about(start, riffle):
    riffle.write("in.csv", "name;day;amount\nZoë;02/03/2024;1.200,50\nBob;04/05/2024;3,25\n".encode("cp1252"))
    path = riffle.flow(reader())
    editor = start(path)
    editor.click("Windows-1252", BUTTON, editor.form)
    editor.click("Day First", BUTTON, editor.form)
    editor.wait_gone("Day First", BUTTON, editor.form)
    editor.expect("Semicolon", editor.form)
    chosen = {"encoding": "windows-1252", "date_order": "dmy", "decimal": ","}
    expect_saved(editor, path, lambda steps: {name: steps["in"][name] for name in chosen} == chosen)
    assert riffle.command("preview", path, "in").lines[1] == "Zoë,2024-03-02,1200.50"


def test_a_script_waits_for_trust_which_lapses_when_the_flow_changes(start, riffle):
    def open_with(mark):
        code = f"open('{mark}', 'w'); print('n'); print(1)"
        return start(riffle.flow(step("script", source="in", python=code), *riffle.tables(**{"in": ["n"]})))

    def allow(editor):
        editor.click("Review and Allow…", BUTTON, editor.form)
        editor.click("Trust", LABEL, editor.find("Trust This Flow?"))

    editor = open_with("first")
    editor.find("Review and Allow…", BUTTON, editor.form)
    assert not (riffle.folder / "first").exists()
    allow(editor)
    editor.expect("1 row")
    editor.quit()

    open_with("first").expect("1 row")
    changed = open_with("second")
    changed.find("Review and Allow…", BUTTON, changed.form)
    assert not (riffle.folder / "second").exists()


def test_tables_are_browsed_and_a_password_stays_out_of_the_flow(start, riffle):
    with contextlib.closing(sqlite3.connect(riffle.folder / "shop.db")) as database:
        database.executescript("create table stock (n); insert into stock values (1), (2), (3)")
    path = riffle.flow(step("read-database", url="sqlite:shop.db"))
    editor = start(path)
    editor.pick("Pick a Value", "stock")
    editor.expect("3 rows")
    editor.fill("Database", "postgresql://me:hunter2@/shop?host=/nonexistent")
    editor.find("Review and Allow…", BUTTON, editor.form)
    safe = "postgresql://me@/shop?host=/nonexistent"
    expect_saved(editor, path, lambda steps: steps["read-database"]["url"] == safe)


def test_later_steps_follow_a_renamed_or_a_lost_column(start, riffle):
    riffle.write("in.csv", ["amount", 2])
    path = riffle.flow(reader(), step("formula", columns=formulas(twice="price * 2")),
                       step("filter", where="twice > 1"))
    editor = start(path)
    editor.pick("Use Instead", "amount")
    editor.click(editor.step("Formula"))
    editor.fill("Name", "double")
    expect_saved(editor, path, lambda steps: steps["formula"]["columns"] == formulas(double="amount * 2")
                 and steps["filter"]["where"] == "double > 1")


def test_a_run_asks_for_trust_first(start, riffle):
    script = step("script", source="in", python="print('n'); print(1)")
    editor = start(riffle.flow(*riffle.tables(**{"in": ["n"]}), script, writer()))
    editor.click("Run", BUTTON)
    question = editor.find("Trust This Flow?")
    assert not (riffle.folder / "out.csv").exists()
    editor.click("Trust", LABEL, question)
    editor.wait((riffle.folder / "out.csv").exists, "the output")


def test_a_file_that_was_only_looked_at_closes_without_a_question(start, riffle):
    riffle.write("in.csv", ["day;amount", "31/12/2024;1,5"])
    editor = start(riffle.folder / "in.csv")
    editor.expect("1 row")
    editor.quit()


def test_a_long_list_is_shown_in_part_and_keeps_its_other_entries(start, riffle):
    columns = {f"c{number}": f"n + {number}" for number in range(23)}
    path = riffle.flow(*riffle.tables(rows=["n", "1"]), step("formula", columns=formulas(**columns)))
    editor = start(path)
    editor.click(editor.step("Formula"))
    editor.expect("24 columns")
    editor.fill("Formula", "n * 2")
    expect_saved(editor, path,
                 lambda steps: steps["formula"]["columns"] == formulas(**columns | {"c0": "n * 2"}))

    assert len(list(editor.search("Name", ENTRY, editor.form))) == 20
    editor.find("Show More (3 Left)", BUTTON, editor.form).queryAction().doAction(0)
    assert editor.text(editor.find("Name", ENTRY, editor.form, index=22)) == "c22"
