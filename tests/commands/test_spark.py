"""Profiles, and what happens around a Spark job. The results of real ones are checked in tests/spark."""
import signal
import subprocess
import time
from pathlib import Path

import pytest

from harness import PROGRAM, reader, step, writer
from mock_spark import PLACES, MockSpark, path_without_spark

SPARK = ("--backend", "spark")


@pytest.fixture
def spark(riffle):
    riffle.write("in.csv", PLACES)
    riffle.flow(reader(), writer(), settings={"temp_dir": "tmp"})
    return MockSpark(riffle.folder / "bin", riffle.environment)


def add_cluster(riffle, name="far"):
    riffle.command("spark", name, "--master", "yarn", "--executors", 8, "--memory", "4g", "--folder",
                   f"file:{riffle.folder}/{name}", "--conf", "spark.a=$(x) ${y}", "--conf",
                   "spark.s3.secret.key=hunter2")


def test_profiles_are_made_changed_shown_and_deleted(riffle):
    add_cluster(riffle)
    riffle.command("spark", "near", "--conf", "spark.b=1", "--conf", "spark.c=2", "--memory", "1g")
    riffle.command("spark", "near", "--unset", "spark.b", "--conf", "spark.c=3=4", "--memory", "")
    assert riffle.command("spark", "--json").json == {
        "far": {"master": "yarn", "executors": 8, "memory": "4g", "folder": f"file:{riffle.folder}/far",
                "conf": {"spark.a": "$(x) ${y}", "spark.s3.secret.key": "(hidden)"}},
        "near": {"master": "local[*]", "conf": {"spark.c": "3=4"}}}
    assert (riffle.workspace / "spark-profiles.json").stat().st_mode & 0o077 == 0
    riffle.command("spark", "far", "--delete")
    assert riffle.command("spark").lines == ["near", "  master local[*]", "  spark.c=3=4"]
    riffle.command("spark", "neer", status=1).says("“near”")


@pytest.mark.parametrize("option, value, words", [
    ("--master", "--evil", "master"), ("--memory", "lots", "8g"), ("--executors", "-1", "whole number"),
    ("--conf", "password=hunter2", "spark."), ("--conf", "spark.master=yarn", "master"),
    ("--folder", "relative", "absolute"), ("--folder", "hdfs:///a b", "letters"),
    ("--folder", "s3a://key:hunter2/x@bucket/a", "password"),
])
def test_a_wrong_profile_is_refused(riffle, option, value, words):
    assert "hunter2" not in riffle.command("spark", "p", f"{option}={value}", status=2).says(words).stderr
    assert riffle.command("spark").lines == []


def test_a_damaged_file_of_profiles_is_named_and_kept(riffle):
    add_cluster(riffle)
    path = riffle.workspace / "spark-profiles.json"
    path.write_text('{"far": {"mastr": "yarn"}}')
    riffle.command("spark", "near", "--master", "local", status=1).says("spark-profiles.json", "mastr")
    assert "mastr" in path.read_text()


def test_without_spark_choosing_it_says_what_to_install(riffle):
    riffle.environment["PATH"] = path_without_spark()
    assert riffle.apply(PLACES) == PLACES
    riffle.run_fails("spark-sql", "pyspark", arguments=SPARK)
    riffle.command("sample", "flow.riffle", "in", "--kind", "first", *SPARK, status=1).says("spark-sql",
                                                                                            "pyspark")


def test_the_rows_come_back_in_one_file_and_nothing_is_left(riffle, spark):
    outcome = riffle.run(*SPARK)
    assert riffle.lines() == PLACES
    assert (outcome.json["backend"], outcome.step("in")["rows_out"], outcome.json["outputs"][0]["rows"]) == \
        ("spark", 3, 3)
    launch, = spark.launches
    assert launch["arguments"][:2] == ["--master", "local[*]"] and \
        "spark.ui.enabled=false" in launch["arguments"]
    assert Path(launch["folder"]).parent == riffle.folder / "tmp"
    assert not list((riffle.folder / "tmp").iterdir()) and not spark.is_running()


@pytest.mark.parametrize("source", [
    step("read-json", path="in.jsonl"), step("table", csv="\n".join(PLACES)), reader(path="-"),
    reader(query="select * from source"), reader(incremental=True),
])
def test_every_local_source_is_handed_over(riffle, spark, source):
    riffle.flow(reader(), step("write-json", path="in.jsonl"))
    riffle.run()
    riffle.flow(source, writer(path="-"))
    assert riffle.command("run", "flow.riffle", *SPARK, stdin=riffle.text("in.csv")).lines == PLACES


def test_rows_that_a_source_rejects_are_handed_over_too(riffle, spark):
    riffle.write("in.csv", PLACES * 9 + ["Bern,a,extra"])
    for settings in ({}, {"query": "select * from source"}):
        riffle.flow(reader(on_error="reject", **settings), writer(source="in.errors"))
        local = riffle.run(status=None)
        expected = riffle.lines()
        assert riffle.run(*SPARK, status=local.status).step("in").get("rejected") == \
            local.step("in").get("rejected")
        assert riffle.lines() == expected


def test_the_flow_chooses_spark_unless_the_command_says_otherwise(riffle, spark):
    riffle.flow(reader(), writer(), settings={"backend": "spark"})
    assert "backend" not in riffle.run("--backend", "local").json and \
        "backend" not in riffle.run("--sample", "50%").json
    assert not spark.launches
    assert riffle.run().json["backend"] == "spark"
    for wrong in (["--backend", "flink"], ["--backend", "local", "--profile", "x"],
                  [*SPARK, "--sample", "1%"]):
        riffle.run(*wrong, status=2)


def test_outputs_that_share_a_profile_share_a_job(riffle, spark):
    add_cluster(riffle)
    riffle.flow(reader(), step("comment", note="shared"), writer("a", spark_profile="far"), writer("b"),
                writer("c", spark_profile="far"))
    outcome = riffle.run(*SPARK)
    assert riffle.lines("a.csv") == riffle.lines("b.csv") == riffle.lines("c.csv") == PLACES
    far, near = spark.launches
    assert far["arguments"][:2] == ["--master", "yarn"] and near["arguments"][:2] == ["--master", "local[*]"]
    assert {"spark.executor.instances=8", "spark.executor.memory=4g", "spark.a=$(x) ${y}"} <= \
        set(far["arguments"])
    assert [sum(each.startswith("INSERT") for each in launch["statements"]) for launch in (far, near)] == \
        [2, 1]
    assert [sum(each.startswith("CACHE") for each in launch["statements"]) for launch in (far, near)] == \
        [2, 1]
    assert outcome.step("a")["spark_profile"] == "far"
    assert not list((riffle.folder / "far").iterdir())


def test_secrets_are_neither_on_the_command_line_nor_in_messages(riffle, spark):
    add_cluster(riffle)
    spark.set_mode("fail")
    outcome = riffle.run_fails("Step “out”", "No room", "(hidden)", arguments=["--profile", "far"])
    launch, = spark.launches
    assert launch["secrets"] == "spark.s3.secret.key=hunter2\n"
    assert "hunter2" not in outcome.stdout + outcome.stderr + " ".join(launch["arguments"])
    assert "B.java" not in outcome.stderr

    riffle.flow(reader(path="s3a://key:hunter2@bucket/in.csv"), writer(path="s3a://key:hunter2@bucket/out"))
    outcome = riffle.run_fails("password", arguments=SPARK)
    assert "hunter2" not in outcome.stdout + outcome.stderr


@pytest.mark.parametrize("mode, words", [
    ("crash", "Spark did not start: Exception in thread \"main\" No route to the master\n"),
    ("fail", "No room"), ("lose", "counted 3 rows, but 2 came back"),
])
def test_a_failed_job_leaves_the_old_file(riffle, spark, mode, words):
    riffle.write("out.csv", ["old"])
    spark.set_mode(mode)
    riffle.run_fails(words, arguments=SPARK)
    assert riffle.lines() == ["old"] and not list((riffle.folder / "tmp").iterdir())


@pytest.mark.parametrize("steps, words", [
    ([reader(), step("script", command=["cat"]), step("sql", query="select * from script"), writer()],
     ["“script”", "“sql”"]),
    ([reader(path="file:///nowhere/in.csv", encoding="UTF-16"), writer()], ["encoding"]),
    ([reader(path="file:///nowhere/in.csv", incremental=True), writer()], ["incremental"]),
    ([step("read-excel", path="file:///nowhere/in.xlsx"), writer()], ["only CSV and Parquet"]),
    ([reader(), writer(path="file:///nowhere/out", for_excel=True)], ["for_excel"]),
    ([reader(), step("write-excel", path="file:///nowhere/out.xlsx")], ["only CSV and JSON"]),
    ([reader(incremental=True), step("write-database", url="sqlite:a.db", table="t", if_exists="append")],
     ["appends"]),
    ([reader(path="file:///nowhere/*/in.csv"), writer(path="file:/nowhere/out")],
     ["where the step “in” reads"]),
    ([reader(), writer(spark_profile="fra")], ["Spark profile “fra”"]),
    ([reader(), step("filter", where="nope = 1"), writer()], ["nope"]),
])
def test_what_cannot_run_there_is_named_before_anything_is_submitted(riffle, spark, steps, words):
    riffle.flow(*steps)
    riffle.run_fails(*words, arguments=SPARK)
    assert not spark.launches


def test_a_cluster_needs_a_folder(riffle, spark):
    riffle.command("spark", "far", "--master", "yarn")
    riffle.run_fails("needs a folder", arguments=["--profile", "far"])
    assert not spark.launches


@pytest.mark.parametrize("number, status", [(signal.SIGINT, 130), (signal.SIGKILL, -signal.SIGKILL)])
def test_a_job_ends_with_the_command_and_the_next_tidies_up(riffle, spark, number, status):
    add_cluster(riffle)
    spark.set_mode("hang")
    with subprocess.Popen([PROGRAM, "run", "flow.riffle", "--profile", "far"], cwd=riffle.folder,
                          env=riffle.environment,
                          preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL)) as process:
        while not spark.is_hanging() and process.poll() is None:
            time.sleep(0.02)
        process.send_signal(number)
    assert process.returncode == status and not (riffle.folder / "out.csv").exists()
    for attempt in range(500):
        time.sleep(0.02 * spark.is_running())
    assert not spark.is_running() and list((riffle.folder / "far").iterdir())
    spark.set_mode("")
    riffle.run("--profile", "far")
    assert not list((riffle.folder / "far").iterdir()) and not list((riffle.folder / "tmp").iterdir())


def test_a_sample_from_spark_is_listed_previewed_and_refreshed_there(riffle, spark):
    id = riffle.command("sample", "flow.riffle", "in", "--kind", "first", *SPARK).stdout.strip()
    assert riffle.command("preview", "flow.riffle", "out", "--json").json["samples"] == [id]
    assert riffle.command("preview", "flow.riffle", "out").lines == PLACES
    riffle.command("samples", "flow.riffle", "--refresh", id)
    assert len(spark.launches) == 2


@pytest.mark.parametrize("source",
                         [reader(path="file:///nowhere/in.csv"), step("read-parquet", "in", path="in.csv")])
def test_a_source_for_spark_says_what_to_do_and_is_not_broken(riffle, spark, source):
    riffle.flow(source, step("filter", where="a > 1"), writer())
    riffle.command("preview", "flow.riffle", "filter", status=1).says("take a sample on Spark")
    riffle.run_fails("--backend spark")
    riffle.command("inspect", "flow.riffle", "--fail-on", "minor")
    assert not spark.launches


def test_a_local_run_does_not_take_an_address_for_a_path(riffle, spark):
    riffle.flow(reader(), writer(path="hdfs:///out.csv"))
    riffle.run_fails("--backend spark")
    assert not list(riffle.folder.glob("hdfs*"))
