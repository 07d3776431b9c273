"""Whether two results are the same, though one was computed in decimals and the other in binary floats."""
import math
import sqlite3
from contextlib import closing
from pathlib import Path

import polars as pl
from python_calamine import CalamineWorkbook

from workload import Workload

TOLERANCE = 1e-9
Digest = dict[str, float]


def cells(path: Path) -> pl.DataFrame:
    """As text."""
    if path.suffix == ".xlsx":
        names, *rows = CalamineWorkbook.from_path(path).get_sheet_by_index(0).iter_rows()
        return pl.DataFrame([list(map(str, row)) for row in rows], list(map(str, names)), orient="row")
    if path.suffix == ".db":
        with closing(sqlite3.connect(path)) as database:
            return pl.read_database("select * from orders", database).cast(pl.String)
    if path.suffix == ".jsonl":
        return pl.read_ndjson(path).cast(pl.String)
    return pl.read_csv(path, infer_schema=False)


def comparable(column: pl.Series) -> pl.Series:
    """Numbers as floats, and datetimes without the T and the fraction that some writers give them."""
    column = column.replace({"": None, "True": "true", "False": "false"})
    first = column.drop_nulls().head(100)
    if not first.cast(pl.Float64, strict=False).has_nulls():
        return column.cast(pl.Float64)
    if first.str.contains(r"^\d{4}-\d\d-\d\d[T ]\d\d:").all():
        return column.str.head(19).str.replace("T", " ", literal=True)
    return column


def read(path: Path) -> pl.DataFrame:
    table = cells(path)
    return pl.DataFrame([comparable(table[name]) for name in sorted(table.columns)])


def digest(workload: Workload, path: Path) -> Digest:
    """A hash of each row's text and whole numbers weighs its other numbers, which are then summed."""
    table = read(path)
    if workload.agreement == "order":
        table = table.with_row_index("position of the row")
    inexact = [column.name for column in table if column.dtype.is_float() and (column % 1 != 0).any()]
    hashes = table.drop(inexact).with_columns(pl.lit(0).alias("any row")).hash_rows()
    weights = (hashes % 1009 + 1).cast(pl.Float64)
    found = {"rows": table.height, "hash": float((hashes % 1_000_003).sum())}
    for name in inexact:
        found[f"{name}, count"] = float(weights.filter(table[name].is_not_null()).sum())
        found[f"{name}, above zero"] = float((table[name].clip(lower_bound=0) * weights).sum())
        found[f"{name}, below zero"] = float((table[name].clip(upper_bound=0) * weights).sum())
    return found


def same(one: Digest, other: Digest) -> bool:
    return one.keys() == other.keys() and all(
        math.isclose(one[name], other[name], rel_tol=TOLERANCE if name.endswith("zero") else 0)
        for name in one)


def is_sample(workload: Workload, path: Path) -> bool:
    """Of distinct input rows, in the right number."""
    drawn, every = read(path).hash_rows(), read(Path(workload.inputs[0])).hash_rows()
    share = len(every) // 100
    leeway = 0 if workload.agreement == "exactly 1%" else 5 * math.sqrt(share)
    return bool(drawn.is_unique().all() and drawn.is_in(every.implode()).all()
                and abs(len(drawn) - share) <= leeway)


def agree(workload: Workload, ours: Path, theirs: Path) -> bool:
    if "1%" in workload.agreement:
        return is_sample(workload, ours) and is_sample(workload, theirs)
    return same(digest(workload, ours), digest(workload, theirs))
