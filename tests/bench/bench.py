"""Times Riffle beside DuckDB and Polars, and prints a Markdown table. See docs/performance.md."""
import argparse
import json
import os
import shutil
import statistics
import subprocess
import sys
import time
from functools import partial
from pathlib import Path
from typing import Callable

import agreement
import inputs
import peers
import workloads
from workload import Way, Workload

HERE = Path(__file__).resolve().parent
OUTPUTS = Path("out")
ORDERS = {"full": 5_000_000, "medium": 1_000_000, "tenth": 500_000, "small": 10_000}
# A way that takes so many times as long as another in the first round is not timed again.
OUT_OF_THE_RUNNING = 1.3


def say(message: str) -> None:
    print(message, file=sys.stderr)


def sync(path: Path) -> None:
    descriptor = os.open(path, os.O_RDONLY)
    os.fsync(descriptor)
    os.close(descriptor)


def prepare(output: Path) -> None:
    """Keeps the cost of removing an earlier result out of the next timing."""
    output.unlink(missing_ok=True)
    sync(OUTPUTS)


def time_in_process(way: Way, output: Path = OUTPUTS / "other.csv") -> float:
    prepare(output)
    start = time.perf_counter()
    way(output)
    sync(output)
    sync(OUTPUTS)
    return time.perf_counter() - start


def enter_data_folder(options: argparse.Namespace, size: str | None = None) -> inputs.Size:
    found = inputs.Size(options.build, ORDERS[size or options.size])
    folder = (options.folder or options.build / "bench") / str(found.orders)
    (folder / OUTPUTS).mkdir(parents=True, exist_ok=True)
    os.chdir(folder)
    os.environ.setdefault("RIFFLE_WORKSPACE", "workspace")
    inputs.need(found, "orders.csv")
    for name, steps in workloads.SUBFLOWS.items():
        Path(name).write_text(json.dumps({"riffle": 1, "steps": steps}))
    return found


class Riffle:
    """The command for one workload, and what its runs have used. It syncs its own output."""

    def __init__(self, name: str, size: inputs.Size) -> None:
        workload = workloads.WORKLOADS[name]
        files = [file for path in workload.inputs for file in Path().glob(inputs.need(size, path))]
        self.input_bytes = sum(file.stat().st_size for file in files)
        self.flow = Path(f"{name}.riffle")
        self.output = OUTPUTS / f"riffle{workload.output}"
        self.flow.write_text(json.dumps(workload.flow(self.output)))
        # Through GNU time, since a child of this process would count the peers' memory as its own peak.
        self.command: list[str | Path] = ["time", "--format=%M", size.build / "app/riffle", "run", self.flow]
        if workload.spills:
            self.command += ["--memory", f"{peers.MEMORY_MIB}M"]
        self.peak_bytes = 0

    def time(self, *arguments: str) -> float:
        prepare(self.output)
        start = time.perf_counter()
        finished = subprocess.run([*self.command, *arguments], capture_output=True, text=True)
        seconds = time.perf_counter() - start
        if finished.returncode:
            sys.exit(finished.stderr)
        self.peak_bytes = max(self.peak_bytes, int(finished.stderr.split()[-1]) * 1024)
        return seconds


def choose_ways(name: str, options: argparse.Namespace) -> list[tuple[str, str]]:
    """Each peer must agree with Riffle, on a tenth of the full size at most. DuckDB's faster way there is
    timed, and all the ways of the others, since which of Polars's wins depends on the size."""
    workload = workloads.WORKLOADS[name]
    riffle = Riffle(name, enter_data_folder(options, "small" if options.size == "small" else "tenth"))
    riffle.time()
    output = riffle.output.with_stem("other")
    chosen = []
    for peer, ways in peers.ways(workload).items():
        trials = {way: time_in_process(work, output) for way, work in ways.items()}
        if not agreement.agree(workload, riffle.output, output):
            sys.exit(f"{peer} and Riffle disagree: see {OUTPUTS.resolve()}")
        timed = [min(trials, key=trials.__getitem__)] if peer == "DuckDB" else list(ways)
        chosen += [(peer, way) for way in timed]
    return chosen


def measure(name: str, workload: Workload, options: argparse.Namespace) -> tuple[list[str], float]:
    """One row of the table, and its ratio."""
    say(workload.title)
    ways = {f"{peer} {way}": (peer, way) for peer, way in choose_ways(name, options)}
    riffle = Riffle(name, enter_data_folder(options))
    riffle.time()
    output = riffle.output.with_stem("other")
    timers: dict[str, Callable[[], float]] = {
        "Riffle": riffle.time,
        "copy": partial(time_in_process, partial(shutil.copyfile, riffle.output), output)}
    for who, (peer, way) in ways.items():
        timers[who] = partial(time_in_process, peers.ways(workload)[peer][way], output)
    times = {who: [timer()] for who, timer in timers.items()}
    fastest = min(times[who][0] for who in ways)
    for _ in range(options.runs - 1):
        for who, timer in timers.items():
            if who not in ways or times[who][0] < fastest * OUT_OF_THE_RUNNING:
                times[who].append(timer())
    for who, seconds in times.items():
        say(f"  {who}: " + " ".join(f"{one:.3f}" for one in seconds))

    median = {who: statistics.median(seconds) for who, seconds in times.items()}
    chosen = {peer for peer, _ in ways.values()}
    median |= {peer: min(median[who] for who in ways if ways[who][0] == peer) for peer in chosen}
    ratio = min(median[peer] for peer in chosen) / median["Riffle"]
    others = [f"{median[peer]:.3f} ({peer})" for peer in chosen if peer not in ("DuckDB", "Polars")]
    return [f"{workload.title} (`{name}`)", f"{riffle.input_bytes / 1e6:.0f}", f"{median['Riffle']:.3f}",
            f"{median['DuckDB']:.3f}" if "DuckDB" in chosen else "–",
            f"{median['Polars']:.3f}" if "Polars" in chosen else "".join(others) or "–",
            f"{ratio:.1f}×", f"{riffle.peak_bytes / 1e6:.0f}", f"{median['copy']:.3f}"], ratio


def add_common_options(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--size", choices=ORDERS, default="full", help="500 MB (the default), 100, 50 or 1")
    parser.add_argument("--runs", type=int, default=3, help="timings to take the median of (default: 3)")
    parser.add_argument("--build", type=lambda path: Path(path).resolve(), default=HERE.parents[1] / "build",
                        help="the build folder")
    parser.add_argument("--folder", type=lambda path: Path(path).resolve(),
                        help="where the data goes (default: BUILD/bench)")


def parse_options(description: str | None) -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=description)
    parser.add_argument("workloads", nargs="*", metavar="WORKLOAD",
                        help=f"{', '.join(workloads.FAMILIES | workloads.WORKLOADS)} (default: all)")
    add_common_options(parser)
    return parser.parse_args()


def print_row(cells: list[str]) -> None:
    print(f"| {' | '.join(cells)} |", flush=True)


def print_header(names: list[str]) -> None:
    print_row(names)
    print_row(["---"] + ["---:"] * (len(names) - 1))


def main() -> None:
    options = parse_options(__doc__)
    print(f"{len(os.sched_getaffinity(0))} cores; {peers.versions()}. Seconds, median of {options.runs}.\n")
    print_header(["Workload", "Input MB", "Riffle", "DuckDB", "Polars", "Against the faster", "Peak MB",
                  "Synced copy"])
    ratios = []
    for name, workload in workloads.chosen(options.workloads).items():
        row, ratio = measure(name, workload, options)
        print_row(row)
        ratios.append(ratio)
    print(f"\nThe geometric mean is {statistics.geometric_mean(ratios):.1f}×.")
    shutil.rmtree(OUTPUTS)


if __name__ == "__main__":
    main()
