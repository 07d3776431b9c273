"""Runs the real `riffle` command in a test's own folder. Tests get it as the fixture `riffle`.

A *table* is a list of lines, or else text or bytes that are written exactly as given.
"""
import csv
import json
import os
import re
import subprocess
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
PROGRAM = Path(os.environ.get("RIFFLE", ROOT / "build/app/riffle")).resolve()
RUN_FLOW = Path(os.environ.get("RIFFLE_RUN_FLOW", ROOT / "build/tests/random/run-flow")).resolve()

SOURCES = {"read-csv", "read-excel", "read-json", "read-parquet", "table"}
PROGRAM_FAULT = re.compile(r"\(null\)|Sanitizer|runtime error:|-(CRITICAL|WARNING|ERROR) \*\*|Bail out!")


def step(type, id=None, source=None, **settings):
    """One step. `source` is its "from"; see link() for what `id` and `source` default to."""
    named = {"id": id, "type": type, "from": source}
    return {key: value for key, value in named.items() if value is not None} | settings


def reader(id="in", **settings):
    """Reads ID.csv."""
    return step("read-csv", id, **{"path": f"{id}.csv"} | settings)


def writer(id="out", source=None, **settings):
    """Writes ID.csv."""
    return step("write-csv", id, source, **{"path": f"{id}.csv"} | settings)


def formulas(**expressions):
    return [{"name": name, "expr": expression} for name, expression in expressions.items()]


def link(steps):
    """Gives each step without an id its type as one ("sort", "sort-2"), and each without a "from" the last
    step before it that is not an output."""
    linked = []
    previous = None
    for entry in map(dict, steps):
        kind = entry["type"]
        alike = sum(other["type"] == kind for other in linked)
        entry.setdefault("id", f"{kind}-{alike + 1}" if alike else kind)
        if previous and kind not in SOURCES:
            entry.setdefault("from", previous)
        if not kind.startswith("write-"):
            previous = entry["id"]
        linked.append(entry)
    return linked


class Outcome:
    """What one command did: `status`, and `stdout` and `stderr` as text."""

    def __init__(self, finished):
        self.status = finished.returncode
        self.stdout = finished.stdout.decode(errors="surrogateescape")
        self.stderr = finished.stderr.decode(errors="surrogateescape")

    @property
    def lines(self):
        return split_lines(self.stdout)

    @property
    def json(self):
        return json.loads(self.stdout)

    def step(self, id):
        """A step's entry in the record that `run --json` printed."""
        return {entry["id"]: entry for entry in self.json["steps"]}[id]

    def says(self, *words):
        __tracebackhide__ = True
        missing = [word for word in words if word not in self.stderr]
        assert not missing, f"the message lacks {missing}:\n{self.stderr}"
        return self


def split_lines(text):
    assert not text or text.endswith("\n"), f"the last line has no end: {text[-80:]!r}"
    return text.split("\n")[:-1]


class Riffle:
    def __init__(self, folder):
        self.folder = folder
        self.environment = os.environ | {"G_DEBUG": "fatal-warnings", "G_SLICE": "always-malloc",
                                         "RIFFLE_WORKSPACE": f"{folder}-workspace"}

    @property
    def workspace(self):
        return Path(self.environment["RIFFLE_WORKSPACE"])

    def write(self, name, table):
        if not isinstance(table, (str, bytes)):
            table = "".join(f"{line}\n" for line in table)
        path = self.folder / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(table.encode() if isinstance(table, str) else table)
        return path

    def tables(self, **tables):
        """Writes NAME.csv for each, and returns the steps that read them."""
        for name, table in tables.items():
            self.write(f"{name}.csv", table)
        return [reader(name) for name in tables]

    def flow(self, *steps, file="flow.riffle", **keys):
        """Writes a flow; `keys` are its other keys, such as `parameters`."""
        return self.write(file, json.dumps({"riffle": 1, **keys, "steps": link(steps)}, indent=1))

    def text(self, name="out.csv"):
        return (self.folder / name).read_bytes().decode()

    def lines(self, name="out.csv"):
        return split_lines(self.text(name))

    def rows(self, name="out.csv"):
        """A file's rows, each a dict by column name."""
        with open(self.folder / name, newline="", encoding="utf-8") as file:
            return list(csv.DictReader(file))

    def command(self, *arguments, status=0, stdin=b"", environment=None, program=PROGRAM, **options):
        """Runs `riffle ARGUMENTS`, which must exit with `status` (None: 0 or 1) and report no fault of its
        own. `options` go to subprocess.run()."""
        __tracebackhide__ = True
        outcome = Outcome(subprocess.run(
            [program, *map(str, arguments)], input=stdin.encode() if isinstance(stdin, str) else stdin,
            capture_output=True, env=self.environment | (environment or {}),
            **{"cwd": self.folder, "timeout": 180} | options))
        assert not PROGRAM_FAULT.search(outcome.stderr), outcome.stderr
        expected = (0, 1) if status is None else (status,)
        assert outcome.status in expected, f"exit status {outcome.status}:\n{outcome.stderr}"
        return outcome

    def run(self, *arguments, **options):
        """Runs flow.riffle with --json."""
        __tracebackhide__ = True
        return self.command("run", "flow.riffle", "--json", *arguments, **options)

    def run_fails(self, *words, arguments=(), **options):
        """Runs flow.riffle, which must fail with a message that holds all the words."""
        __tracebackhide__ = True
        return self.run(*arguments, status=1, **options).says(*words)

    def chain(self, table, *steps, **reading):
        """Writes in.csv, and a flow from it through the steps to out.csv."""
        self.write("in.csv", table)
        self.flow(reader(**reading), *steps, writer())

    def apply(self, table, *steps, **reading):
        """The lines that the steps make of a table."""
        __tracebackhide__ = True
        self.chain(table, *steps, **reading)
        self.run()
        return self.lines()

    def apply_fails(self, table, *steps, naming, **reading):
        """The steps must refuse the table, with a message that holds all of `naming`, and write nothing."""
        __tracebackhide__ = True
        self.chain(table, *steps, **reading)
        (self.folder / "out.csv").unlink(missing_ok=True)
        outcome = self.run_fails(*([naming] if isinstance(naming, str) else naming))
        assert not (self.folder / "out.csv").exists()
        return outcome
