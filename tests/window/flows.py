"""Data and checks that the window tests share."""

import json

from driver import GROUP

ORDERS = ["id,customer,status,quantity,price", "1,ann,paid,2,1.50", "2,bob,open,1,4.00", "3,ann,paid,3,2.00",
          "4,cy,paid,1,0.25", "5,dee,open,7,1.00"]
CUSTOMERS = ["Customer,city", "ann,Oslo", "bob,Rome", "eve,Lima"]


def expect_saved(editor, path, check):
    """Saves until the file's steps, by id, pass `check`, and returns the flow. A save lands in the
    background, so `check` must be something that the file did not pass before."""
    def has_landed():
        editor.press("ctrl+s")
        try:
            return check({step["id"]: step for step in saved(path, "steps")})
        except KeyError:
            return False
    editor.wait(has_landed, "the saved flow to be as expected")
    return json.loads(path.read_text())


def saved(path, key):
    return json.loads(path.read_text()).get(key)


def select(editor, title):
    editor.click(title, GROUP, editor.canvas)
    editor.wait(lambda: editor.step(title).getState().contains(editor.atspi.STATE_FOCUSABLE),
                f"{title!r} to be selected")
