"""Times an incremental run after a 1% append, beside hashing its source and copying its output."""
import argparse
import json
import os
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

HERE = Path(__file__).resolve().parent
ORDERS = {"full": 5_000_000, "small": 150_000}
TARGET = 1.3
FLOW = {"riffle": 1, "steps": [
    {"id": "in", "type": "read-csv", "path": "orders.csv", "incremental": True},
    {"id": "out", "type": "write-csv", "from": "in", "path": "out.csv"}]}


def timed(command: list[str | Path], folder: Path) -> tuple[float, bytes]:
    start = time.perf_counter()
    printed = subprocess.run(command, cwd=folder, check=True, capture_output=True).stdout
    return time.perf_counter() - start, printed


def time_copy(folder: Path) -> float:
    """As an output is replaced: synced, and renamed over the file before."""
    start = time.perf_counter()
    shutil.copyfile(folder / "out.csv", folder / "copy.new")
    with open(folder / "copy.new", "rb") as copy:
        os.fsync(copy.fileno())
    os.replace(folder / "copy.new", folder / "copy.csv")
    return time.perf_counter() - start


def measure(build: Path, folder: Path, n_orders: int, runs: int) -> list[float]:
    """The median seconds of the run, the hash and the copy."""
    generate = build / "tests/bench/generate"
    subprocess.run([generate, folder, str(n_orders // 100)], check=True)
    added = (folder / "orders.csv").read_bytes().split(b"\n", 1)[1]
    subprocess.run([generate, folder, str(n_orders)], check=True)
    (folder / "flow.riffle").write_text(json.dumps(FLOW))
    run: list[str | Path] = [build / "app/riffle", "run", "flow.riffle", "--json", "--workspace", "workspace"]
    timed(run, folder)
    time_copy(folder)

    rounds = []
    for _ in range(runs):
        with open(folder / "orders.csv", "ab") as source:
            source.write(added)
            source.flush()
            os.fsync(source.fileno())
        hashing, _printed = timed(["xxh128sum", "orders.csv"], folder)
        seconds, record = timed(run, folder)
        step = json.loads(record)["steps"][0]
        if step["rows_out"] != n_orders // 100:
            sys.exit(f"The run did not read just the added rows: {step}")
        rounds.append((seconds, hashing, time_copy(folder)))
    return [statistics.median(times) for times in zip(*rounds)]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--size", choices=ORDERS, default="full", help="524 MB (the default) or 16 MB")
    parser.add_argument("--runs", type=int, default=5, help="timings to take the median of (default: 5)")
    parser.add_argument("--build", type=Path, default=HERE.parents[1] / "build", help="the build folder")
    parser.add_argument("--folder", type=Path, help="where the data goes (default: the build folder)")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory(dir=(options.folder or options.build).resolve()) as folder:
        build = options.build.resolve()
        run, hashing, copy = measure(build, Path(folder), ORDERS[options.size], options.runs)
    print(f"{ORDERS[options.size]:,} orders and 1% more. Seconds, median of {options.runs}.\n")
    print("| Incremental run | xxh128sum | Synced copy | Against their sum | Target |")
    print("| ---: | ---: | ---: | ---: | ---: |")
    print(f"| {run:.3f} | {hashing:.3f} | {copy:.3f} | {run / (hashing + copy):.2f}× | {TARGET}× at most |")


if __name__ == "__main__":
    main()
