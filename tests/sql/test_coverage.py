"""No step type or function goes untested on Spark, unless it is listed here as refused."""
import json
import re

import pytest
from cases import CASES, INNER_FLOW, ODD
from harness import ROOT, formulas, step, writer

REFUSED_STEPS = {"script", "sql"}


def test_the_cases_have_every_step_that_works_on_rows(riffle):
    documented = set(re.findall(r"^### ([a-z-]+)$", riffle.command("reference", "steps").stdout,
                                re.MULTILINE))
    # Sources and outputs are not translated.
    translated = {name for name in documented if not re.match("read-|write-|table$", name)}
    used = {each["type"] for each in INNER_FLOW + [each for case in CASES + ODD for each in case.steps]}
    assert used == translated - REFUSED_STEPS
    assert all(f"`{name}`" in (ROOT / "docs/sql.md").read_text() for name in REFUSED_STEPS)


def test_the_cases_have_every_function(riffle):
    functions = set(re.findall(r"^\| `(\w+)\(", riffle.command("reference", "functions").stdout,
                               re.MULTILINE))
    used = set(re.findall(r"(\w+)\(", json.dumps([case.steps for case in CASES + ODD])))
    assert len(functions) > 60 and functions - used == set()


@pytest.mark.parametrize("late", [[], [step("pivot", by=["s", "n"], names="n", expr="count(*)")]])
def test_what_spark_cannot_do_is_named_before_it_starts(riffle, late):
    refused = {"pattern": "regex_matches(s, s)", "syntax": r"regex_matches(s, 'a\Kb')",
               "places": "round(1.55, n)", "format": "format_date(today(), s)", "zone": "at_zone(now(), s)"}
    steps = [step("formula", name, "known", columns=formulas(f=text)) for name, text in refused.items()]
    steps += [step("script", "script", "known", command=["cat"]),
              step("sql", "sql", "known", query="select 1")]
    riffle.flow(*riffle.tables(t=["s,n", "a,1"]), *late, step("comment", "known"), *steps,
                *(writer(f"out-{each['id']}", each["id"]) for each in steps))
    program = riffle.write("bin/spark-sql", f"#!/bin/sh\ntouch {riffle.folder}/started\n")
    program.chmod(0o755)
    outcome = riffle.run("--backend", "spark", status=1,
                         environment={"PATH": f"{program.parent}:{riffle.environment['PATH']}"})
    assert all("Spark has no translation for" in outcome.step(each["id"])["error"] for each in steps)
    assert not (riffle.folder / "started").exists()
