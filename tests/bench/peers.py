"""The workloads in DuckDB and Polars, in every way that might be the fastest, and the check of results."""
import math
from functools import partial
from pathlib import Path
from typing import Callable

import duckdb
import polars as pl

from workloads import Workload

# Does the work and writes the result to the given path.
Way = Callable[[Path], object]
Reader = Callable[[str], pl.LazyFrame]
Ways = Callable[[Workload, int, int], dict[str, dict[str, Way]]]
OutOfMemory = duckdb.OutOfMemoryException

TOTALS = "count(*) as orders, sum(quantity * price) as revenue"
SQL = {
    "filter": "select * from 'orders.csv' where status = 'paid' and price > 250",
    "group": f"select country, status, {TOTALS} from 'orders.csv' group by all",
    "formulas": "select *, quantity * price * (1 - coalesce(discount, 0)) as total, upper(status) as state "
                "from 'orders.csv'",
    "group-many": f"select product_id, {TOTALS} from 'orders.csv' group by all",
    "join": "select * from 'orders.csv' left join 'customers.csv' using (customer_id)",
    "sort": "select * from 'orders.csv' order by price desc, order_id",
    "sample-streamable": "select * from 'orders.csv' using sample 1 percent (bernoulli)",
    "sample-strict": "select * from 'orders.csv' using sample reservoir({share} rows)",
}

# The peers compute in binary floats, so these columns agree only to their exact number of places.
DECIMAL_PLACES = {"price": 2, "discount": 2, "revenue": 2, "total": 4}


def versions() -> str:
    return f"DuckDB {duckdb.__version__}, Polars {pl.__version__}"


def run_duckdb(query: str, config: dict[str, str], output: Path) -> None:
    with duckdb.connect(config=dict(config)) as database:
        database.execute("set enable_progress_bar = false")
        database.execute(f"copy ({query}) to '{output}' (header)")


def polars_query(flow: str, read: Reader, share: int) -> pl.LazyFrame:
    orders = read("orders.csv")
    amount = pl.col("quantity") * pl.col("price")
    totals = {"orders": pl.len(), "revenue": amount.sum()}
    match flow:
        case "filter":
            return orders.filter(pl.col("status") == "paid", pl.col("price") > 250)
        case "group":
            return orders.group_by("country", "status").agg(**totals)
        case "formulas":
            return orders.with_columns(total=amount * (1 - pl.col("discount").fill_null(0)),
                                       state=pl.col("status").str.to_uppercase())
        case "group-many":
            return orders.group_by("product_id").agg(**totals)
        case "join":
            return orders.join(read("customers.csv"), on="customer_id", how="left")
        case "sort":
            return orders.sort("price", "order_id", descending=[True, False])
        case "sample-streamable":
            return orders.with_row_index().filter(pl.col("index").hash() % 100 == 0).drop("index")
        case "sample-strict":
            return orders.with_row_index().bottom_k(share, by=pl.col("index").hash()).drop("index")
    raise KeyError(flow)


def read_eagerly(path: str) -> pl.LazyFrame:
    return pl.read_csv(path).lazy()


def duckdb_ways(query: str, config: dict[str, str]) -> dict[str, Way]:
    return {
        "ordered": partial(run_duckdb, query, config),
        "unordered": partial(run_duckdb, query, config | {"preserve_insertion_order": "false"}),
    }


def polars_ways(plan: Callable[[Reader], pl.LazyFrame], scan: Reader, read: Reader) -> dict[str, Way]:
    return {
        "streaming": lambda output: plan(scan).sink_csv(output),
        "lazy": lambda output: plan(scan).collect(engine="in-memory").write_csv(output),
        "eager": lambda output: plan(read).collect(engine="in-memory").write_csv(output),
    }


def ways(workload: Workload, n_orders: int, memory_mib: int) -> dict[str, dict[str, Way]]:
    """By peer, then by the way's name. They read from the current folder."""
    share = n_orders // 100
    query = SQL[workload.flow].format(share=share)
    limit = {"memory_limit": f"{memory_mib}MiB", "temp_directory": "out/spill"} if workload.spills else {}
    found = {"DuckDB": duckdb_ways(query, limit)}
    if workload.spills:
        return found

    plan = partial(polars_query, workload.flow, share=share)
    found["Polars"] = polars_ways(plan, pl.scan_csv, read_eagerly)
    if workload.agreement == "exactly 1%":
        found["Polars"]["sample"] = lambda output: pl.read_csv("orders.csv").sample(share).write_csv(output)
    return found


def row_hashes(path: Path) -> str:
    """A query for a hash of each row of a file, in the file's order."""
    with open(path, encoding="utf-8") as file:
        names = file.readline().rstrip("\n").split(",")
    cells = [f"{name}::decimal(18, {DECIMAL_PLACES[name]})::text" if name in DECIMAL_PLACES else name
             for name in names]
    text = " || '|' || ".join(f"'{name}=' || coalesce({cell}, '')" for name, cell in zip(names, cells))
    return (f"select hash({text}) as row from "
            f"read_csv('{path}', header = true, all_varchar = true, delim = ',', quote = '\"', "
            "escape = '\"')")


def digest(workload: Workload, n_orders: int, output: Path) -> object:
    """Something that is equal for results that agree. Raises ValueError for a sample that is not one."""
    rows = row_hashes(output)
    with duckdb.connect() as database:
        database.execute("set enable_progress_bar = false")
        if workload.agreement == "rows":
            return database.sql(f"select count(*), sum(row) from ({rows})").fetchall()
        if workload.agreement == "order":
            numbered = f"select hash(row, row_number() over ()) as row from ({rows})"
            return database.sql(f"select count(*), sum(row) from ({numbered})").fetchall()

        [(count, found)] = database.sql(
            f"select count(*), count(distinct row) filter (row in ({row_hashes(Path('orders.csv'))})) "
            f"from ({rows})").fetchall()
    share = n_orders // 100
    leeway = 0 if workload.agreement == "exactly 1%" else 5 * math.sqrt(share)
    if found != count or abs(count - share) > leeway:
        raise ValueError(f"{output} has {count} rows, of which {found} are distinct orders; expected {share}")
    return None
