"""No step type or function goes untested on Spark, unless it is listed here as refused."""
import json
import re

from cases import CASES, INNER_FLOW, ODD
from harness import ROOT

REFUSED_STEPS = {"script", "sql"}


def test_the_cases_have_every_step_that_works_on_rows(riffle):
    documented = set(re.findall(r"^### ([a-z-]+)$", riffle.command("reference", "steps").stdout, re.MULTILINE))
    # Sources and outputs are not translated.
    translated = {name for name in documented if not re.match("read-|write-|table$", name)}
    used = {each["type"] for each in INNER_FLOW + [each for case in CASES + ODD for each in case.steps]}
    assert used == translated - REFUSED_STEPS
    assert all(f"`{name}`" in (ROOT / "docs/sql.md").read_text() for name in REFUSED_STEPS)


def test_the_cases_have_every_function(riffle):
    functions = set(re.findall(r"^\| `(\w+)\(", riffle.command("reference", "functions").stdout, re.MULTILINE))
    used = set(re.findall(r"(\w+)\(", json.dumps([case.steps for case in CASES + ODD])))
    assert len(functions) > 60 and functions - used == set()
