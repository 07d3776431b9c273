"""Several processes on one workspace, and on the same outputs."""
import json

import pytest

from harness import PROGRAM
from injection import choose
from jobs import (JOBS, AppendToTable, Job, Outputs, Persist, Sample, Save, check_recovery,
                  count_calls)


def finish_all(riffle, processes):
    for outcome in [riffle.finish(process) for process in processes]:
        assert outcome.status == 0, outcome.stderr


def check_together(job):
    for _ in range(3):
        job.advance()
        finish_all(job.riffle, [job.riffle.start(job.command) for _ in range(4)])
        is_right = job.state() == job.wanted()
        assert is_right
        assert job.riffle.litter() == []


@pytest.mark.parametrize("job", [job for job in JOBS if job.n_rows == Job.n_rows and job is not Save])
def test_four_at_once(riffle, job):
    check_together(job(riffle))


def test_four_appends_to_a_server_at_once(riffle, postgres):
    check_together(AppendToTable(riffle, postgres))


@pytest.mark.parametrize("job", [Job, Persist, Sample, Save])
def test_a_second_run_takes_nothing_from_one_that_is_under_way(riffle, job):
    """Without unnamed files, all that the first is making is in the second's sight."""
    riffle.environment["RIFFLE_FAULT_NAMED_ONLY"] = "1"
    job = job(riffle)
    for number in choose(count_calls(job, "changes")):
        job.advance()
        outcome = riffle.suffer(job.command, f"pause changes {number}", lambda: riffle.succeed(job.command))
        assert outcome.status == 0 and "not stored" not in outcome.stderr, outcome.stderr
        assert job.state() == job.wanted()
    check_recovery(job)


def test_each_run_gets_its_own_report_and_record(riffle):
    job = Outputs(riffle)
    job.advance()
    finish_all(riffle, [riffle.start(job.command) for _ in range(6)])
    for folder in "errors", "history":
        paths = (riffle.workspace / folder).rglob("*.json")
        assert len([json.loads(path.read_text()) for path in paths]) == 6


def test_no_change_of_a_setting_is_lost(riffle):
    for round in range(1, 6):
        settings = {"keep_reports": round, "max_size": f"{round}G",
                    "report_severity": ["info", "major"][round % 2]}
        finish_all(riffle, [riffle.start([PROGRAM, "config", name, str(value)])
                            for name, value in settings.items()])
        assert json.loads((riffle.workspace / "settings.json").read_text()) == settings
