"""Writing the cases' flow, and comparing rows with those of a local run."""
import csv
import io
import re
from decimal import Decimal

from cases import INNER_FLOW, ODD_TABLES, ODD_TYPES, TABLES, port_name
from harness import writer

# For a few rows, compiling a query costs far more than running it.
SPARK_SETTINGS = ["spark.sql.shuffle.partitions=2", "spark.sql.adaptive.enabled=false",
                  "spark.sql.codegen.wholeStage=false", "spark.sql.codegen.factoryMode=NO_CODEGEN"]


def chosen_cases(request):
    """Those of a module's tests that are to be run."""
    return [item.callspec.params["case"] for item in request.session.items if item.module is request.module]


def write_flow(riffle, cases):
    """Each compared port is written to out/NAME.csv."""
    sources = [each | {"types": ODD_TYPES} if each["id"] == "odd" else each
               for each in riffle.tables(**TABLES, **ODD_TABLES)]
    riffle.flow(*INNER_FLOW, file="inner.riffle", parameters={"least": 0})
    steps = []
    for each in cases:
        steps += each.steps
        linked = {*each.ports, *(["errors"] if each.steps[-1].get("on_error") == "reject" else [])}
        steps += [writer(f"write-{each.name}-{port}", port_name(each, port),
                         path=f"out/{port_name(each, port)}.csv")
                  for port in sorted(linked)]
    riffle.flow(*sources, *steps)


def parse(text):
    return list(csv.reader(io.StringIO(text, newline="")))


def by_value(rows, digits=40):
    """With each number as its value, to so many digits."""
    def cell(text):
        is_number = re.fullmatch(r"-?\d+(\.\d+)?([eE][-+]?\d+)?", text)
        return Decimal(f"{Decimal(text):.{digits - 1}e}") if is_number else text
    return [[cell(text) for text in row] for row in rows]


def assert_like_an_export(rows, local, port, ordered, digits=10):
    """A database has its own trailing zeros and precision, and its messages show no values."""
    __tracebackhide__ = True
    if port == "errors":
        for found, expected in zip(sorted(rows[1:]), sorted(local[1:])):
            assert found[-1].split(": ")[0] == expected[-1].split(": ")[0]
        rows, local = ([row[:-1] for row in each] for each in (rows, local))
    rows, local = (by_value(each, digits) for each in (rows, local))
    if not ordered:
        rows, local = ([each[0], *sorted(each[1:], key=str)] for each in (rows, local))
    assert rows == local
