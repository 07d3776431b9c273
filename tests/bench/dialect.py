"""Times the orders as a spreadsheet saves them in much of Europe: semicolons, decimal commas, every value
in quotes, and CRLF. The peers are told the dialect; Riffle detects it."""
import argparse
import csv
import os
import shutil
from functools import partial
from pathlib import Path

import polars as pl

import bench
import peers
from workloads import WORKLOADS, Workload

TIMED = ["filter", "group", "formulas"]
DUCKDB_READ = "read_csv('orders.csv', delim = ';', decimal_separator = ',', quote = '\"', header = true)"


def respell(clean: Path, respelled: Path) -> None:
    unfinished = respelled.with_suffix(".part")
    with open(clean, newline="", encoding="utf-8") as source, \
            open(unfinished, "w", newline="", encoding="utf-8") as target:
        rows = csv.reader(source)
        writer = csv.writer(target, delimiter=";", quoting=csv.QUOTE_ALL)
        names = next(rows)
        decimals = [index for index, name in enumerate(names) if name in peers.DECIMAL_PLACES]
        writer.writerow(names)
        for row in rows:
            for index in decimals:
                row[index] = row[index].replace(".", ",")
            writer.writerow(row)
    bench.sync(unfinished)
    unfinished.rename(respelled)


def scan(path: str) -> pl.LazyFrame:
    return pl.scan_csv(path, separator=";", decimal_comma=True, null_values="")


def read(path: str) -> pl.LazyFrame:
    return pl.read_csv(path, separator=";", decimal_comma=True, null_values="").lazy()


def ways(workload: Workload, n_orders: int, memory_mib: int) -> dict[str, dict[str, peers.Way]]:
    query = peers.SQL[workload.flow].replace("'orders.csv'", DUCKDB_READ)
    plan = partial(peers.polars_query, workload.flow, share=0)
    return {"DuckDB": peers.duckdb_ways(query, {}), "Polars": peers.polars_ways(plan, scan, read)}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    bench.add_common_options(parser)
    options = parser.parse_args()
    options.build = options.build.resolve()
    options.memory = 0
    bench.enter_data_folder(options)
    folder = Path("european")
    (folder / bench.OUTPUTS).mkdir(parents=True, exist_ok=True)
    if not (folder / "orders.csv").exists():
        respell(Path("orders.csv"), folder / "orders.csv")
    shutil.copytree(bench.HERE / "flows", folder, dirs_exist_ok=True)
    os.chdir(folder)
    bench.report([bench.measure(WORKLOADS[name], options, ways) for name in TIMED], options)


if __name__ == "__main__":
    main()
