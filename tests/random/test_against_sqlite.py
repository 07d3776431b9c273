"""Joins, groups and sorts give the rows that SQLite does, in the order that Riffle promises.

SQLite holds each column twice: as NAME, a value that compares rightly (numbers in hundredths, so that nothing
is rounded), and as NAME_text, the cell as written.
"""
import csv
import sqlite3
from decimal import Decimal
from random import Random

import pytest

from harness import Riffle, formulas, reader, step, writer
from random_tables import AWKWARD, PLAIN, spread_cell, to_csv
from seeded import run_flow, seeds, tiny_batches, tiny_memory

TYPES = {"id": "number", "size": "number", "amount": "number", "item": "text", "day": "date",
         "paid": "boolean"}
KEYS = ["size", "item", "day", "paid"]
VALUES = PLAIN | {
    "number": PLAIN["number"] + ["9999999999999.99", "-9999999999999.99"],
    "text": PLAIN["text"] + [text for text in AWKWARD["text"] if text == text.strip()],
    "date": PLAIN["date"] + AWKWARD["date"],
}


class Case:
    def __init__(self, folder, seed):
        self.riffle = Riffle(folder)
        self.random = Random(seed)
        self.database = sqlite3.connect(":memory:")

    def cells(self, kind, n_rows):
        random = self.random
        spread, empty = random.choice([0, 0.8]), random.choice([0, 0.15])
        return ["" if random.random() < empty else
                spread_cell(random, kind).strip() if random.random() < spread else
                random.choice(VALUES[kind]) for _ in range(n_rows)]

    def table(self, name, sizes):
        """Gives both a random table, and returns the step that reads it."""
        n_rows = self.random.choice(sizes)
        columns = [self.cells(kind, n_rows) for name, kind in TYPES.items() if name != "id"]
        rows = list(zip(map(str, range(n_rows)), *columns))
        self.riffle.write(f"{name}.csv", to_csv(self.random, list(TYPES), rows))

        def value(cell, kind):
            return None if cell == "" else int(Decimal(cell) * 100) if kind == "number" else cell

        self.database.execute(f"create table {name} ({', '.join([*TYPES, *written(TYPES)])})")
        self.database.executemany(f"insert into {name} values ({', '.join('?' * 2 * len(TYPES))})",
                                  [(*map(value, row, TYPES.values()), *row) for row in rows])
        return reader(name, types=TYPES, header=True)

    def keys(self, least):
        return self.random.sample(KEYS, self.random.randint(least, 3))

    def run(self, *steps):
        self.riffle.flow(*steps)
        options = ["--workers=4", tiny_batches(self.random), tiny_memory(self.random)]
        run_flow(self.riffle, *(option for option in options if self.random.random() < 0.5))

    def output(self, name="out"):
        with open(self.riffle.folder / f"{name}.csv", newline="", encoding="utf-8") as file:
            return [tuple(row) for row in csv.reader(file)][1:]

    def select(self, columns, rest):
        rows = self.database.execute(f"select {', '.join(columns)} {rest}")
        return [tuple("" if cell is None else cell for cell in row) for row in rows]


def written(names, table=""):
    return [f"{table}{name}_text" for name in names]


@pytest.fixture(params=seeds(25))
def case(request, tmp_path):
    return Case(tmp_path, request.param)


def test_sort(case):
    descending = {name: case.random.random() < 0.5 for name in case.keys(1)}
    by = [{"column": name, "descending": down} for name, down in descending.items()]
    case.run(case.table("t", [0, 1, 50, 600, 3000]), step("sort", by=by), writer())

    order = ", ".join(f"{name} {'desc' if down else 'asc'} nulls last" for name, down in descending.items())
    assert case.output() == case.select(written(TYPES), f"from t order by {order}, id")


def test_group(case):
    by = case.keys(0)
    as_written = {"rows": "count(*)", "filled": "count(amount)", "sizes": "count_distinct(size)",
                  "first_item": "min(item)", "last_day": "max(day)"}
    in_hundredths = {"total": "sum(amount)", "least": "min(amount)", "most": "max(amount)",
                     "mean": "avg(amount)"}
    case.run(case.table("t", [0, 1, 50, 600, 3000]),
             step("group", by=by, columns=formulas(**as_written, **in_hundredths)), writer())

    # A group's keys are spelled as in its first row.
    keys = [f"(select {key} from t where rowid = first_row)" for key in written(by)]
    totals = ("count(*) as n, count(amount) as filled, count(distinct size) as sizes, min(item) as item, "
              "max(day) as day, sum(amount) as total, min(amount) as least, max(amount) as most")
    groups = f"select min(rowid) as first_row, {totals} from t" + (f" group by {', '.join(by)}" if by else "")
    counts = [f"cast({name} as text)" for name in ("n", "filled", "sizes")]
    expected = case.select([*keys, *counts, "item", "day", "total", "least", "most"],
                           f"from ({groups}) order by first_row")

    found = case.output()
    assert [(*row[:-4], *(cell and Decimal(cell) * 100 for cell in row[-4:-1])) for row in found] == expected
    for (*_, filled, _, _, _, total, _, _, mean) in found:
        if total:
            assert Decimal(mean) == pytest.approx(Decimal(total) / int(filled), rel=Decimal("1e-17"), abs=0)
        else:
            assert mean == ""


@pytest.mark.parametrize("kind", ["left", "inner", "right", "full", "semi", "anti"])
def test_join(case, kind):
    on = case.keys(1)
    case.run(case.table("l", [0, 1, 30, 200, 200]), case.table("r", [0, 1, 30, 200, 200]),
             step("join", source=["l", "r"], on=on, kind=kind), writer(),
             writer("left_only", "join.left_only"), writer("right_only", "join.right_only"))

    match = " and ".join(f"l.{key} = r.{key}" for key in on)

    def rows_of(table, test, other):
        return case.select(written(TYPES), f"from {table} where {test} (select 1 from {other} where {match}) "
                                           "order by id")

    assert case.output("left_only") == rows_of("l", "not exists", "r")
    assert case.output("right_only") == rows_of("r", "not exists", "l")
    if kind in ("semi", "anti"):
        assert case.output() == rows_of("l", "exists" if kind == "semi" else "not exists", "r")
    else:
        left = [f"coalesce(l.{name}_text, r.{name}_text)" if name in on else f"l.{name}_text"
                for name in TYPES]
        right = written([name for name in TYPES if name not in on], "r.")
        assert case.output() == case.select(left + right,
                                            f"from l {kind} join r on {match} order by l.id nulls last, r.id")
