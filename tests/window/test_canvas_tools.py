"""Bringing data onto the canvas, and finding one's way around a flow."""

import json
import re
import struct
from xml.etree import ElementTree

from driver import BUTTON, GROUP, ITEM
from flows import CUSTOMERS, ORDERS, expect_saved, saved
from harness import ROOT, step, writer
from other_program import OtherProgram

TEXT = "text/plain;charset=utf-8"
MENU_ITEM = "menu item"


def corner(editor):
    """Of the canvas, near enough."""
    return editor.point(editor.canvas)


def test_cells_are_pasted_and_files_are_dropped(start, riffle):
    editor = start()
    editor.find("Main Menu")
    cells = 'name\tprice\n"two\nlines"\t1,5\nSmith, Jo\t2,25\n'
    with OtherProgram({TEXT: cells}):
        editor.bring_forward()
        editor.press("ctrl+v")
        editor.expect("2 rows · 2 columns")
    editor.find(re.compile("name, row 1: two.lines", re.DOTALL), within=editor.results)

    # One column has no tabs, and is still not split at its commas.
    x, y = corner(editor)
    with OtherProgram({TEXT: "last, first\nSmith, Jo\nLee, Al\nWu, Di\n", "text/html": "<table></table>"}):
        editor.bring_forward()
        editor.click((x + 450, y + 20), button=3)
        editor.click("Paste", MENU_ITEM, editor.canvas)
        editor.expect("3 rows · 1 column")

    files = [riffle.write("R&D orders.csv", ORDERS), riffle.write("customers.csv", CUSTOMERS)]
    with OtherProgram({"text/uri-list": "".join(f"{file.as_uri()}\r\n" for file in files)}) as manager:
        manager.drag_to(editor, x + 800, y + 120, lambda: list(editor.search("customers.csv", GROUP)))
        editor.expect("3 rows · 2 columns")
        assert abs(editor.point(editor.step("R&D orders.csv"))[0] - (x + 800)) < 100
        editor.click("Undo", BUTTON)
        editor.wait_gone("R&D orders.csv", GROUP, editor.canvas)
        editor.click("Typed Table", GROUP, editor.canvas)
        editor.press("ctrl+v")
        editor.step("R&D orders.csv")


def test_steps_go_into_links_and_come_out_by_mouse_and_by_keys(start, riffle):
    routes = [{"name": name, "where": "quantity > 1"} for name in "abcde"]
    path = riffle.flow(*riffle.tables(orders=ORDERS), writer(), step("route", routes=routes),
                       step("dedupe", source="orders"), step("limit", rows=2) | {"from": None},
                       layout={"orders": [0, 0], "out": [400, 0], "route": [620, 0], "dedupe": [620, 20],
                               "limit": [0, 130]})
    editor = start(path)
    editor.expect("5 rows")
    x, y = editor.point(editor.dot("orders.csv", "Result"))
    editor.drag(editor.step("First Rows"), (x + 60, y))
    expect_saved(editor, path, lambda steps: (steps["limit"].get("from"), steps["out"]["from"])
                 == ("orders", "limit"))

    editor.press("l", "Insert")
    editor.choose_step("sort")
    expect_saved(editor, path, lambda steps: steps["limit"]["from"] == "sort")
    editor.press("ctrl+Right", "shift+F10")
    editor.click("Delete", MENU_ITEM, editor.canvas)
    expect_saved(editor, path, lambda steps: len(steps) == 4 and steps["out"]["from"] == "orders")

    editor.press("ctrl+shift+a")
    expect_saved(editor, path, lambda steps: saved(path, "layout")["route"] == [240, 110])
    assert saved(path, "layout")["dedupe"][1] > 110 + 62 + 6 * 17


def test_a_large_flow_has_a_minimap_and_its_steps_are_found(start, riffle):
    chain = [step("filter", where=f"quantity < {1000 + number}", label=f"Check {number}")
             for number in range(60)]
    chain[41]["note"] = "Asked for by the auditors"
    editor = start(riffle.flow(*riffle.tables(orders=ORDERS), *chain))
    editor.expect("5 rows")
    assert not list(editor.search("Check 59", GROUP, editor.canvas))
    x, y = editor.point(editor.find("Minimap", within=editor.canvas))
    editor.drag((x, y + 30), (x + 128, y + 30))
    editor.step("Check 59")

    editor.click("Find a Step", BUTTON, editor.canvas)
    editor.click("Check 2", ITEM)
    editor.wait_gone("Check 59", GROUP, editor.canvas)
    editor.press("ctrl+f")
    editor.choose_step("auditors")
    editor.wait(lambda: editor.step("Check 41").getState().contains(editor.atspi.STATE_FOCUSED), "the step")
    editor.press(*["alt+Right"] * 8)
    editor.step("Check 53")

    editor.click("Fit in View", BUTTON, editor.canvas)
    editor.wait_gone("Minimap", within=editor.canvas)
    editor.press("ctrl+shift+f")
    editor.choose_step("1007")
    editor.step("Check 8")
    editor.find("100%", BUTTON, editor.canvas)


def test_notes_are_written_moved_and_exported_with_the_flow(start, riffle):
    path = riffle.flow(*riffle.tables(orders=ORDERS),
                       step("filter", where="quantity < 3", label="R&D <only>"))
    editor = start(path)
    editor.expect("5 rows")

    def write(text):
        editor.wait(lambda: editor.find("Text of the Note").getState().contains(editor.atspi.STATE_FOCUSED),
                    "the note's editor")
        editor.type(text)
        editor.close_popup()

    x, y = corner(editor)
    editor.click((x + 500, y + 30), button=3)
    editor.click("Add Note…", MENU_ITEM, editor.canvas)
    write("Ask <sales> & legal")
    before = expect_saved(editor, path, lambda steps: saved(path, "notes"))["notes"][0]
    x, y = editor.point(editor.step("Note: Ask <sales> & legal"))
    editor.drag((x, y), (x + 40, y + 50))
    editor.press("shift+Right", "Return")
    write(" first")
    moved = {"text": "Ask <sales> & legal first", "x": before["x"] + 60, "y": before["y"] + 50}
    expect_saved(editor, path, lambda steps: saved(path, "notes") == [moved])

    editor.press("ctrl+shift+n")
    write("Soon gone")
    editor.click(editor.step("Note: Soon gone"))
    editor.press("Delete")
    editor.wait_gone("Note: Soon gone")
    editor.click(editor.step("R&D <only>"), button=3)
    editor.click("Note…", MENU_ITEM, editor.canvas)
    write("Small orders")
    editor.expect("Small orders", editor.step("R&D <only>"))
    expect_saved(editor, path, lambda steps: steps["filter"].get("note") == "Small orders")

    editor.click("Main Menu")
    editor.click("Export as SVG…", MENU_ITEM)
    editor.choose_file("Save Picture", riffle.folder / "picture")
    editor.wait((riffle.folder / "picture.svg").exists, "the SVG")
    picture = ElementTree.parse(riffle.folder / "picture.svg").getroot()
    assert {"orders.csv", "R&D <only>", "quantity < 3", moved["text"]} <= set(picture.itertext())
    editor.wait_active("flow")
    editor.press("ctrl+shift+x")
    editor.choose_file("Save Picture", riffle.folder / "picture.png")
    editor.wait((riffle.folder / "picture.png").exists, "the PNG")
    size = struct.unpack(">II", (riffle.folder / "picture.png").read_bytes()[16:24])
    assert size == (2 * int(picture.get("width")), 2 * int(picture.get("height")))


def test_each_step_type_has_an_icon_of_its_own_and_a_summary(start, riffle):
    types = re.findall(r"^### ([a-z-]+)$", riffle.command("reference", "steps").stdout, re.MULTILINE)
    icons = {(ROOT / f"resources/steps/{name}.svg").read_text() for name in types}
    assert len(icons) == len(types) > 30
    resources = (ROOT / "resources/riffle.gresource.xml").read_text()
    assert all(f"riffle-{name}-symbolic.svg" in resources for name in types)

    editor = start(riffle.write("all.riffle", json.dumps(
        {"riffle": 1, "steps": [{"id": name, "type": name} for name in types[:40]]})))
    editor.step("Read CSV")
    cards = [card for card in editor.canvas if card.description]
    assert len(cards) == len(types[:40])
    assert all("\n" not in card.description and card.description != card.name for card in cards)
