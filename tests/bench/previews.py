"""Times previews after edits, and a random design sample, beside the peers. See docs/samples.md."""
import argparse
import json
import os
import statistics
import subprocess
import sys
import tempfile
import time
from functools import partial
from pathlib import Path
from typing import Any, Callable

import polars as pl

import agreement
import bench
import peers
from workloads import WORKLOADS

EDITS = 40
N_STEPS = 50

Settings = dict[str, Any]
Replay = Callable[[pl.LazyFrame], pl.LazyFrame]
c = pl.col


def keep(where: str, same: pl.Expr) -> tuple[Settings, Replay]:
    return {"type": "filter", "where": where}, lambda rows: rows.filter(same)


def add(name: str, formula: str, same: pl.Expr) -> tuple[Settings, Replay]:
    return ({"type": "formula", "columns": [{"name": name, "expr": formula}]},
            lambda rows: rows.with_columns(same.alias(name)))


def rename(old: str, new: str) -> tuple[Settings, Replay]:
    return {"type": "rename", "columns": {old: new}}, lambda rows: rows.rename({old: new})


def drop(name: str) -> tuple[Settings, Replay]:
    return {"type": "select", "drop": [name]}, lambda rows: rows.drop(name)


def join(source: str, key: str) -> tuple[Settings, Replay]:
    right = pl.read_csv(f"{source}.csv", try_parse_dates=True).lazy()
    return ({"type": "join", "right": source, "on": [key]},
            lambda rows: rows.join(right, on=key, how="left", maintain_order="left"))


def make_steps() -> list[tuple[Settings, Replay]]:
    """Each step with its twin in Polars: 33 formulas, 8 filters, 3 joins, 3 renames and 3 drops."""
    steps = [
        keep("quantity > 1", c("quantity") > 1),
        add("amount", "quantity * price", c("quantity") * c("price")),
        add("net", "amount * (1 - coalesce(discount, 0))", c("amount") * (1 - c("discount").fill_null(0))),
        join("customers", "customer_id"),
        add("customer", "upper(name)", c("name").str.to_uppercase()),
        join("countries", "country"),
        add("tax", "net * rate", c("net") * c("rate")),
        keep("status <> 'cancelled'", c("status") != "cancelled"),
        join("channels", "channel"),
        add("gross", "net + tax + fee", c("net") + c("tax") + c("fee")),
        add("year", "year(ordered_at)", c("ordered_at").dt.year()),
        add("month", "month(ordered_at)", c("ordered_at").dt.month()),
        add("loyalty", "year - year(since)", c("year") - c("since").dt.year()),
        add("remark", "trim(coalesce(note, 'none'))", c("note").fill_null("none").str.strip_chars()),
        add("door", "contains(remark, 'door')", c("remark").str.contains("door", literal=True)),
        keep("price > 2", c("price") > 2),
    ]
    for n, text in enumerate(["status", "segment", "channel"], 1):
        steps += [
            add(f"code{n}", f"upper({text})", c(text).str.to_uppercase()),
            add(f"short{n}", f"left(code{n}, 3)", c(f"code{n}").str.slice(0, 3)),
            add(f"tag{n}", f"short{n} || '-' || region", c(f"short{n}") + "-" + c("region")),
            add(f"share{n}", f"amount * 0.{n}5", c("amount") * float(f"0.{n}5")),
            add(f"rest{n}", f"gross - share{n}", c("gross") - c(f"share{n}")),
            add(f"band{n}", f"if(quantity > {4 * n}, 'bulk', 'small')",
                pl.when(c("quantity") > 4 * n).then(pl.lit("bulk")).otherwise(pl.lit("small"))),
            add(f"points{n}", f"quantity * {n} + month", c("quantity") * n + c("month")),
            keep(f"points{n} > {2 * n + 1}", c(f"points{n}") > 2 * n + 1),
            rename(f"rest{n}", f"margin{n}"),
            drop(f"code{n}"),
        ]
    return steps + [
        keep("length(customer) > 3", c("customer").str.len_chars() > 3),
        add("score", "points1 + points2 + points3", c("points1") + c("points2") + c("points3")),
        add("large", "score > 60", c("score") > 60),
        keep("score > 20", c("score") > 20),
    ]


def write_small_tables() -> None:
    orders = pl.read_csv("orders.csv", n_rows=10_000)
    countries = orders.select(c("country").unique().sort()).with_row_index()
    countries.select("country", region="R" + (c("index") % 3).cast(str),
                     rate=(c("index") % 4 + 18) / 100).write_csv("countries.csv", float_precision=2)
    orders.select(c("channel").unique().sort()).with_row_index("fee").write_csv("channels.csv")


def write_flow(steps: list[Settings]) -> None:
    flow = [{"id": name, "type": "read-csv", "path": f"{name}.csv"}
            for name in ("customers", "countries", "channels", "orders")]
    for number, settings in enumerate(steps, 1):
        step = {"id": f"step{number}", "from": flow[-1]["id"]} | settings
        if "right" in step:
            step["from"] = [step["from"], step.pop("right")]
        flow.append(step)
    Path("long.riffle").write_text(json.dumps({"riffle": 1, "steps": flow}))


def seconds(work: Callable[[], object]) -> float:
    start = time.perf_counter()
    work()
    return time.perf_counter() - start


def riffle(options: argparse.Namespace, *arguments: str) -> bytes:
    return subprocess.run([options.build / "app/riffle", *arguments], capture_output=True, check=True).stdout


def replay_in_polars(options: argparse.Namespace, twins: list[Replay]) -> float:
    """The fastest of its ways, from rows that are typed and in memory, to the result that Riffle shows."""
    sample = pl.read_csv(riffle(options, "preview", "long.riffle", "orders"), try_parse_dates=True)

    def replay(engine: Any, stepwise: bool = False) -> pl.DataFrame:
        rows = sample.lazy()
        for twin in twins:
            rows = twin(rows).collect(engine=engine).lazy() if stepwise else twin(rows)
        return rows.collect(engine=engine)

    shown = pl.read_csv(riffle(options, "preview", "long.riffle", f"step{N_STEPS}"))
    compared = ["order_id", "customer", "tag2", "score", c("margin3").sum().round(0)]
    if not shown.select(compared).equals(replay("in-memory").select(compared)):
        sys.exit("Polars and Riffle disagree")
    ways = [partial(replay, "in-memory"), partial(replay, "streaming"), partial(replay, "in-memory", True)]
    return min(statistics.median(seconds(way) for _ in range(3 * options.runs)) for way in ways)


def measure_previews(options: argparse.Namespace) -> list[list[str]]:
    write_small_tables()
    steps, twins = zip(*make_steps())
    assert len(steps) == N_STEPS
    write_flow(list(steps))
    polars = replay_in_polars(options, list(twins))
    rows = []
    for title, number in ("first", 1), ("last", N_STEPS):
        finished = subprocess.run(["time", "--format=%M", options.build / "tests/bench/edit-preview",
                                   "long.riffle", f"step{number}", str(EDITS)],
                                  capture_output=True, text=True, check=True)
        screen, whole, computed = zip(*(map(float, line.split()) for line in finished.stdout.splitlines()))
        assert set(computed) == {N_STEPS + 1 - number}
        for what, times in ("first screen", screen), ("all checked and decoded", whole):
            ours = statistics.median(times)
            rows.append([f"Edit the {title} step, {what}", f"{ours * 1000:.1f}",
                         f"{polars * 1000:.1f} (Polars)", f"{polars / ours:.1f}×",
                         f"{int(finished.stderr.split()[-1]) * 1024 / 1e6:.0f} MB"])
    return rows


def measure_sample(options: argparse.Namespace) -> list[str]:
    n_orders = bench.ORDERS[options.size]
    workload = WORKLOADS["sample-strict"]
    command = ["time", "--format=%M", options.build / "app/riffle", "sample", "long.riffle", "orders",
               "--kind", "random", "--rows", str(n_orders // 100)]
    peak = subprocess.run(command, capture_output=True, text=True, check=True).stderr.split()[-1]
    drawn = bench.OUTPUTS / "riffle.csv"
    drawn.write_bytes(riffle(options, "preview", "long.riffle", "orders"))
    if not agreement.is_sample(workload, drawn):
        sys.exit(f"{drawn.resolve()} is not a sample of the orders")

    take = partial(subprocess.run, command, capture_output=True, check=True)
    timers: dict[str, Callable[[], float]] = {"Riffle": partial(seconds, take)}
    for peer, ways in peers.ways(workload).items():
        timers |= {f"{peer}, {name}": partial(bench.time_in_process, way) for name, way in ways.items()}
    rounds = [{name: timer() for name, timer in timers.items()} for _ in range(options.runs)]
    medians = {name: statistics.median(times[name] for times in rounds) for name in timers}
    ours = medians.pop("Riffle")
    best = min(medians, key=medians.__getitem__)
    return [f"Random sample of {n_orders // 100:,} rows", f"{ours * 1000:.0f}",
            f"{medians[best] * 1000:.0f} ({best})", f"{medians[best] / ours:.1f}×",
            f"{int(peak) * 1024 / 1e6:.0f} MB"]


def main() -> None:
    parts = ["previews", "sample"]
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--only", choices=parts)
    bench.add_common_options(parser)
    options = parser.parse_args()
    bench.enter_data_folder(options)
    with tempfile.TemporaryDirectory(dir=".") as workspace:
        os.environ["RIFFLE_WORKSPACE"] = workspace
        write_flow([])
        rows = measure_previews(options) if options.only != "sample" else []
        rows += [measure_sample(options)] if options.only != "previews" else []
    print(f"{len(os.sched_getaffinity(0))} cores; {peers.versions()}. Milliseconds, medians.\n")
    for row in [["Work", "Riffle", "Faster peer", "Ratio", "Riffle's peak"], ["---"] + ["---:"] * 4, *rows]:
        print(f"| {' | '.join(row)} |")


if __name__ == "__main__":
    main()
