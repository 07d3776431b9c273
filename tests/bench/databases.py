"""Times loading and unloading a table, beside psql's \\copy and the sqlite3 shell. See docs/databases.md."""
import argparse
import json
import os
import resource
import statistics
import subprocess
import sys
import tempfile
import time
from dataclasses import dataclass
from pathlib import Path

HERE = Path(__file__).resolve().parent
ORDERS = {"full": 5_000_000, "medium": 300_000, "small": 10_000}
TABLE = "riffle_bench"
TARGET = 1.5

Command = list[str | Path]


@dataclass(frozen=True)
class Database:
    name: str
    url: str
    load: Command
    unload: Command


def list_databases(postgres: str) -> list[Database]:
    psql: Command = ["psql", "-Xq", "-vON_ERROR_STOP=1", postgres]
    shell: Command = ["sqlite3", "-bail", "-csv", "-header", "shop.db"]
    return [
        Database("PostgreSQL", postgres,
                 [*psql, "-1", "-c", f"truncate {TABLE}", "-c", f"\\copy {TABLE} from orders.csv csv header"],
                 [*psql, "-c", f"\\copy {TABLE} to out.csv csv header", "-c", "\\! sync out.csv"]),
        Database("SQLite", "sqlite:shop.db",
                 [*shell, "begin", f"delete from {TABLE}", f".import --skip 1 orders.csv {TABLE}", "commit"],
                 [*shell, ".once out.csv", f"select * from {TABLE}", ".shell sync out.csv"]),
    ]


def write_flows(database: Database) -> None:
    table = {"url": database.url, "table": TABLE}
    flows = {
        "load": [{"type": "read-csv", "path": "orders.csv"},
                 {"type": "write-database", "if_exists": "replace", **table}],
        "unload": [{"type": "read-database", **table}, {"type": "write-csv", "path": "out.csv"}],
    }
    for name, (source, output) in flows.items():
        steps = [{"id": "in", **source}, {"id": "out", "from": "in", **output}]
        Path(f"{name}.riffle").write_text(json.dumps({"riffle": 1, "steps": steps}))


def processor_seconds() -> float:
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime


def timed(command: Command) -> tuple[float, float]:
    """Its seconds on the clock, and on the processors. A server's are not among the latter."""
    Path("out.csv").unlink(missing_ok=True)
    start, used = time.perf_counter(), processor_seconds()
    finished = subprocess.run(command, capture_output=True, text=True)
    if finished.returncode:
        sys.exit(finished.stderr)
    return time.perf_counter() - start, processor_seconds() - used


def compare(title: str, riffle: Command, peer: Command, runs: int) -> str:
    rounds = [(*timed(riffle), *timed(peer)) for _ in range(runs)]
    own, own_used, other, other_used = (float(statistics.median(times)) for times in zip(*rounds))
    return f"| {title} | {own:.3f} ({own_used:.3f}) | {other:.3f} ({other_used:.3f}) | {own / other:.2f}× |"


def measure(database: Database, build: Path, runs: int) -> None:
    write_flows(database)
    run: Command = [build / "app/riffle", "run", "--workspace", "workspace"]
    timed([*run, "load.riffle"])  # makes the table that both then use
    print(compare(f"CSV to {database.name}", [*run, "load.riffle"], database.load, runs))
    print(compare(f"{database.name} to CSV", [*run, "unload.riffle"], database.unload, runs))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--size", choices=ORDERS, default="full", help="524 MB (the default), 31 MB or 1 MB")
    parser.add_argument("--runs", type=int, default=3, help="timings to take the median of (default: 3)")
    parser.add_argument("--build", type=Path, default=HERE.parents[1] / "build", help="the build folder")
    parser.add_argument("--folder", type=Path, help="where the data goes (default: the build folder)")
    parser.add_argument("--postgres", metavar="URL", help="a scratch database (default: a throwaway cluster)")
    options = parser.parse_args()
    if not options.postgres:
        os.execvp("pg_virtualenv",
                  ["pg_virtualenv", "-t", sys.executable, *sys.argv, "--postgres", "postgresql://"])
    build = options.build.resolve()
    with tempfile.TemporaryDirectory(dir=(options.folder or build).resolve()) as folder:
        os.chdir(folder)
        subprocess.run([build / "tests/bench/generate", folder, str(ORDERS[options.size])], check=True)
        print(f"{ORDERS[options.size]:,} orders. Seconds (of the client's processor time), median of "
              f"{options.runs}. The target for PostgreSQL is {TARGET}× at most.\n")
        print("| Workload | Riffle | psql or sqlite3 | Riffle's time against it |")
        print("| --- | ---: | ---: | ---: |")
        for database in list_databases(options.postgres):
            measure(database, build, options.runs)


if __name__ == "__main__":
    main()
