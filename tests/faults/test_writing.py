"""A kill, or a disk that is full, failing or read-only, leaves each file whole, and the next run is right."""
import os
import resource
import signal

import pytest

from injection import choose
from jobs import (JOBS, Append, AppendToTable, Job, NewFolders, Outputs, Parts, Persist, Sample, Save,
                  Setting, Spill, Table, check_recovery, check_whole, count_calls)

COMPLAINTS = {"full": ["No space left", "disk is full", "may be full"],
              "error": ["Input/output error", "disk I/O error", "may be full"]}


def strike_changes(job, fault, every=False):
    for number in choose(count_calls(job, "changes"), every):
        job.advance()
        old = job.state()
        outcome = job.riffle.suffer(job.command, f"{fault} changes {number}")
        if fault == "kill":
            assert (outcome.status == -signal.SIGKILL) == ("[fault]" in outcome.stderr)
        elif outcome.status:
            said = outcome.stderr + outcome.stdout
            assert any(words in said for words in COMPLAINTS[fault]), said
        check_whole(job, old, outcome)
        check_recovery(job)


@pytest.mark.parametrize("fault", ["kill", "full", "error"])
@pytest.mark.parametrize("job", JOBS)
def test_a_fault_at_any_change(riffle, job, fault):
    strike_changes(job(riffle), fault)


@pytest.mark.parametrize("job, fault", [(Persist, "kill"), (Parts, "error"), (AppendToTable, "kill")])
def test_a_fault_at_every_change(riffle, job, fault):
    strike_changes(job(riffle), fault, every=True)


@pytest.mark.parametrize("job", [Job, Spill, NewFolders, Persist, Sample, Save])
def test_a_kill_on_a_file_system_without_unnamed_files(riffle, job):
    riffle.environment["RIFFLE_FAULT_NAMED_ONLY"] = "1"
    strike_changes(job(riffle), "kill")


@pytest.mark.parametrize("job", [Outputs, Table])
def test_a_limit_on_the_size_of_files(riffle, job):
    """This reaches the writes of libraries too, which cannot be injected into."""
    job = job(riffle)
    job.n_rows = 1500
    count_calls(job, "none")
    for kilobytes in choose(160):
        job.advance()
        old = job.state()
        limit = (kilobytes * 1000,) * 2
        outcome = riffle.suffer(job.command, "none none 0",
                                preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, limit))
        check_whole(job, old, outcome)
    check_recovery(job)


def run_with_read_only(job, folder):
    folders = [folder, *(path for path in folder.rglob("*") if path.is_dir())]
    for path in folders:
        path.chmod(0o555)
    # Root obeys permissions once it has given up the right not to.
    humbled = ["setpriv", "--bounding-set=-dac_override"] if os.geteuid() == 0 else []
    outcome = job.riffle.suffer(humbled + job.command, "none none 0")
    for path in folders:
        path.chmod(0o700)
    return outcome


@pytest.mark.parametrize("job, folder, fails", [
    (Outputs, "flows", True), (Parts, "flows", True), (Table, "flows", True), (Save, "flows", True),
    (Spill, "temporary", True), (Sample, "workspace", True), (Setting, "workspace", True),
    (Outputs, "workspace", False), (Persist, "workspace", False), (Append, "workspace", False)])
def test_a_read_only_folder(riffle, job, folder, fails):
    job = job(riffle)
    count_calls(job, "none")
    job.advance()
    old = job.state()
    outcome = run_with_read_only(job, riffle.top / folder)
    assert outcome.status == fails
    assert any(words in outcome.stderr + outcome.stdout for words in ["Permission denied", "readonly"])
    check_whole(job, old, outcome)
    check_recovery(job)
