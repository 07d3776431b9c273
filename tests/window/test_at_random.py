"""The editor is worked at random, and killed at random. RIFFLE_EDITOR_SEEDS=FIRST:END takes other seeds."""

import json
import os
import random
import subprocess
import time
from pathlib import Path

import pytest

from flows import CUSTOMERS, ORDERS
from harness import PROGRAM, PROGRAM_FAULT, step, writer
from screen import current_screen

PROGRAMS = PROGRAM.parents[1] / "tests/window"
SEEDS = range(*map(int, os.environ.get("RIFFLE_EDITOR_SEEDS", "1:2").split(":")))


@pytest.mark.parametrize("seed", SEEDS)
def test_random_actions_raise_no_warning_and_leak_nothing(start, notifications, riffle, seed):
    # Enough rows for a run or a sample to be under way when the next action comes.
    sources = riffle.tables(customers=CUSTOMERS, orders=ORDERS[:1] + ORDERS[1:] * 4000)
    riffle.flow(step("input"), step("filter", where="quantity > 1"), step("output"), file="part.riffle")
    riffle.flow(*sources, step("subflow", path="part.riffle"),
                step("join", source=["subflow", "customers"], on=["customer"]), step("sort", by=["price"]),
                writer(), settings={"sample_size": "50K"})
    # Windows then open and close under the pointer.
    current_screen().move((700, 450))
    suppressions = Path(__file__).with_name("leaks.supp")
    ended = subprocess.run(
        [PROGRAMS / "random-actions", "flow.riffle"], cwd=riffle.folder, capture_output=True, text=True,
        timeout=900, env=os.environ | {
            "RIFFLE_SEED": str(seed), "RIFFLE_ACTIONS": "200", "G_DEBUG": "fatal-warnings",
            "G_SLICE": "always-malloc", "GTK_A11Y": "none",
            # Without frame pointers in the libraries, only this tells whose a leak is.
            "ASAN_OPTIONS": "fast_unwind_on_malloc=0:malloc_context_size=10",
            "LSAN_OPTIONS": f"suppressions={suppressions}:print_suppressions=0"})
    story = f"{ended.stdout[-300:]}\n{ended.stderr}"
    assert ended.returncode == 0 and not PROGRAM_FAULT.search(ended.stderr), story
    assert ended.stdout.endswith("all freed\n")
    assert not list(Path(os.environ["XDG_STATE_HOME"]).glob("riffle/drafts/*"))


def test_a_kill_during_a_save_leaves_the_old_or_the_new_flow(riffle):
    path = riffle.flow(step("table", csv="a\n" + "1\n" * 20_000), name="0",
                       notes=[{"text": "0", "x": 0, "y": 0}] * 20)
    dice = random.Random(1)
    for attempt in range(40):
        saver = subprocess.Popen([PROGRAMS / "keep-saving", path], env=riffle.environment, text=True,
                                 stdout=subprocess.PIPE)
        first = saver.stdout.readline()
        time.sleep(dice.uniform(0, 0.03))
        saver.kill()
        with saver:
            confirmed = int((first + saver.stdout.read()).split()[-1])
        flow = json.loads(path.read_text())
        assert int(flow["name"]) in (confirmed, confirmed + 1)
        assert {note["text"] for note in flow["notes"]} == {flow["name"]}
        # Only a kill between naming the whole new file and renaming it leaves that, until the next
        # time that the flow is opened or saved.
        left = set(riffle.folder.iterdir()) - {path}
        assert [int(json.loads(file.read_text())["name"]) for file in left] in ([], [confirmed + 1])
