"""Times one flow over many files: locally, and on Spark both ways that it can get them. See docs/spark.md."""
import argparse
import json
import subprocess
import sys
import tempfile
import time
from pathlib import Path

HERE = Path(__file__).resolve().parent
# Orders and files. The first case shows what any job costs.
CASES = {"full": [(1_000, 1), (1_000_000, 200)], "small": [(200_000, 20)]}
FLOW = {"riffle": 1, "parameters": {"at": ""}, "steps": [
    {"id": "orders", "type": "read-csv", "path": "${at}parts/*.csv"},
    {"id": "large", "type": "filter", "from": "orders", "where": "quantity > 2"},
    {"id": "totals", "type": "group", "from": "large", "by": ["country", "status"], "columns": [
        {"name": "orders", "expr": "count(*)"},
        {"name": "revenue", "expr": "round(sum(quantity * price), 2)"}]},
    {"id": "out", "type": "write-csv", "from": "totals", "path": "out.csv"}]}


def make_parts(build: Path, folder: Path, n_orders: int, n_files: int) -> int:
    """Returns their size in bytes."""
    subprocess.run([build / "tests/bench/generate", folder, str(n_orders // n_files)], check=True)
    orders = (folder / "orders.csv").read_bytes()
    (folder / "parts").mkdir()
    for number in range(n_files):
        (folder / f"parts/{number:04}.csv").write_bytes(orders)
    return len(orders) * n_files


def time_run(build: Path, folder: Path, *options: str) -> tuple[float, bytes]:
    start = time.perf_counter()
    finished = subprocess.run([build / "app/riffle", "run", "flow.riffle", "--workspace", "workspace",
                               *options],
                              cwd=folder, capture_output=True, text=True)
    if finished.returncode:
        sys.exit(finished.stderr)
    return time.perf_counter() - start, (folder / "out.csv").read_bytes()


def measure(build: Path, folder: Path, n_orders: int, n_files: int) -> str:
    size = make_parts(build, folder, n_orders, n_files)
    (folder / "flow.riffle").write_text(json.dumps(FLOW))
    runs = [time_run(build, folder), time_run(build, folder, "--backend", "spark"),
            time_run(build, folder, "--backend", "spark", "--set", f"at=file://{folder}/")]
    if len({output for _seconds, output in runs}) != 1:
        sys.exit("The outputs differ")
    times = " | ".join(f"{seconds:.2f}" if seconds < 10 else f"{seconds:.0f}" for seconds, _output in runs)
    return f"| {n_orders:,} | {n_files} | {size / 1e6:.1f} | {times} |"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--size", choices=CASES, default="full", help="105 MB (the default) or 21 MB")
    parser.add_argument("--build", type=Path, default=HERE.parents[1] / "build", help="the build folder")
    parser.add_argument("--folder", type=Path, help="where the data goes (default: the build folder)")
    options = parser.parse_args()
    print("| Rows | Files | MB | Local (s) | Spark, plain path (s) | Spark, address (s) |")
    print("| ---: | ---: | ---: | ---: | ---: | ---: |", flush=True)
    for n_orders, n_files in CASES[options.size]:
        with tempfile.TemporaryDirectory(dir=(options.folder or options.build).resolve()) as folder:
            print(measure(options.build.resolve(), Path(folder), n_orders, n_files), flush=True)


if __name__ == "__main__":
    main()
