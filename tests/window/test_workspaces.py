"""Preferences, workspaces, the report browser and schedules."""

import json
import os
from pathlib import Path

from driver import BUTTON, LABEL
from flows import ORDERS
from harness import step, writer


def settings_of(workspace):
    path = Path(workspace) / "settings.json"
    return json.loads(path.read_text()) if path.exists() else {}


def test_preferences_belong_to_the_workspace(start, riffle, monkeypatch):
    first = os.environ["RIFFLE_WORKSPACE"]
    path = riffle.flow(*riffle.tables(orders=ORDERS), step("sort", by=["id"], persist=True), writer())
    riffle.command("run", path)
    editor = start(path)
    editor.expect("5 rows")
    editor.press("ctrl+shift+p")
    editor.wait_active("Preferences")
    dialog = editor.find("Preferences")
    editor.click("Clear", LABEL, dialog)
    editor.expect("There are none now.", dialog)
    editor.click("Do Not Report", LABEL, dialog)
    editor.wait(editor.popups, "the severities")
    editor.press("End", "Return")
    editor.wait(lambda: not editor.popups(), "the list to close")
    editor.fill("Room for Persisted Results", "lots", dialog)
    editor.press("Return")
    editor.expect("lots", dialog)
    editor.fill("Reports to Keep", "3", dialog)
    editor.click("Close", BUTTON, dialog)
    editor.wait(lambda: settings_of(first) == {"report_severity": "critical", "keep_reports": 3}, "settings")

    editor.pick("Workspace", "New Workspace…", within=editor.application)
    editor.fill("Name", "R&D", editor.find("New Workspace"))
    editor.press("Return")
    editor.find("Workspace: R&D", LABEL, editor.find("Workspace", BUTTON))
    editor.quit()

    monkeypatch.delenv("RIFFLE_WORKSPACE")
    editor = start(path)
    editor.find("Workspace: R&D", LABEL, editor.find("Workspace", BUTTON))
    editor.pick("Workspace", "Default", within=editor.application)
    editor.find("Workspace: Default", LABEL, editor.find("Workspace", BUTTON))


def test_the_browser_compares_searches_exports_and_jumps(start, riffle):
    riffle.command("config", "report_severity", "minor")
    sources = riffle.tables(orders=ORDERS)
    riffle.command("run", riffle.flow(*sources, writer(), step("limit", "spare", rows=1), name="Sales"))
    path = riffle.flow(*sources, step("sort", label="R&D <b>", by=["id"]), step("sort", by=["id"]), writer(),
                       name="Sales")
    riffle.command("run", path)
    errors = Path(os.environ["RIFFLE_WORKSPACE"]) / "errors"
    (errors / "7_Other_major_20200101000000000.json").write_text("{")

    editor = start(path)
    editor.click("Reports", LABEL, editor.region("Issues"))
    files, report = editor.region("Report Files"), editor.region("Report")
    editor.expect("Damaged: 7_Other_major_20200101000000000.json", files)
    editor.expect("1 new and 1 gone", report)
    editor.expect("Gone since the previous report", report)
    editor.click("Search", within=files)
    editor.type("spare")
    editor.expect("1 of 3 reports", files)

    editor.click("Export", BUTTON)
    editor.wait(editor.popups, "the menu")
    editor.press("Return")
    editor.choose_file("Save as HTML", riffle.folder / "report.html")
    editor.expect("Exported to report.html", editor.application)
    assert "R&amp;D &lt;b&gt;" in riffle.text("report.html")

    name = editor.find("Step Name", within=editor.form)
    editor.click("Go to Step", LABEL, report)
    editor.wait(lambda: editor.text(name) == "R&D <b>", "its step to be selected")


def test_schedules_are_added_and_removed_or_shown_for_cron(start, riffle, monkeypatch):
    riffle.write("bin/systemctl", ["#!/bin/sh", 'test ! -e "$0.absent"']).chmod(0o755)
    monkeypatch.setenv("PATH", f"{riffle.folder}/bin:{os.environ['PATH']}")
    units = Path(os.environ["XDG_CONFIG_HOME"]) / "systemd/user"
    inner = riffle.flow(step("input"), writer("kept", label="Archive"), step("output", source="input"),
                        file="inner.riffle")
    editor = start(riffle.flow(*riffle.tables(orders=ORDERS), step("subflow", path=inner.name, label="Tidy"),
                               writer(), writer("other", label="R&D")))
    editor.expect("5 rows")
    editor.press("ctrl+shift+t")
    editor.wait_active("Schedule")
    dialog = editor.find("Schedule")
    editor.expect("Tidy › Archive", dialog)
    editor.click("R&D", LABEL, dialog)
    editor.click("Add Schedule", LABEL, dialog)
    editor.expect("Every day at 06:00", dialog)
    (service,) = editor.wait(lambda: list(units.glob("*.service")), "the service")
    assert "--only" in service.read_text() and "other" not in service.read_text().split("--only", 1)[1]
    assert "subflow/kept" in service.read_text()

    riffle.write("bin/systemctl.absent", "")
    editor.click("Remove Schedule", BUTTON, dialog)
    editor.expect("0 6 * * * ", dialog)
    editor.wait(lambda: not list(units.glob("*.timer")), "the timer to go")


def test_a_report_from_elsewhere_opens(start, riffle):
    issue = {"severity": "MAJOR", "issueType": "PERFORMANCE", "description": "Too <slow>", "why": "Because",
             "suggestion": "Hurry", "transformationName": "Sorter"}
    foreign = riffle.write("foreign.json", json.dumps(
        {"flowIssues": [{"flowId": 616, "flowName": "Theirs", "severity": "MAJOR", "issues": [issue]}]}))
    editor = start(riffle.flow(*riffle.tables(orders=ORDERS)))
    editor.expect("5 rows")
    editor.click("Reports", LABEL, editor.region("Issues"))
    editor.region("Report Files")
    editor.click("Open…", BUTTON)
    editor.choose_file("Open Report", foreign)
    editor.expect("Too <slow>", editor.region("Report"))
