"""Schedules, with a stand-in for systemctl that only notes what it is asked."""
import os
import re
import subprocess

import pytest

from harness import PROGRAM, reader, step, writer

FLOW = "a \"b\" it's 100%h $HOME \\ é/my flow.riffle"


@pytest.fixture
def units(riffle):
    riffle.write("bin/systemctl",
                 ["#!/bin/sh", 'echo "$@" >> "$0.log"', 'test "$2" != "$REFUSED"']).chmod(0o755)
    riffle.environment |= {"XDG_CONFIG_HOME": str(riffle.folder / "config"),
                           "PATH": f"{riffle.folder}/bin:{os.environ['PATH']}"}
    riffle.write(f"{os.path.dirname(FLOW)}/in.csv", ["n", "1"])
    riffle.flow(reader(), writer(), writer("other"), file=FLOW)
    return riffle.folder / "config/systemd/user"


def read_command(service):
    """The words of ExecStart, as systemd.service(5) says that they are read."""
    line = re.search(r"^ExecStart=\S+ (.*)", service.read_text(), re.MULTILINE)[1]
    words = re.findall(r'"((?:\\.|[^"\\])*)"', re.sub(r"([%$])(.)", lambda m: m[1] * (m[1] == m[2]), line))
    return [word.encode().decode("unicode_escape").encode("latin-1").decode() for word in words]


@pytest.mark.parametrize("when, calendar, described", [
    (["hour", "--at", "00:15"], "*-*-* *:15:00", "Every hour at minute 15"),
    (["weekday"], "Mon..Fri *-*-* 06:00:00", "Monday to Friday at 06:00"),
    (["week", "--day", 7, "--at", "23:05"], "Sun *-*-* 23:05:00", "Every Sunday at 23:05"),
    (["month", "--day", 28], "*-*-28 06:00:00", "On day 28 of every month"),
])
def test_add_list_and_remove(riffle, units, when, calendar, described):
    (name,) = riffle.command("schedule", FLOW, "--only", "out", "--every", *when).lines
    timer, service = units / f"{name}.timer", units / f"{name}.service"
    assert f"OnCalendar={calendar}\n" in timer.read_text()
    assert read_command(service) == [str(PROGRAM), "run", str(riffle.folder / FLOW), "--workspace",
                                     riffle.environment["RIFFLE_WORKSPACE"], "--only", "out"]
    verified = subprocess.run(["systemd-analyze", "verify", "--man=no", "--recursive-errors=no", timer,
                               service],
                              capture_output=True, text=True)
    assert verified.returncode == 0 and name not in verified.stderr, verified.stderr

    (line,) = riffle.command("schedule", FLOW).lines
    assert name in line and described in line and FLOW in line
    assert riffle.command("schedule", "another.riffle").lines == []
    riffle.command("schedule", "--remove", name)
    assert list(units.iterdir()) == []
    for verb in "enable", "disable":
        assert f"--user {verb} --now {name}.timer" in riffle.lines("bin/systemctl.log")


def test_without_systemd_the_cron_line_runs_the_flow(riffle, units):
    (line,) = riffle.command("schedule", FLOW, "--every", "day", "--at", "7:30", status=1,
                             environment={"REFUSED": "show-environment"}).says("crontab").lines
    assert line.startswith("30 7 * * * ") and not re.search(r"(?<!\\)%", line) and not units.exists()
    subprocess.run(["sh", "-c", line.split(" ", 5)[5].replace("\\%", "%")], check=True)
    assert riffle.lines(f"{os.path.dirname(FLOW)}/out.csv") == ["n", "1"]


def test_what_cannot_work_is_not_scheduled(riffle, units):
    riffle.command("schedule", FLOW, "--every", "month", "--day", 31, status=2).says("28")
    riffle.command("schedule", FLOW, "--every", "day", "--only", "in", status=1).says("not an output")
    riffle.command("schedule", FLOW, "--every", "day", status=1, environment={"REFUSED": "enable"})
    riffle.command("schedule", FLOW, "--every", "day", "--set", "url=postgresql://me:secret@/shop",
                   status=2).says("password")
    riffle.command("schedule", "--remove", "riffle-none", status=1).says("no schedule")
    assert riffle.command("schedule").lines == []


def test_a_parameter_that_is_a_password_is_not_scheduled(riffle, units):
    source = step("read-database", url="postgresql://ann:${word}@/${shop}", table="t")
    riffle.flow(source, writer(), parameters={"word": "", "shop": "north"})
    arguments = ("schedule", "flow.riffle", "--every", "day", "--cron", "--set")
    assert "south" in riffle.command(*arguments, "shop=south").stdout
    assert not riffle.command(*arguments, "word=hush", status=1).says("password").stdout
