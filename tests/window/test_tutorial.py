"""Follows docs/tutorial.md. With RIFFLE_PICTURES=docs it also renews the manual's pictures."""

import os
import re
import shutil
import subprocess
import time

import pytest

from driver import BUTTON, ENTRY, LABEL, xdotool
from flows import select
from harness import ROOT

PICTURES = os.environ.get("RIFFLE_PICTURES")


@pytest.fixture(autouse=True)
def default_workspace(start, monkeypatch):
    monkeypatch.delenv("RIFFLE_WORKSPACE")


def photograph(editor, name, pointing=False):
    if not PICTURES:
        return
    x, y, width, height, _ = next(place for place in editor.windows() if not place[4])
    if not pointing:
        xdotool("mousemove", 0, 0)
    # For the check of the full data, which starts after a pause.
    time.sleep(4)
    inside = f"{width - 10}x{height - 10}+{x + 5}+{y + 5}"
    subprocess.run(["import", "-silent", "-window", "root", "-crop", inside, "+repage", "-strip",
                    "-quality", "95", ROOT / PICTURES / f"{name}.png"], check=True)


def test_the_tutorial(start, riffle):
    for name in ("orders.csv", "products.csv"):
        shutil.copy(ROOT / "data" / name, riffle.folder)
    editor = start()
    editor.resize(1280, 760)
    editor.click("Open a File…", BUTTON)
    editor.choose_file("Open", riffle.folder / "orders.csv")
    editor.expect("1,200 rows")
    editor.press("ctrl+s")
    editor.choose_file("Save Flow", riffle.folder / "revenue")
    editor.wait_active("revenue")

    editor.press("alt+1", "End")
    editor.click(editor.find("status, row 1: paid", "table cell", editor.results))
    keep = editor.find("Keep These Rows", BUTTON)
    editor.hover(keep)
    editor.expect("176 rows removed", editor.find("Offers"))
    photograph(editor, "tutorial-filter", pointing=True)
    editor.click(keep)
    editor.expect("1,024 rows · 7 columns")
    editor.find("status, row 1: paid", "table cell", editor.results)

    editor.click("Add Step", BUTTON)
    steps = editor.find("RfPicker")
    editor.find("Sub-flows", LABEL, steps)
    assert len(list(editor.search("Read and Write", LABEL, steps))) == 1
    editor.choose_step("Read CSV")
    editor.choose_file("Read File", riffle.folder / "products.csv")
    editor.expect("18 rows")
    select(editor, "Filter")
    editor.add_next("Join")
    editor.pick("Right", "products.csv")
    editor.click("product_id = product_id", BUTTON, editor.form)
    editor.expect("1,024 rows · 10 columns")
    editor.click("Arrange", BUTTON, editor.canvas)
    photograph(editor, "tutorial-join")

    editor.add_next("Formula")
    editor.fill("Name", "revenue")
    editor.fill("Formula", "quantity * price")
    editor.expect("1,024 rows · 11 columns")

    editor.add_next("Group and Total")
    editor.pick("Group by", "category", several=True)
    editor.pick("Total", "Sum")
    editor.pick("Column", "revenue")
    editor.expect("4 rows · 2 columns")
    editor.press("ctrl+9")
    photograph(editor, "tutorial-totals")

    editor.add_next("Write CSV")
    editor.wait(lambda: editor.text(editor.find("File", ENTRY, editor.form)) == "orders-result.csv", "a name")
    editor.press("ctrl+s")
    editor.click("Run", BUTTON)
    editor.expect("Wrote 4 rows to orders-result.csv")
    editor.press("ctrl+9")
    photograph(editor, "tutorial-run")

    page = (ROOT / "docs/tutorial.md").read_text()
    printed = re.search(r"\$ cat orders-result.csv\n(.*?)```", page, re.DOTALL)[1]
    assert riffle.text("orders-result.csv") == printed
    (riffle.folder / "orders-result.csv").unlink()
    riffle.command("run", "revenue.riffle")
    assert riffle.text("orders-result.csv") == printed


@pytest.mark.skipif(not PICTURES, reason="it only takes the README's picture")
def test_the_example_for_the_readme(start):
    editor = start(ROOT / "data/sales.riffle")
    editor.expect("1,200 rows")
    select(editor, "Revenue")
    editor.expect("1,024 rows · 13 columns")
    photograph(editor, "editor")
