"""Jobs that write, to be done again and again with new data.

`state()` gives the things that a job replaces whole, by name; one that is absent is None. `wanted()` gives
what they should be once the job has been done on the present data.
"""
import json
import shutil
import sqlite3

from databases import Sqlite
from harness import PROGRAM, RUN_FLOW, formulas, reader, step, writer
from injection import RUN


class Job:
    command = RUN
    n_rows = 20

    def __init__(self, riffle):
        self.riffle = riffle
        self.round = 0
        riffle.flow(*self.steps())

    def steps(self):
        return [reader(), writer()]

    def advance(self):
        """Makes the next data."""
        self.round += 1
        self.riffle.write("in.csv", self.table())

    def rows(self):
        return [f"k{(number + self.round) % 3 + self.round % 2},{self.round * self.n_rows + number}"
                for number in range(self.n_rows)]

    def table(self):
        return ["k,n", *self.rows()]

    def lines(self, name):
        return self.riffle.lines(name) if (self.riffle.folder / name).exists() else None

    def state(self):
        return {"out": self.lines("out.csv")}

    def wanted(self):
        return {name: self.table() for name in self.state()}


class Outputs(Job):
    """One of each format, and a report."""

    def __init__(self, riffle):
        super().__init__(riffle)
        riffle.command("config", "report_severity", "info")

    def steps(self):
        return [reader(), writer(), step("write-json", path="out.jsonl"),
                step("write-excel", path="out.xlsx")]

    def state(self):
        def shown(name):
            return self.riffle.command("show", name).lines if (self.riffle.folder / name).exists() else None

        objects = map(json.loads, self.lines("out.jsonl") or [])
        return super().state() | {"json": ["k,n", *(f"{row['k']},{row['n']}" for row in objects)],
                                  "workbook": shown("out.xlsx")}


class Large(Job):
    """Enough to be written past the page cache."""
    n_rows = 200

    def steps(self):
        return [reader(), step("formula", columns=formulas(pad="rpad('x', 100000, 'x')")), writer()]

    def wanted(self):
        return {"out": ["k,n,pad", *(f"{row},{'x' * 100000}" for row in self.rows())]}


class Spill(Job):
    command = [RUN_FLOW, "--memory=20000", "--batch-rows=200"]
    n_rows = 3000

    def steps(self):
        return [reader(), step("sort", by=["k"]), step("dedupe", keys=["n"]), writer()]

    def wanted(self):
        return {"out": ["k,n", *sorted(self.rows(), key=lambda row: row[:2])]}


class Parts(Job):
    folder = "parts"

    def steps(self):
        return [reader(), writer(path=self.folder, partition_by=["k"])]

    def state(self):
        parts = (self.riffle.folder / self.folder).glob("k=*/part.csv")
        return {"parts": sorted(f"{path.parent.name[2:]},{line}"
                                for path in parts for line in path.read_text().split()[1:])}

    def wanted(self):
        return {"parts": sorted(self.rows())}


class NewFolders(Parts):
    folder = "new/deep/parts"

    def steps(self):
        return [*super().steps(), writer("file", path="other/deep/out.csv")]

    def advance(self):
        super().advance()
        for name in "new", "other":
            shutil.rmtree(self.riffle.folder / name, ignore_errors=True)

    def state(self):
        return super().state() | {"file": self.lines("other/deep/out.csv")}

    def wanted(self):
        return super().wanted() | {"file": self.table()}


class Persist(Job):
    def steps(self):
        return [reader(), step("filter", where="n > 0", persist=True), writer()]


class Append(Job):
    def steps(self):
        return [reader(incremental=True), writer(), writer("copy")]

    def rows(self):
        return [f"k{number % 3},{number}" for number in range(self.round * self.n_rows)]

    def advance(self):
        self.round += 1
        with open(self.riffle.folder / "in.csv", "a") as file:
            file.writelines(f"{line}\n" for line in self.table()[-self.n_rows if self.round > 1 else 0:])

    def state(self):
        return super().state() | {"copy": self.lines("copy.csv")}


class Table(Job):
    if_exists = "replace"

    def __init__(self, riffle, database=None):
        self.database = database or Sqlite(riffle.folder)
        super().__init__(riffle)

    def steps(self):
        return [reader(incremental=self.if_exists == "append"),
                self.database.writer(if_exists=self.if_exists)]

    def state(self):
        try:
            return {"table": ["k,n", *self.database.rows("select k || ',' || n from copy order by n")]}
        except (sqlite3.OperationalError, AssertionError):
            return {"table": None}


class AppendToTable(Table, Append):
    if_exists = "append"


class Sample(Job):
    command = [PROGRAM, "sample", "flow.riffle", "in", "--kind", "first"]

    def state(self):
        listed = self.riffle.command("samples", "flow.riffle", "--json").json
        assert all(sample["state"] != "invalid" and sample["rows"] == self.n_rows for sample in listed)
        return {"newest": self.riffle.command("preview", "flow.riffle", "in").lines if listed else None}


class Save(Job):
    """The editor saves a flow by the same call."""
    command = [PROGRAM, "inspect", "flow.riffle", "--fix"]

    def advance(self):
        super().advance()
        self.riffle.flow(reader(), step("sort", by=["n"]), step("sort", by=["n"]), writer(),
                         name=str(self.round))

    def state(self):
        flow = json.loads(self.riffle.text("flow.riffle"))
        return {"flow": (flow["name"], len(flow["steps"]))}

    def wanted(self):
        return {"flow": (str(self.round), 3)}


class Setting(Job):
    @property
    def command(self):
        return [PROGRAM, "config", "keep_reports", str(self.round)]

    def state(self):
        return {"setting": self.riffle.command("config", "keep_reports").lines}

    def wanted(self):
        return {"setting": [str(self.round)]}


JOBS = [Job, Outputs, Large, Spill, Parts, NewFolders, Persist, Append, Table, AppendToTable, Sample,
        Save, Setting]


def check_whole(job, old, outcome):
    """After a fault, each thing is the old or the new one; and the new one, unless the command failed."""
    __tracebackhide__ = True
    wanted = job.wanted()
    for name, now in job.state().items():
        is_right = now == wanted[name] or (outcome.status != 0 and now == old[name])
        assert is_right, f"{name} is wrong in round {job.round}, after:\n{outcome.stderr}"
    for path in job.riffle.workspace.rglob("*.json"):
        json.loads(path.read_text())


def check_recovery(job):
    __tracebackhide__ = True
    job.riffle.succeed(job.command)
    is_right = job.state() == job.wanted()
    assert is_right, f"the next run is wrong in round {job.round}"
    assert job.riffle.litter() == []


def count_calls(job, calls):
    """Does the job twice, as the first time has more to make."""
    for _ in range(2):
        job.advance()
        count = job.riffle.succeed(job.command, calls)
    return count
