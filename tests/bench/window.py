"""Times the editor through its real window, and prints a Markdown table. See docs/performance.md."""
import argparse
import os
import shutil
import statistics
import subprocess
import sys
import time
from dataclasses import dataclass
from pathlib import Path
from typing import Callable

from canvas_timings import make_branches, make_heavy_flow, time_dragging, time_run
from timed_editor import HERE, Desktop, TimedEditor, time_opening

SAMPLE_ORDERS = 96_000  # 10 MB
COPIES = {"full": 500, "small": 10}
WIDE = 2_500
PAGES = 40


@dataclass(frozen=True)
class Result:
    """Seconds for a large case, against those of a small one or against a budget."""
    title: str
    seconds: float
    baseline: float
    allowed: float = 1  # times the baseline


def compare(options: argparse.Namespace, timer: Callable[[Path], list[float]], large: Path,
            small: Path) -> list[tuple[float, float]]:
    """The medians of each of the timer's figures. The files take turns, so that noise falls on both."""
    rounds = [list(zip(timer(large), timer(small))) for _ in range(options.runs)]
    return [(statistics.median(pair[0] for pair in pairs), statistics.median(pair[1] for pair in pairs))
            for pairs in zip(*rounds)]


def make_orders(options: argparse.Namespace) -> Path:
    if not Path("orders.csv").exists():
        subprocess.run([options.build / "tests/bench/generate", ".", str(SAMPLE_ORDERS)], check=True)
    return Path("orders.csv")


def measure_first_rows(options: argparse.Namespace) -> list[Result]:
    small, large = make_orders(options), Path("many-orders.csv")
    header, rows = small.read_bytes().split(b"\n", 1)
    try:
        with large.open("wb") as file:
            file.writelines([header + b"\n"] + [rows] * COPIES[options.size])
            file.flush()
            os.fsync(file.fileno())
        title = f"First rows of {large.stat().st_size / 1e9:.1f} GB, against 10 MB"
        [medians] = compare(options, lambda path: [time_opening(options.build, path).seconds], large, small)
    finally:
        large.unlink()
    return [Result(title, *medians, 1.2)]


def make_wide(orders: Path) -> Path:
    """As many bytes as the orders, and their cells, laid side by side. Their notes hold commas."""
    cells = [cell for line in orders.read_text().splitlines()[1:] if line[:8].isdigit()
             for cell in line.split(",")[:10]]
    names = orders.read_text().split(",")[:10]
    rows = [[f"{names[column % 10]}_{column // 10}" for column in range(WIDE)]]
    rows += [cells[start:start + WIDE] for start in range(0, len(cells) - WIDE, WIDE)]
    lines = [",".join(row) + "\n" for row in rows]
    wide = Path("wide.csv")
    wide.write_text("".join(lines))
    with wide.open("a") as file:
        while file.tell() < orders.stat().st_size:
            file.write(lines[1 + file.tell() % (len(lines) - 1)])
    return wide


def measure_wide(options: argparse.Namespace) -> list[Result]:
    def show_and_scroll(path: Path) -> list[float]:
        with TimedEditor(options.build) as editor:
            shown = editor.open(path).seconds
            editor.settle()
            pages = [editor.scroll(1, 1) for _ in range(PAGES)]
            tab = editor.point(editor.find("Profile", "page tab", editor.results))

            def show_profile() -> None:
                editor.click(tab)
                time.sleep(1)
            return [shown, statistics.mean(page.seconds for page in pages),
                    statistics.mean(page.busy for page in pages), editor.during(show_profile).stall]

    narrow = make_orders(options)
    shown, scrolled, worked, profile = compare(options, show_and_scroll, make_wide(narrow), narrow)
    return [Result(f"Show {WIDE:,} columns, against 12", *shown, 2),
            Result("Scroll them a page across and down", *scrolled, 2),
            Result("The main loop's work in that", *worked, 2),
            Result("Longest stall on opening their Profile tab", profile[0], 0.05)]


def measure_dragging(options: argparse.Namespace) -> list[Result]:
    orders = make_orders(options)
    titles = ["Drag a step among 500, against 10: the main loop's work for a frame", "Drop it",
              "Drag the view: a frame", "Drag a step with the whole flow in view: a frame"]
    timings = compare(options, lambda flow: time_dragging(options.build, flow), make_branches(500, orders),
                      make_branches(10, orders))
    return [Result(title, *timing, 2) for title, timing in zip(titles, timings)]


def measure_stalls(options: argparse.Namespace) -> list[Result]:
    def stall(title: str, flow: Path, output: str) -> Result:
        stalls = [time_run(options.build, flow, Path(output)).stall for _ in range(options.runs)]
        shutil.rmtree(Path(output).parent)
        return Result(title, statistics.median(stalls), 0.05)

    orders, large = make_orders(options), Path("run-orders.csv")
    header, rows = orders.read_bytes().split(b"\n", 1)
    try:
        large.write_bytes(header + b"\n" + rows * max(COPIES[options.size] // 10, 5))
        title = f"Longest stall in a run that joins, sorts and groups {large.stat().st_size / 1e6:.0f} MB"
        return [stall(title, make_heavy_flow(large), "heavy/totals.csv"),
                stall("Longest stall in a run of 500 steps", make_branches(500, orders), "branches/499.csv")]
    finally:
        large.unlink()


MEASUREMENTS: dict[str, Callable[[argparse.Namespace], list[Result]]] = {
    "first-rows": measure_first_rows,
    "wide": measure_wide,
    "dragging": measure_dragging,
    "stalls": measure_stalls,
}


def report(results: list[Result], options: argparse.Namespace) -> None:
    print(f"{len(os.sched_getaffinity(0))} cores, drawn without a GPU. "
          f"Milliseconds, median of {options.runs}.\n")
    print("| Work | Time | Against | Ratio | Allowed |\n| --- | ---: | ---: | ---: | ---: |")
    for result in results:
        ratio = result.seconds / result.baseline
        print(f"| {result.title} | {result.seconds * 1000:.1f} | {result.baseline * 1000:.1f} | {ratio:.2f}× "
              f"| {result.allowed:g}×{'' if ratio <= result.allowed else ' (missed)'} |")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("names", nargs="*", metavar="NAME", help=f"{', '.join(MEASUREMENTS)} (default: all)")
    parser.add_argument("--size", choices=COPIES, default="full", help="5 GB (the default) or 100 MB")
    parser.add_argument("--runs", type=int, default=5, help="timings to take the median of (default: 5)")
    parser.add_argument("--build", type=Path, default=HERE.parents[1] / "build", help="the build folder")
    parser.add_argument("--folder", type=Path, help="where the data goes (default: BUILD/bench)")
    options = parser.parse_args()
    options.build = options.build.resolve()
    for name in set(options.names) - set(MEASUREMENTS):
        parser.error(f"there is no measurement {name}")
    folder = (options.folder or options.build / "bench") / "window"
    folder.mkdir(parents=True, exist_ok=True)
    os.chdir(folder)
    results = []
    with Desktop():
        for name in options.names or MEASUREMENTS:
            print(name, file=sys.stderr)
            results += MEASUREMENTS[name](options)
    report(results, options)


if __name__ == "__main__":
    main()
