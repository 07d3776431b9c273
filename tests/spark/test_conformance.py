"""Every step and function with SQL goes through one Spark session, and must give what a local run gives."""
import os
import shutil

import pytest
from cases import CASES, ODD, port_name
from comparing import SPARK_SETTINGS, by_value, chosen_cases, parse, write_flow
from harness import Riffle

ALL = CASES + ODD
MASTER = os.environ.get("RIFFLE_TEST_SPARK_MASTER", "local-cluster[2,1,1024]")


@pytest.fixture(scope="module")
def runs(tmp_path_factory, request):
    """The folder of both runs' outputs, and their records."""
    riffle = Riffle(tmp_path_factory.mktemp("conformance"))
    write_flow(riffle, chosen_cases(request))
    local = riffle.run(status=None)
    shutil.move(riffle.folder / "out", riffle.folder / "local")
    riffle.command("spark", "pair", "--master", MASTER, *(f"--conf={each}" for each in SPARK_SETTINGS))
    spark = riffle.run("--backend", "spark", "--profile", "pair", status=None, timeout=3000,
                       environment={"SPARK_LOCAL_IP": "127.0.0.1", "SPARK_SCALA_VERSION": "2.13"})
    riffle.write("record.json", spark.stdout)
    assert spark.json["backend"] == "spark" and "error" not in spark.json, spark.stderr
    return riffle, local, spark


@pytest.mark.parametrize("case", ALL, ids=lambda case: case.name)
def test_spark_gives_the_rows_of_a_local_run(runs, case):
    riffle, local, spark = runs
    for each in case.steps:
        for key in ("error", "rejected", "emptied"):
            assert spark.step(each["id"]).get(key) == local.step(each["id"]).get(key), (each["id"], key)
    for port in case.ports:
        found, expected = (parse(riffle.text(f"{folder}/{port_name(case, port)}.csv"))
                           for folder in ("out", "local"))
        if case.rough:
            found, expected = by_value(found, 13), by_value(expected, 13)
        assert found == expected, port
