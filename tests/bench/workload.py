"""A piece of work as a flow, as a DuckDB query and as a Polars plan."""
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, Callable, Literal

import polars as pl

Step = dict[str, Any]
# Does the work and writes the result to the given path.
Way = Callable[[Path], object]
READERS = {".jsonl": "read-json", ".json": "read-json", ".xlsx": "read-excel"}
WRITERS = {".csv": "write-csv", ".jsonl": "write-json", ".xlsx": "write-excel"}


@dataclass(frozen=True)
class Workload:
    title: str
    # The flow reads these, as the steps in0, in1 and so on. In `sql` they are {0}, {1}; `plan` is given them.
    inputs: list[str]
    # Each follows the one before unless it has `from`. The first follows all the inputs.
    steps: list[Step]
    sql: str | None
    plan: Callable[..., pl.LazyFrame] | None
    # What all results must share: the rows, their order too, or being a sample of about or exactly 1%.
    agreement: Literal["rows", "order", "about 1%", "exactly 1%"] = "rows"
    output: str = ".csv"
    spills: bool = False
    # By peer, where neither DuckDB nor Polars can do the work.
    others: dict[str, Way] = field(default_factory=dict)

    def flow(self, output: Path) -> dict[str, Any]:
        steps: list[Step] = [{"id": f"in{n}"} | source(path) for n, path in enumerate(self.inputs)]
        before: str | list[str] = [step["id"] for step in steps]
        for n, settings in enumerate([*self.steps, sink(output)]):
            steps.append({"id": "out" if n == len(self.steps) else f"step{n}", "from": before} | settings)
            before = steps[-1]["id"]
        return {"riffle": 1, "steps": steps}


def source(path: str) -> Step:
    if path.endswith(".db"):
        return {"type": "read-database", "url": f"sqlite:{path}", "table": "orders"}
    return {"type": READERS.get(Path(path).suffix, "read-csv"), "path": path}


def sink(path: Path) -> Step:
    if path.suffix == ".db":
        return {"type": "write-database", "url": f"sqlite:{path}", "table": "orders"}
    return {"type": WRITERS[path.suffix], "path": str(path)}


def named(formulas: dict[str, str]) -> list[dict[str, str]]:
    return [{"name": name, "expr": formula} for name, formula in formulas.items()]


def where(condition: str) -> Step:
    return {"type": "filter", "where": condition}


def formula(**formulas: str) -> Step:
    return {"type": "formula", "columns": named(formulas)}


def group(*by: str, **totals: str) -> Step:
    return {"type": "group", "by": by, "columns": named(totals)}


def keep(*columns: str) -> Step:
    return {"type": "select", "keep": columns}


def computed(title: str, path: str, key: str, **columns: tuple[str, str, pl.Expr]) -> Workload:
    """Writes only a key and new columns, each given as a formula, SQL and a Polars expression."""
    selected = ", ".join(f'{sql} as "{name}"' for name, (_, sql, _) in columns.items())
    return Workload(title, [path],
                    [formula(**{name: ways[0] for name, ways in columns.items()}), keep(key, *columns)],
                    f"select {key}, {selected} from {{0}}",
                    lambda rows: rows.select(key, **{name: ways[2] for name, ways in columns.items()}))
