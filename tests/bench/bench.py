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

import peers
from workloads import WORKLOADS, Workload

HERE = Path(__file__).resolve().parent
OUTPUTS = Path("out")
RIFFLE_OUTPUT = OUTPUTS / "riffle.csv"
OTHER_OUTPUT = OUTPUTS / "other.csv"
ORDERS = {"full": 5_000_000, "small": 10_000}
TRIALS = 2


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


def time_in_process(way: peers.Way) -> float:
    prepare(OTHER_OUTPUT)
    start = time.perf_counter()
    way(OTHER_OUTPUT)
    sync(OTHER_OUTPUT)
    sync(OUTPUTS)
    return time.perf_counter() - start


def copy_riffle_output(output: Path) -> None:
    shutil.copyfile(RIFFLE_OUTPUT, output)


class Riffle:
    """The command for one workload, and what its runs have used. It syncs its own output."""

    def __init__(self, workload: Workload, options: argparse.Namespace) -> None:
        # Through GNU time, since a child of this process would count the peers' memory as its own peak.
        self.command = ["time", "--format=%M", options.build / "app/riffle", "run", "--json",
                        f"{workload.flow}.riffle"]
        if workload.spills:
            self.command += ["--memory", f"{options.memory}M"]
        self.peak_bytes = 0
        self.spilled_bytes = 0

    def time(self) -> float:
        prepare(RIFFLE_OUTPUT)
        start = time.perf_counter()
        finished = subprocess.run(self.command, capture_output=True, text=True)
        seconds = time.perf_counter() - start
        if finished.returncode:
            sys.exit(finished.stderr)
        self.peak_bytes = max(self.peak_bytes, int(finished.stderr.split()[-1]) * 1024)
        steps = json.loads(finished.stdout)["steps"]
        self.spilled_bytes = sum(step.get("spilled_bytes", 0) for step in steps)
        return seconds


def choose_ways(workload: Workload, options: argparse.Namespace,
                all_ways: peers.Ways) -> dict[str, tuple[str, peers.Way]]:
    """Each peer's fastest way, whose result agrees with the one that Riffle has just written."""
    digest = partial(peers.digest, workload, ORDERS[options.size])
    expected = digest(RIFFLE_OUTPUT)
    chosen = {}
    for peer, ways in all_ways(workload, ORDERS[options.size], options.memory).items():
        trials = {}
        for name, way in ways.items():
            try:
                trials[name] = min(time_in_process(way) for _ in range(TRIALS))
            except peers.OutOfMemory:
                say(f"  {peer}, {name}: out of memory")
                continue
            say(f"  {peer}, {name}: {trials[name]:.3f} s")
            if digest(OTHER_OUTPUT) != expected:
                sys.exit(f"{peer} ({name}) and Riffle disagree: see {OUTPUTS.resolve()}")
        if trials:
            fastest = min(trials, key=trials.__getitem__)
            chosen[peer] = fastest, ways[fastest]
    return chosen


def measure(workload: Workload, options: argparse.Namespace, all_ways: peers.Ways = peers.ways) -> list[str]:
    """One row of the table."""
    say(workload.title)
    riffle = Riffle(workload, options)
    riffle.time()
    chosen = choose_ways(workload, options, all_ways)

    timers: dict[str, Callable[[], float]] = {"Riffle": riffle.time}
    timers["copy"] = partial(time_in_process, copy_riffle_output)
    timers |= {peer: partial(time_in_process, way) for peer, (_, way) in chosen.items()}
    rounds = [{name: timer() for name, timer in timers.items()} for _ in range(options.runs)]
    seconds = {name: statistics.median(times[name] for times in rounds) for name in timers}
    for name in timers:
        say(f"  {name}: " + " ".join(f"{times[name]:.3f}" for times in rounds))

    title = workload.title
    if workload.spills:
        title += f" ({options.memory} MiB; {riffle.spilled_bytes / 1e6:.0f} MB spilled)"
    return [
        title,
        f"{seconds['Riffle']:.3f}",
        *(f"{seconds[peer]:.3f} ({chosen[peer][0]})" if peer in chosen else "–"
          for peer in ("DuckDB", "Polars")),
        f"{min(seconds[peer] for peer in chosen) / seconds['Riffle']:.1f}×" if chosen else "–",
        f"{riffle.peak_bytes / 1e6:.0f} MB",
        f"{seconds['copy']:.3f}",
    ]


def enter_data_folder(options: argparse.Namespace) -> None:
    n_orders = ORDERS[options.size]
    folder = (options.folder or options.build / "bench") / str(n_orders)
    (folder / OUTPUTS).mkdir(parents=True, exist_ok=True)
    if not (folder / "orders.csv").exists():
        say(f"Generating {n_orders:,} orders in {folder}")
        subprocess.run([options.build / "tests/bench/generate", folder, str(n_orders)], check=True)
        sync(folder / "orders.csv")
    shutil.copytree(HERE / "flows", folder, dirs_exist_ok=True)
    os.chdir(folder)


def add_common_options(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--size", choices=ORDERS, default="full", help="524 MB (the default) or 1 MB")
    parser.add_argument("--runs", type=int, default=5, help="timings to take the median of (default: 5)")
    parser.add_argument("--build", type=Path, default=HERE.parents[1] / "build", help="the build folder")
    parser.add_argument("--folder", type=Path, help="where the data goes (default: BUILD/bench)")


def parse_options() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("workloads", nargs="*", metavar="WORKLOAD",
                        help=f"{', '.join(WORKLOADS)} (default: all)")
    add_common_options(parser)
    parser.add_argument("--memory", type=int, default=200, metavar="MIB",
                        help="the limit for sort-spilling (default: 200)")
    options = parser.parse_args()
    options.build = options.build.resolve()
    for name in options.workloads:
        if name not in WORKLOADS:
            parser.error(f"there is no workload {name}")
    return options


def report(rows: list[list[str]], options: argparse.Namespace) -> None:
    header = ["Workload", "Riffle", "DuckDB", "Polars", "Against the faster", "Riffle's peak", "Synced copy"]
    print(f"{ORDERS[options.size]:,} orders, {os.path.getsize('orders.csv') / 1e6:.0f} MB; "
          f"{len(os.sched_getaffinity(0))} cores; {peers.versions()}. Seconds, median of {options.runs}.\n")
    for row in [header, ["---"] + ["---:"] * (len(header) - 1), *rows]:
        print(f"| {' | '.join(row)} |")
    shutil.rmtree(OUTPUTS)


def main() -> None:
    options = parse_options()
    enter_data_folder(options)
    report([measure(WORKLOADS[name], options) for name in options.workloads or WORKLOADS], options)


if __name__ == "__main__":
    main()
