"""A workload in DuckDB and Polars, in every way that might be the fastest."""
from functools import partial
from pathlib import Path
from typing import Any

import duckdb
import polars as pl

from inputs import one_percent
from workload import Way, Workload

MEMORY_MIB = 200  # for a workload that spills; DuckDB 1.5.1 cannot sort in 100
OutOfMemory = duckdb.OutOfMemoryException
# Riffle detects this dialect; the peers are told.
TOLD_DUCKDB = {"european.csv": "read_csv('european.csv', delim = ';', decimal_separator = ',', quote = '\"')"}
TOLD_POLARS: dict[str, dict[str, Any]] = {
    "european.csv": {"separator": ";", "decimal_comma": True, "null_values": ""}}


def versions() -> str:
    return f"DuckDB {duckdb.__version__}, Polars {pl.__version__}"


def run_duckdb(query: str, config: dict[str, str], output: Path) -> None:
    with duckdb.connect(config=dict(config)) as database:
        database.execute("set enable_progress_bar = false")
        database.execute(f"copy ({query}) to '{output}'")


def run_polars(workload: Workload, way: str, output: Path) -> None:
    def read(path: str) -> pl.LazyFrame:
        if path.endswith(".jsonl"):
            return pl.scan_ndjson(path)
        return pl.scan_csv(path, **TOLD_POLARS.get(path, {}))

    assert workload.plan
    plan = workload.plan(*map(read, workload.inputs))
    kind = "csv" if output.suffix == ".csv" else "ndjson"
    if way == "streaming":
        getattr(plan, f"sink_{kind}")(output)
    else:
        getattr(plan.collect(engine="in-memory"), f"write_{kind}")(output)


def ways(workload: Workload) -> dict[str, dict[str, Way]]:
    """By peer, then by the way's name. They read from the current folder."""
    found = {peer: {"": way} for peer, way in workload.others.items()}
    if workload.sql:
        query = workload.sql.format(*(TOLD_DUCKDB.get(path, f"'{path}'") for path in workload.inputs),
                                    one_percent=one_percent())
        limit = {"memory_limit": f"{MEMORY_MIB}MiB", "temp_directory": "out/spill"} if workload.spills else {}
        found["DuckDB"] = {"ordered": partial(run_duckdb, query, limit),
                           "unordered": partial(run_duckdb, query,
                                                limit | {"preserve_insertion_order": "false"})}
    if workload.plan:
        found["Polars"] = {way: partial(run_polars, workload, way) for way in ("streaming", "in memory")}
    return found
