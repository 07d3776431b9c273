"""The real editor with a stopwatch (timed-editor.c), on an X server of its own.

    with Desktop(), TimedEditor(build) as editor:
        print(editor.open("sales.riffle", "totals").seconds)
        print(editor.during(lambda: editor.press("Page_Down")).stall)

As a program, it prints the seconds from opening a file until a step's rows are painted.
"""
import argparse
import json
import os
import select
import statistics
import sys
import tempfile
import time
from dataclasses import dataclass
from pathlib import Path
from typing import Callable

HERE = Path(__file__).resolve().parent
sys.path.append(str(HERE.parent / "window"))
from desktop import PATIENCE, Desktop  # noqa: E402
from driver import Editor  # noqa: E402

__all__ = ["Desktop", "Readings", "TimedEditor", "time_opening"]

QUIET_SECONDS = 0.15


@dataclass(frozen=True)
class Readings:
    """In seconds. The processor's time leaves out waiting, for a core or for the X server."""
    seconds: float
    busy: float  # all the time that the main loop worked
    busy_processor: float
    stall: float  # the longest stretch of that
    stall_processor: float
    frames: int
    rows: int  # of the table in the grid
    columns: int


class TimedEditor(Editor):  # type: ignore[misc]
    """Starts empty, in a new workspace. Looking for widgets takes the main loop's time, so do that first."""

    def __init__(self, build: Path) -> None:
        self.home = tempfile.TemporaryDirectory(prefix="riffle-", ignore_cleanup_errors=True)
        os.environ["RIFFLE_WORKSPACE"] = f"{self.home.name}/workspace"
        for kind in ("DATA", "STATE", "CACHE"):
            os.environ[f"XDG_{kind}_HOME"] = f"{self.home.name}/{kind.lower()}"
        super().__init__(build / "tests/bench/timed-editor", pipes=True)
        self.settle()

    def __enter__(self) -> "TimedEditor":
        return self

    def __exit__(self, *exception: object) -> None:
        self.stop()
        self.home.cleanup()

    def ask(self, *words: object) -> Readings:
        print(*words, sep="\t", file=self.process.stdin, flush=True)
        answered = select.select([self.process.stdout], [], [], PATIENCE)[0]
        line = self.process.stdout.readline() if answered else ""
        answer = json.loads(line) if line else {"error": f"no answer\n{self.messages()}"}
        if "error" in answer:
            raise RuntimeError(f"{' '.join(map(str, words))}: {answer['error']}")
        return Readings(**answer)

    def settle(self) -> None:
        """Waits until the main loop has next to nothing to do."""
        while self.during(lambda: time.sleep(QUIET_SECONDS)).busy_processor > QUIET_SECONDS / 20:
            pass

    def open(self, path: Path | str, step: str | None = None) -> Readings:
        """Until the rows of `step`, or else of the first step, are painted."""
        return self.ask("open", Path(path).resolve(), *([step] if step else []))

    def select(self, step: str) -> Readings:
        return self.ask("select", step)

    def scroll(self, across: float, down: float) -> Readings:
        return self.ask("scroll", across, down)

    def during(self, work: Callable[[], object]) -> Readings:
        """Until the first frame after `work`, which may click, drag and type."""
        self.ask("begin")
        work()
        return self.ask("end")


def time_opening(build: Path, path: Path | str, step: str | None = None) -> Readings:
    """In a new editor, which has nothing in its caches."""
    with TimedEditor(build) as editor:
        return editor.open(path, step)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("file", help="a flow or a data file")
    parser.add_argument("step", nargs="?", help="STEP or STEP.PORT (default: the first)")
    parser.add_argument("--runs", type=int, default=5, help="timings to take the median of (default: 5)")
    parser.add_argument("--build", type=Path, default=HERE.parents[1] / "build", help="the build folder")
    options = parser.parse_args()
    with Desktop():
        timings = [time_opening(options.build, options.file, options.step) for _ in range(options.runs)]
    print(f"{statistics.median(each.seconds for each in timings):.3f}")


if __name__ == "__main__":
    main()
