"""Runs `riffle` with inject.c, which describes the faults and the calls."""
import os
import re
import signal
import subprocess
from random import Random

from harness import PROGRAM, PROGRAM_FAULT, ROOT, Outcome, Riffle

INJECTOR = os.environ.get("RIFFLE_FAULT_INJECTOR", ROOT / "build/tests/faults/libinject.so")
# How many of a command's calls a test strikes, one after another, and the seed that chooses them.
MOST_POINTS = int(os.environ.get("RIFFLE_FAULT_POINTS", 2))
SEED = os.environ.get("RIFFLE_FAULT_SEED", "")
RUN = [PROGRAM, "run", "flow.riffle"]


def choose(count, every=False):
    """The numbers from 1 to `count`, or some of them; each test gets others."""
    assert count > 0
    random = Random(SEED + os.environ["PYTEST_CURRENT_TEST"].split("::")[1])
    return sorted(random.sample(range(1, count + 1), count if every else min(count, MOST_POINTS)))


class Faulty(Riffle):
    """Its own folder, its workspace and its temporary files are all inside `top`."""

    def __init__(self, top):
        super().__init__(top / "flows")
        self.top = top
        self.folder.mkdir()
        (top / "temporary").mkdir()
        self.environment |= {"RIFFLE_WORKSPACE": str(top / "workspace"), "TMPDIR": str(top / "temporary")}

    def start(self, command, fault="none none 0", **options):
        sanitizer = f"{os.environ.get('ASAN_OPTIONS', '')}:verify_asan_link_order=0"
        injection = {"LD_PRELOAD": str(INJECTOR), "RIFFLE_FAULT": fault, "ASAN_OPTIONS": sanitizer}
        return subprocess.Popen(command, cwd=self.folder, env=self.environment | injection,
                                **{"stdin": subprocess.DEVNULL, "stdout": subprocess.PIPE,
                                   "stderr": subprocess.PIPE} | options)

    def finish(self, process):
        """Whatever went wrong, the command must have succeeded, said why not, or been killed."""
        __tracebackhide__ = True
        try:
            output = process.communicate(timeout=180)
        finally:
            process.kill()
        outcome = Outcome(subprocess.CompletedProcess([], process.returncode, *output))
        assert not PROGRAM_FAULT.search(outcome.stderr), outcome.stderr
        assert outcome.status in (0, 1, -signal.SIGKILL), f"exit status {outcome.status}:\n{outcome.stderr}"
        return outcome

    def suffer(self, command, fault, meanwhile=None, **options):
        """`meanwhile` is called during a pause."""
        __tracebackhide__ = True
        process = self.start(command, fault, **options)
        if meanwhile and is_paused(process):
            try:
                meanwhile()
            finally:
                process.send_signal(signal.SIGCONT)
        return self.finish(process)

    def succeed(self, command, calls="none"):
        """Returns how many such calls it made."""
        __tracebackhide__ = True
        outcome = self.suffer(command, f"none {calls} 0")
        assert outcome.status == 0, outcome.stderr
        return int(re.search(r"\[(\d+) calls]", outcome.stderr)[1])

    def litter(self):
        paths = [path for path in self.top.rglob("*")
                 if path.name.startswith(".") or path.parent.name == "temporary" or
                 path.name.endswith("-journal")]
        return [str(path.relative_to(self.top)) for path in paths]


def is_paused(process):
    """Waits until it is, or has ended."""
    return os.waitid(os.P_PID, process.pid, os.WSTOPPED | os.WEXITED | os.WNOWAIT).si_code == os.CLD_STOPPED
