"""Times the readers and writers of JSON and workbooks beside their peers. Each converts from or to CSV, and
its result is read back and counted. A workbook has a tenth of the orders, since all would not fit a sheet."""
import argparse
import csv
import json
import os
import shutil
import statistics
import subprocess
import time
from pathlib import Path

import duckdb
import polars as pl
import xlsxwriter
from python_calamine import CalamineWorkbook

import bench
import peers

STEPS = {".csv": "csv", ".json": "json", ".jsonl": "json", ".xlsx": "excel"}


def convert(options: argparse.Namespace, source: Path, output: Path) -> tuple[float, int]:
    """Riffle's seconds, and its peak memory in bytes."""
    steps = [{"id": "in", "type": f"read-{STEPS[source.suffix]}", "path": str(source)},
             {"id": "out", "type": f"write-{STEPS[output.suffix]}", "from": "in", "path": str(output)}]
    Path("convert.riffle").write_text(json.dumps({"riffle": 1, "steps": steps}))
    bench.prepare(output)
    start = time.perf_counter()
    finished = subprocess.run(["time", "--format=%M", options.build / "app/riffle", "run", "convert.riffle"],
                              capture_output=True, text=True, check=True)
    return time.perf_counter() - start, int(finished.stderr.split()[-1]) * 1024


def time_peer(way: peers.Way, output: Path) -> float:
    bench.prepare(output)
    start = time.perf_counter()
    way(output)
    bench.sync(output)
    return time.perf_counter() - start


def count_rows(path: Path) -> int:
    if path.suffix == ".xlsx":
        return int(CalamineWorkbook.from_path(path).get_sheet_by_index(0).height) - 1
    rows = pl.scan_csv(path, infer_schema=False) if path.suffix == ".csv" else pl.scan_ndjson(path)
    return int(rows.select(pl.len()).collect().item())


def with_duckdb(source: str) -> peers.Way:
    return lambda output: duckdb.connect().execute(f"copy (from '{source}') to '{output}'").close()


def read_with_calamine(output: Path) -> None:
    with open(output, "w", newline="", encoding="utf-8") as file:
        csv.writer(file).writerows(CalamineWorkbook.from_path("tenth.xlsx").get_sheet_by_index(0).iter_rows())


def write_with_xlsxwriter(output: Path) -> None:
    orders = pl.read_csv("tenth.csv", try_parse_dates=True)
    settings = {"constant_memory": True, "strings_to_urls": False, "default_date_format": "yyyy-mm-dd hh:mm"}
    with xlsxwriter.Workbook(output, settings) as workbook:
        sheet = workbook.add_worksheet()
        sheet.write_row(0, 0, orders.columns)
        for index, row in enumerate(orders.iter_rows(), 1):
            sheet.write_row(index, 0, row)


# The title, the source, the kind of output, and the peers.
CASES: list[tuple[str, str, str, dict[str, peers.Way]]] = [
    ("Read JSON Lines", "orders.jsonl", ".csv",
     {"DuckDB": with_duckdb("orders.jsonl"),
      "Polars": lambda to: pl.scan_ndjson("orders.jsonl").sink_csv(to)}),
    ("Read a JSON array", "orders.json", ".csv", {"DuckDB": with_duckdb("orders.json")}),
    ("Write JSON Lines", "orders.csv", ".jsonl",
     {"DuckDB": with_duckdb("orders.csv"), "Polars": lambda to: pl.scan_csv("orders.csv").sink_ndjson(to)}),
    ("Read a workbook", "tenth.xlsx", ".csv", {"calamine": read_with_calamine}),
    ("Write a workbook", "tenth.csv", ".xlsx", {"XlsxWriter": write_with_xlsxwriter}),
]


def measure(options: argparse.Namespace, title: str, source: str, suffix: str,
            ways: dict[str, peers.Way]) -> list[str]:
    output = bench.OUTPUTS / f"result{suffix}"
    runs = [convert(options, Path(source), output) for _ in range(options.runs)]
    own = statistics.median(seconds for seconds, _ in runs)
    n_rows = count_rows(output)
    others = {}
    for name, way in ways.items():
        others[name] = statistics.median(time_peer(way, output) for _ in range(options.runs))
        if count_rows(output) != n_rows:
            raise SystemExit(f"{title}: {name} and Riffle disagree")
    return [title, f"{n_rows:,}", f"{own:.3f}",
            ", ".join(f"{name} {seconds:.3f}" for name, seconds in others.items()),
            f"{min(others.values()) / own:.1f}×", f"{max(peak for _, peak in runs) / 1e6:.0f} MB"]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    bench.add_common_options(parser)
    options = parser.parse_args()
    options.build = options.build.resolve()
    bench.enter_data_folder(options)
    tenth = bench.ORDERS[options.size] // 10
    pl.read_csv("orders.csv", infer_schema=False, n_rows=tenth).write_csv("tenth.csv")
    for made in map(Path, ["orders.jsonl", "orders.json", "tenth.xlsx"]):
        if not made.exists():
            convert(options, made.with_suffix(".csv"), made)
    rows = [measure(options, *case) for case in CASES]
    print(f"{len(os.sched_getaffinity(0))} cores; {peers.versions()}. Seconds, median of {options.runs}.\n")
    header = ["Workload", "Rows", "Riffle", "Peers", "Against the fastest", "Riffle's peak"]
    for row in [header, ["---"] + ["---:"] * (len(header) - 1), *rows]:
        print(f"| {' | '.join(row)} |")
    shutil.rmtree(bench.OUTPUTS)


if __name__ == "__main__":
    main()
