"""Dragging on the canvas, and the window's stalls during a run. window.py reports them."""
import json
import time
from pathlib import Path
from typing import Any

from timed_editor import Readings, TimedEditor

MOVES = 60
MOVE_SECONDS = 1 / 60
DRAGGED = "Step 1"


def write_flow(path: Path, steps: list[dict[str, Any]]) -> Path:
    path.write_text(json.dumps({"riffle": 1, "steps": steps}))
    return path


def make_branches(count: int, orders: Path) -> Path:
    """A flow of `count` steps: one source, and branches of up to 25 steps that each end in an output."""
    steps: list[dict[str, Any]] = [{"id": "0", "type": "read-csv", "path": orders.name}]
    length = min(count // 2, 25)
    for number in range(1, count):
        place = (number - 1) % length
        step: dict[str, Any] = {"id": str(number), "label": f"Step {number}",
                                "from": str(number - 1 if place else 0)}
        if place == length - 1 or number == count - 1:
            step |= {"type": "write-csv", "path": f"branches/{number}.csv"}
        elif place % 2:
            step |= {"type": "formula", "columns": [{"name": "total", "expr": f"price * {number}"}]}
        else:
            step |= {"type": "filter", "where": f"quantity = 1 and price < 20 and order_id > {number}"}
        steps.append(step)
    return write_flow(Path(f"{count}-steps.riffle"), steps)


def make_heavy_flow(orders: Path) -> Path:
    return write_flow(Path("heavy.riffle"), [
        {"id": "orders", "type": "read-csv", "path": orders.name},
        {"id": "customers", "type": "read-csv", "path": "customers.csv"},
        {"id": "priced", "type": "formula", "from": "orders",
         "columns": [{"name": "total", "expr": "price * quantity"}]},
        {"id": "joined", "type": "join", "from": ["priced", "customers"], "on": ["customer_id"]},
        {"id": "sorted", "type": "sort", "from": "joined", "by": ["total"]},
        {"id": "all", "type": "write-csv", "from": "sorted", "path": "heavy/sorted.csv"},
        {"id": "totals", "type": "group", "from": "joined", "by": ["customer_id"],
         "columns": [{"name": "total", "expr": "sum(total)"}]},
        {"id": "sums", "type": "write-csv", "from": "totals", "path": "heavy/totals.csv"},
    ])


def drag(editor: TimedEditor, start: tuple[int, int], button: int) -> tuple[Readings, Readings]:
    """The readings for the moves, and for pressing and letting go."""
    def move(numbers: range) -> None:
        for number in numbers:
            editor.screen.move((start[0] + 5 + 3 * number, start[1] + 5 + number))
            time.sleep(MOVE_SECONDS)

    editor.hover(start)
    editor.screen.press(button)
    editor.settle()
    moving = editor.during(lambda: move(range(MOVES)))
    if moving.frames < MOVES // 10:
        raise RuntimeError(f"the drag from {start} moved nothing")

    def let_go() -> None:
        editor.screen.release(button)
        time.sleep(10 * MOVE_SECONDS)
    return moving, editor.during(let_go)


def time_dragging(build: Path, flow: Path) -> list[float]:
    """The main loop's work for each frame of a step's drag, for its drop, and for each frame of a drag of the
    view; then the first again with the whole flow in view."""
    with TimedEditor(build) as editor:
        editor.open(flow, "1")
        editor.settle()
        step, dropping = drag(editor, editor.point(editor.step(DRAGGED)), 1)
        editor.settle()
        view, _ = drag(editor, editor.point(editor.canvas), 2)
        editor.press("ctrl+9")
        editor.wait_gone("Minimap")
        editor.settle()
        x, y = editor.point(editor.step(DRAGGED))
        # The point is where it would be on a step of the real size.
        fitted, _ = drag(editor, (x - 15, y - 9), 1)
        return [step.busy / step.frames, dropping.busy, view.busy / view.frames, fitted.busy / fitted.frames]


def time_run(build: Path, flow: Path, output: Path) -> Readings:
    """From the key that starts the run until a second after its last output is there."""
    def run() -> None:
        editor.press("ctrl+r")
        editor.wait(output.exists, "the run to end")
        time.sleep(1)

    output.unlink(missing_ok=True)
    with TimedEditor(build) as editor:
        editor.open(flow)
        editor.settle()
        return editor.during(run)
