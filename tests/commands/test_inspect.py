"""The inspect and config commands, and the reports that runs write."""
import json
import re
import shutil

from databases import Sqlite
from harness import ROOT, reader, step, writer

TABLE = ["n,k", "3,b", "1,a", "2,a"]


def findings(riffle, *arguments):
    report = riffle.command("inspect", "flow.riffle", "--json", *arguments).json
    return [(flow["flowName"], issue["rule"]) for flow in report["flowIssues"] for issue in flow["issues"]]


def reports(riffle):
    return sorted(path.name for path in riffle.workspace.glob("errors/*"))


def test_a_subflow_that_is_used_twice_is_reported_and_fixed_once(riffle):
    riffle.flow(step("input", source=[]), step("sort", by=["n"]), step("sort", by=["n"]), step("output"),
                file="inner.riffle")
    riffle.write("in.csv", TABLE)
    riffle.flow(reader(), step("subflow", path="inner.riffle"), step("subflow", path="inner.riffle"),
                writer())
    assert findings(riffle) == [("inner", "wasted-sort"), ("flow", "missing-file-fails")]
    assert findings(riffle, "--fix") == [("flow", "missing-file-fails")]
    riffle.run()
    assert riffle.lines() == ["n,k", "1,a", "2,a", "3,b"]


def test_fix_merges_whole_chains_and_keeps_the_outputs(riffle):
    riffle.write("in.csv", TABLE)
    riffle.flow(reader(), step("filter", where="n > 1"), writer("x"), step("limit", rows=1),
                reader("again", path="./in.csv"), step("filter", where="n>1"), writer("y", "filter-2.rest"))
    assert findings(riffle, "--fix") == [("flow", "missing-file-fails")]
    assert [entry["id"] for entry in riffle.run().json["steps"]] == ["in", "filter", "x", "y"]
    assert (riffle.lines("x.csv"), riffle.lines("y.csv")) == (["n,k", "3,b", "2,a"], ["n,k", "1,a"])


def test_fix_leaves_an_incremental_source_its_mark(riffle):
    database = Sqlite(riffle.folder)
    riffle.write("in.csv", TABLE)
    riffle.flow(reader(incremental=True), writer(), reader("again", path="in.csv", incremental=True),
                database.writer(if_exists="append"))
    riffle.run()
    findings(riffle, "--fix")
    riffle.run()
    assert database.rows("select count(*) from copy") == ["3"]


def test_fix_keeps_a_sort_whose_pattern_matches_fewer_columns_later(riffle):
    riffle.chain(["wk1,wk2,id", "2,1,a", "1,1,b"], step("sort", by=["wk*"]), step("select", drop=["wk1"]),
                 step("sort", by=["wk*"]))
    findings(riffle, "--fix")
    riffle.run()
    assert riffle.lines() == ["wk2,id", "1,b", "1,a"]


def test_a_url_of_the_wrong_kind_is_not_repeated(riffle):
    riffle.flow(step("read-database", url=["postgresql://ann:hush@/shop"]))
    assert "hush" not in riffle.command("inspect", "flow.riffle", status=1).says("url").stderr


def test_inspect_runs_no_script(riffle):
    riffle.chain(TABLE, step("script", command=["touch", "ran"]))
    assert "INFO missing-file-fails at “in”" in riffle.command("inspect", "flow.riffle").stdout
    assert not (riffle.folder / "ran").exists()


def test_fail_on(riffle):
    riffle.chain(TABLE)
    for severity, status in ("minor", 0), ("INFO", 1), ("dire", 2):
        riffle.command("inspect", "flow.riffle", "--fail-on", severity, status=status)


def test_a_dismissed_finding_is_silent_but_still_stops_a_run(riffle):
    riffle.chain(TABLE, step("filter", where="nope", dismissed={"broken-step": "Comes next month"}),
                 dismissed={"missing-file-fails": "It must be there"})
    assert findings(riffle) == []
    riffle.run_fails("nope")


def test_config(riffle):
    assert riffle.command("config", "report_severity").lines == ["none"]
    riffle.command("config", "keep_reports", 3)
    assert "keep_reports 3" in riffle.command("config").lines
    riffle.command("config", "report_severity", "dire", status=1).says("critical")
    riffle.command("config", "keep_report", status=2).says("keep_reports")
    riffle.command("config", "keep_reports", "--reset")
    assert riffle.command("config", "--json").json["keep_reports"] == 20
    riffle.command("config", "check_full_data", "false")
    assert riffle.command("config", "--json").json["check_full_data"] is False


def test_a_copy_with_the_same_id_keeps_its_own_reports(riffle):
    riffle.command("config", "report_severity", "info")
    riffle.command("config", "keep_reports", 2)
    riffle.write("in.csv", TABLE)
    for file in "copy.riffle", "flow.riffle":
        riffle.flow(reader(), writer(), file=file, id="../7_a", name="R&D / Café")
    riffle.command("run", "copy.riffle")
    (of_copy,) = reports(riffle)
    assert re.fullmatch(r"-7-a_R_D_Café_info_\d{17}\.json", of_copy)
    for _ in range(3):
        riffle.run()
    assert len(reports(riffle)) == 3 and of_copy in reports(riffle)


def test_a_flow_that_does_not_load_is_reported(riffle):
    riffle.command("config", "report_severity", "critical")
    riffle.write("flow.riffle", "{")
    riffle.run(status=1)
    (name,) = reports(riffle)
    assert re.fullmatch(r"[0-9a-f]{12}_flow_critical_\d{17}\.json", name)


def test_the_troubled_example_shows_every_severity(riffle):
    shutil.copytree(ROOT / "data", riffle.folder, dirs_exist_ok=True)
    report = riffle.command("inspect", "troubled.riffle", "--json").json
    assert len(report["flowIssues"]) == 2
    assert {issue["severity"] for flow in report["flowIssues"] for issue in flow["issues"]} == {
        "CRITICAL", "MAJOR", "MINOR", "INFO"}
    ran = riffle.command("run", "troubled.riffle").says("source-query", "join-multiplies", "repeated-work")
    assert "wasted-sort" not in ran.stderr


def test_the_sound_example_has_nothing_above_info(riffle):
    shutil.copytree(ROOT / "data", riffle.folder, dirs_exist_ok=True)
    riffle.command("config", "report_severity", "minor")
    riffle.command("run", "sales.riffle")
    assert reports(riffle) == []
    assert json.loads(riffle.command("inspect", "sales.riffle", "--json").stdout)["severity"] == "INFO"
