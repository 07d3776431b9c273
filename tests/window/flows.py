"""Data and checks that the window tests share."""

import json

from driver import GROUP

ORDERS = ["id,customer,status,quantity,price", "1,ann,paid,2,1.50", "2,bob,open,1,4.00", "3,ann,paid,3,2.00",
          "4,cy,paid,1,0.25", "5,dee,open,7,1.00"]
CUSTOMERS = ["Customer,city", "ann,Oslo", "bob,Rome", "eve,Lima"]


def expect_saved(editor, path, check):
    """Saves until the file's steps, by id, pass `check`, and returns the flow."""
    def saved():
        editor.press("ctrl+s")
        flow = json.loads(path.read_text())
        return flow if check({step["id"]: step for step in flow["steps"]}) else None
    return editor.wait(saved, "the saved flow to be as expected")


def select(editor, title):
    editor.click(title, GROUP, editor.canvas)
    editor.wait(lambda: editor.step(title).getState().contains(editor.atspi.STATE_FOCUSABLE),
                f"{title!r} to be selected")
