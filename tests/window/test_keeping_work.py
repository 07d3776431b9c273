"""Work survives kills, other programs and other versions."""

import contextlib
import json
import os
import re
import sqlite3
from pathlib import Path

from desktop import wait_for
from driver import BUTTON, GROUP, LABEL, xdotool
from flows import ORDERS, expect_saved, saved, select
from harness import step, writer


def drafts():
    return list(Path(os.environ["XDG_STATE_HOME"]).glob("riffle/drafts/*"))


def wait_for_draft(text):
    wait_for(lambda: any(text in path.read_text() for folder in drafts() for path in folder.glob("*.json")),
             f"a draft with {text!r}")


def kill(editor):
    editor.process.kill()
    editor.process.wait()
    # The fixture takes any other status for a crash.
    editor.process.returncode = 0


def answer(editor, question, choice):
    editor.click(choice, LABEL, editor.find(question))
    editor.wait_gone(question)


def test_work_is_recovered_after_a_kill(start, riffle):
    path = riffle.flow(*riffle.tables(orders=ORDERS))
    before = path.read_text()
    titled = start(path)
    titled.expect("5 rows")
    titled.fill("Step Name", "All orders")
    wait_for_draft("All orders")

    # Another editor leaves the draft of one that is running alone.
    untitled = start(riffle.write("other/few.csv", ORDERS[:3]))
    untitled.expect("2 rows")
    untitled.fill("Step Name", "Few orders")
    wait_for_draft("Few orders")
    assert not list(untitled.search("Recover", BUTTON))
    kill(titled)
    kill(untitled)
    assert path.read_text() == before

    editor = start()
    editor.expect("before a new flow was saved", editor.application)
    editor.click("Recover", BUTTON)
    editor.step("Few orders")
    editor.expect("2 rows")
    editor.expect("changes to “flow.riffle”", editor.application)
    editor.press("alt+c")
    editor.wait_active("• flow")
    expect_saved(editor, path, lambda steps: steps["orders"].get("label") == "All orders")
    wait_for(lambda: len(drafts()) == 1, "the saved flow's draft to go")

    # What was recovered is as safe as it was before.
    kill(editor)
    editor = start(path)
    editor.click("Discard…", BUTTON)
    answer(editor, "Discard the Unsaved Work?", "Discard")
    wait_for(lambda: not drafts(), "the draft to go")


def test_closing_can_be_cancelled_and_a_failed_save_keeps_the_window(start, riffle):
    path = riffle.flow(step("table", csv="a\n1"), file="folder/flow.riffle")
    editor = start(path)
    editor.expect("1 row")
    editor.fill("Step Name", "Mine")
    wait_for_draft("Mine")
    editor.press("ctrl+w")
    editor.find("Save Changes?")
    editor.press("Escape")
    editor.wait_gone("Save Changes?")

    path.unlink()
    editor.expect("moved or deleted", editor.application)
    path.parent.rmdir()
    riffle.write("folder", "a file now")
    editor.wait_active("• flow")
    editor.press("ctrl+w")
    answer(editor, "Save Changes?", "Save")
    answer(editor, "Could Not Save the Flow", "Cancel")
    editor.wait_active("• flow")
    editor.press("ctrl+w")
    editor.click("Discard", LABEL, editor.find("Save Changes?"))
    wait_for(lambda: editor.process.poll() is not None, "the editor to end")
    assert not drafts()


def test_changes_on_disk_are_noticed_and_not_overwritten_unasked(start, riffle):
    steps = riffle.tables(orders=ORDERS)
    path = riffle.flow(*steps)
    editor = start(path)
    editor.expect("5 rows")
    riffle.write("orders.csv", ORDERS[:4])
    editor.expect("“orders.csv” has changed on disk", editor.application)
    editor.expect("3 rows")

    editor.fill("Step Name", "Mine")
    theirs = riffle.flow(*steps, step("limit", rows=1)).read_text()
    editor.expect("“flow.riffle” was changed by another program", editor.application)
    editor.press("ctrl+s")
    answer(editor, "Replace the Changed File?", "Cancel")
    assert path.read_text() == theirs
    editor.click("Reload", BUTTON)
    editor.step("First Rows")
    editor.wait_active("flow")
    editor.wait_gone("Reload", BUTTON)
    editor.press("ctrl+z")
    editor.step("Mine")

    path.write_text("<<<<<<< ours")
    editor.expect("no longer opens", editor.application)
    editor.press("ctrl+s")
    answer(editor, "Replace the Changed File?", "Replace")
    editor.wait(lambda: '"Mine"' in path.read_text(), "the save")
    editor.wait_gone(re.compile(".*no longer opens.*"))


def test_a_changed_database_is_noticed_and_read_when_asked(start, riffle):
    with contextlib.closing(sqlite3.connect(riffle.folder / "shop.db", isolation_level=None)) as database:
        database.execute("create table sales as select 1 as id")
        editor = start(riffle.flow(step("read-database", url="sqlite:shop.db", table="sales")))
        editor.expect("1 row")
        database.execute("insert into sales values (2)")
    editor.click("Refresh", BUTTON, editor.find("“shop.db” has changed on disk."))
    editor.expect("2 rows")


def test_a_flow_of_a_later_version_is_saved_whole(start, riffle):
    forecast = step("forecast", source=["orders"], horizon={"days": [7, 1.50]}, label="Next week")
    path = riffle.flow(*riffle.tables(orders=ORDERS), forecast, writer(source="forecast.errors_of_fit"),
                       step("limit", source="orders", rows=2, from_the_end=True))
    before = json.loads(path.read_text())["steps"]
    editor = start(path)
    editor.expect("5 rows")
    select(editor, "Next week")
    editor.expect("no such step type", editor.application)
    editor.press("ctrl+d")
    after = expect_saved(editor, path, lambda steps: len(steps) == 5)["steps"]
    assert after[:4] == before
    assert after[4] == before[1] | {"id": "forecast-2"}


def test_paths_that_cannot_be_adjusted_are_asked_about(start, riffle):
    editor = start(riffle.flow(*riffle.tables(orders=ORDERS), step("forecast", model="last.bin")))
    editor.expect("5 rows")
    copy = riffle.write("other/readme.txt", "").with_name("copy.riffle")
    editor.press("ctrl+shift+s")
    editor.choose_file("Save Flow", copy)
    editor.find("Save in Another Folder?")
    assert not copy.exists()
    answer(editor, "Save in Another Folder?", "Save")
    editor.wait_active("copy")
    assert [entry.get("path") or entry["model"] for entry in saved(copy, "steps")] == [
        "../orders.csv", "last.bin"]


def test_a_subflow_that_two_steps_use_has_one_window(start, riffle):
    riffle.flow(step("input"), step("limit", rows=4), step("output"), file="part.riffle")
    editor = start(riffle.flow(*riffle.tables(many=ORDERS, few=ORDERS[:3]),
                               step("subflow", "first", "many", path="part.riffle", label="Of many"),
                               step("subflow", "second", "few", path="part.riffle", label="Of few")))
    editor.expect("5 rows")
    outer = xdotool("getactivewindow").strip()
    for title, rows in {"Of many": "4 rows", "Of few": "2 rows"}.items():
        xdotool("windowactivate", "--sync", outer)
        editor.wait_active("flow")
        editor.catch_up()
        select(editor, title)
        editor.click("Open", BUTTON, editor.canvas)
        editor.wait_active("part")
        editor.resize(1200, 700)
        editor.click("First Rows", GROUP, editor.application[1])
        editor.expect(f"All the data: {rows}", editor.application[1])
    assert len(editor.application) == 2
