import os
import shutil
import subprocess

import pytest
from harness import PROGRAM, ROOT


@pytest.mark.parametrize("arguments, words", [
    (["rnu", "flow.riffle"], "Did you mean “run”"),
    (["--fast"], "--fast"),
    (["run"], "needs FLOW"),
    (["run", "a", "b"], "“b” is one too many"),
    (["run", "a", "--fast"], "--fast"),
    (["run", "a", "--workers", "0"], "--workers"),
    (["run", "a", "--memory", "99M"], "100 MB"),
    (["run", "a", "--set", "x"], "NAME=VALUE"),
    (["preview", "a"], "STEP"),
    (["reference", "birds"], "birds"),
])
def test_wrong_usage(riffle, arguments, words):
    assert riffle.command(*arguments, status=2).says(words, "--help").stdout == ""


def test_help_and_version(riffle):
    overview = riffle.command("--help").stdout
    for command in "run", "show", "preview", "reference":
        assert f"\n  {command} " in overview
        assert f"riffle {command} " in riffle.command(command, "--help").stdout
    assert riffle.command("--version").stdout.startswith("riffle 0.")


def test_show_takes_an_encoding_and_standard_input(riffle):
    assert riffle.command("show", "-", "--encoding", "latin1", stdin=b"a,b\n\xe9,1\n").lines == ["a,b", "é,1"]
    riffle.command("show", "gone.csv", status=1).says("gone.csv")


def test_show_ends_quietly_on_a_closed_pipe(riffle):
    reading, writing = os.pipe()
    os.close(reading)
    done = subprocess.run([PROGRAM, "show", riffle.write("a.csv", ["a", "1"])], stdout=writing,
                          stderr=subprocess.PIPE)
    os.close(writing)
    assert (done.returncode, done.stderr) == (0, b"")


@pytest.mark.parametrize("place", ["app", "ui"])
def test_a_file_opens_in_the_editor(riffle, place):
    (riffle.folder / "app").mkdir()
    program = shutil.copy(PROGRAM, riffle.folder / "app")
    riffle.write("my data.csv", ["a"])
    riffle.command("my data.csv", program=program, status=1).says("not installed")
    riffle.write(f"{place}/riffle-editor", '#!/bin/sh\necho "$#:$1"\n').chmod(0o755)
    assert riffle.command("my data.csv", program=program).lines == ["1:my data.csv"]
    assert riffle.command(program=program).lines == ["0:"]
    riffle.command("gone.csv", program=program, status=1).says("gone.csv")


@pytest.mark.parametrize("topic", ["steps", "functions", "rules"])
def test_the_reference_pages_are_up_to_date(riffle, topic):
    committed = (ROOT / f"docs/{topic}.md").read_text(encoding="utf-8")
    assert riffle.command("reference", topic).stdout == committed, (
        f"refresh it with: build/app/riffle reference {topic} > docs/{topic}.md")
