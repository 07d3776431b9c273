"""The issue list, and the check of the full data."""

import re

from driver import BUTTON, ENTRY, LABEL, xdotool
from flows import ORDERS, expect_saved
from harness import formulas, step, writer


def containing(text):
    return re.compile(f".*{re.escape(text)}.*", re.DOTALL)


def click_label(editor, text, within=None):
    editor.click(text, LABEL, within or editor.region("Issues"))


def sorted_twice():
    return [step("sort", "first", label="R&D <b>", by=["id"]), step("sort", "second", by=["id"])]


def beyond_a_sample():
    return ["id,note,price,parts"] + [f"{n},{'x' * 500},1.50,2" for n in range(22000)]


def test_a_finding_is_clicked_fixed_and_undone(start, riffle):
    editor = start(riffle.flow(*riffle.tables(orders=ORDERS), *sorted_twice(), writer()))
    issues = editor.region("Issues")
    editor.find("1 issue, at worst Minor", within=editor.step("R&D <b>"))
    click_label(editor, "Minor · Performance · R&D <b>")
    name = editor.find("Step Name", ENTRY, editor.form)
    editor.wait(lambda: editor.text(name) == "R&D <b>", "its step to be selected")

    click_label(editor, "Remove Sort")
    editor.find("0 Minor", within=issues)
    editor.wait_gone("R&D <b>", within=editor.canvas)
    editor.click("Undo", BUTTON)
    editor.step("R&D <b>")
    click_label(editor, "1 Minor")
    editor.wait_gone(containing("Info · Structure"), within=issues)
    editor.expect("Minor · Performance", issues)


def test_a_finding_is_dismissed_with_a_reason_and_restored(start, riffle):
    path = riffle.flow(*riffle.tables(orders=ORDERS), *sorted_twice(), writer())
    editor = start(path)
    click_label(editor, "Dismiss…")
    editor.fill("Reason", "It is <meant>", editor.find("Dismiss This Issue?"))
    editor.press("Return")
    click_label(editor, "1 Dismissed")
    editor.expect("Dismissed: It is <meant>", editor.region("Issues"))
    expect_saved(editor, path, lambda steps: "It is <meant>" in str(steps["first"].get("dismissed")))
    click_label(editor, "Restore")
    editor.find("1 Minor", within=editor.region("Issues"))


def test_a_finding_in_a_sub_flow_is_fixed_there(start, riffle):
    riffle.flow(*riffle.tables(orders=ORDERS), *sorted_twice(), step("output"), file="inner.riffle",
                name="Inner")
    editor = start(riffle.flow(step("subflow", path="inner.riffle"), writer("outer")))
    editor.expect("Inner › R&D <b>", editor.region("Issues"))
    click_label(editor, "Remove Sort")
    editor.wait_active("• .*Inner.*")


def test_the_full_check_finds_what_the_sample_missed(start, riffle):
    sources = riffle.tables(orders=beyond_a_sample() + ["90001,late,12 EUR,2", "90002,late,3.00,0"])
    editor = start(riffle.flow(*sources, step("formula", columns=formulas(each="price / parts")), writer()))
    issues = editor.region("Issues")
    editor.expect("Full data checked")
    assert not (riffle.folder / "out.csv").exists()

    editor.click(containing("fails on 2 rows"), LABEL, issues)
    editor.expect("12 EUR", issues)
    click_label(editor, "Show Rows")
    editor.expect("2 failing rows in all the data")

    xdotool("click", "--repeat", 9, 4)
    editor.click(containing("Column “price”"), LABEL, issues)
    editor.find("price, row 1: 1.50", within=editor.results)
    click_label(editor, "Show Rows")
    editor.expect("1 offending row")
    editor.find("price, row 1: 12 EUR, mismatched", within=editor.results)


def test_the_full_check_finds_unmatched_keys_and_runs_no_script(start, riffle):
    sources = riffle.tables(orders=beyond_a_sample() + ["90001,late,1.50,7"], kits=["parts,kit", "2,pair"])
    editor = start(riffle.flow(*sources, step("join", source=["orders", "kits"], on=["parts"]), writer(),
                               step("script", command=["tee", "ran"]), writer("scripted")))
    editor.expect("Full data partly checked")
    editor.expect("no match for 1 of 22,001 rows", editor.region("Issues"))
    assert not (riffle.folder / "ran").exists()


def test_a_trusted_script_joins_the_check_only_when_asked(start, riffle):
    """The script notes how many lines it was given."""
    code = "import sys; lines = list(sys.stdin); print(len(lines), file=open('seen', 'a')); print('n\\n1')"
    editor = start(riffle.flow(step("script", source="orders", python=code),
                               *riffle.tables(orders=beyond_a_sample()), writer(source="script")))

    def seen():
        return [int(count) for count in (riffle.folder / "seen").read_text().split()]

    editor.click("Review and Allow…", BUTTON, editor.form)
    editor.click("Trust", LABEL, editor.find("Trust This Flow?"))
    editor.expect("1 row ·")
    editor.expect("Full data partly checked")
    editor.click("Refresh", BUTTON, editor.results)
    editor.wait(lambda: len(seen()) == 2, "the script to run on the sample again")
    assert max(seen()) < 22001
    editor.click("Check All", BUTTON, editor.results)
    editor.expect("Full data checked")
    assert seen()[-1] == 22001 and not (riffle.folder / "out.csv").exists()


def test_an_exported_report_quotes_cells_only_if_asked(start, riffle):
    riffle.command("config", "report_severity", "major")
    prices = ["price"] + ["1.50"] * 20 + ["secret"]
    path = riffle.flow(*riffle.tables(prices=prices), step("sort", by=["price"]), writer())
    riffle.command("run", path)
    editor = start(path)
    click_label(editor, "Reports")
    editor.expect("secret", editor.region("Report"))
    for name, keys in ("plain.html", []), ("quoting.html", ["Down"]):
        editor.click("Export", BUTTON)
        editor.wait(editor.popups, "the menu")
        editor.press(*keys, "Return")
        editor.choose_file("Save as HTML", riffle.folder / name)
        editor.wait((riffle.folder / name).exists, "the page")
    assert "secret" in riffle.text("quoting.html") and "secret" not in riffle.text("plain.html")


def test_the_full_check_follows_edits_and_can_be_turned_off(start, riffle):
    sources = riffle.tables(orders=beyond_a_sample() + ["90001,late,3.00,0"])
    editor = start(riffle.flow(*sources, step("filter", where="id > 5"),
                               step("formula", columns=formulas(each="price / parts")), writer()))
    issues = editor.region("Issues")
    editor.expect("fails on 1 row", issues)
    editor.click(editor.step("Filter"))
    editor.pick("Comparison", "is less than")
    editor.wait_gone(containing("fails on 1 row"), within=issues)
    editor.expect("Full data checked")

    editor.press("ctrl+shift+p")
    editor.wait_active("Preferences")
    editor.click("Check the Full Data", "check box")
    editor.wait_gone("Full data checked", within=editor.results)
