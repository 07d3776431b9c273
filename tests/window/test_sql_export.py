"""Export as SQL."""

from driver import BUTTON
from flows import ORDERS, select
from harness import step

MENU_ITEM = "menu item"


def test_a_step_is_shown_as_sql_and_saved(start, riffle):
    editor = start(riffle.flow(*riffle.tables(orders=ORDERS), step("filter", where="quantity > 1"),
                               step("sample", algorithm="strict")))
    editor.expect("5 rows")
    select(editor, "Filter")
    editor.click("Main Menu")
    editor.click("Export as SQL…", MENU_ITEM)
    query = riffle.command("sql", "flow.riffle", "filter", "--dialect", "postgresql").stdout
    editor.wait(lambda: editor.text(editor.find("Query")) == query, "the query")
    editor.click("Save…", BUTTON)
    editor.choose_file("Save SQL", riffle.folder / "model.sql")
    editor.expect("Saved “model.sql”", editor.application)
    assert riffle.text("model.sql") == query
    editor.wait_active("Export as SQL")
    editor.press("Escape")
    editor.wait_gone("Query")

    editor.click(editor.step("Sample"), button=3)
    editor.click("Export as SQL…", MENU_ITEM)
    editor.expect("Step “Sample”: PostgreSQL has no translation for a random draw", editor.application)
    editor.click("Database")
    editor.wait(editor.popups, "the list")
    editor.press("End", "Return")
    editor.wait(lambda: "FROM `orders`" in editor.text(editor.find("Query")), "Spark's query")
    editor.click("Copy", BUTTON)
    editor.expect("Copied", editor.application)
