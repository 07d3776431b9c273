import json
import os
import pty
import signal
import subprocess

import pytest
from harness import PROGRAM, formulas, reader, step, writer

NUMBERS = ["n", "1", "2", "3"]
MANY = "n\n" + "1234567\n" * 200_000


def start(riffle, *arguments, **options):
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
    return subprocess.Popen([PROGRAM, *arguments], cwd=riffle.folder, env=riffle.environment,
                            **pipes | options)


def test_the_summary_goes_to_standard_error(riffle):
    riffle.chain(NUMBERS, step("formula", "half", columns=formulas(h="1 / (n - 2)"), on_error="empty"))
    outcome = riffle.command("run", "flow.riffle").says("rows out", "half: 1 row failed", "Wrote 3 rows to")
    assert outcome.stdout == ""
    assert "\r" not in outcome.stderr


def test_only_builds_the_named_outputs(riffle):
    riffle.flow(*riffle.tables(numbers=NUMBERS), writer("a"), writer("b"), writer("c", path="-"))
    outputs = riffle.run("--only", "a", "--only", "b").json["outputs"]
    assert [output["status"] for output in outputs] == ["written", "written", "skipped"]


def test_parameters_keep_their_spelling(riffle):
    riffle.flow(step("table", csv="n\n2\n"), step("formula", columns=formulas(x="n * $rate", id="$id")),
                writer(path="${month}.csv"),
                parameters={"rate": "RATE", "id": 12345678901234567891, "month": 1})
    riffle.write("flow.riffle", "\ufeff" + riffle.text("flow.riffle").replace('"RATE"', "1.50"))
    riffle.run()
    assert riffle.lines("1.csv")[1] == "2,3.00,12345678901234567891"
    riffle.run("--set", "rate=0.290", "--set", "month=03")
    assert riffle.lines("03.csv")[1].startswith("2,0.580,")
    riffle.run_fails("rate", "must be a number", "high", arguments=["--set", "rate=high"])
    riffle.run_fails("Did you mean “rate”", arguments=["--set", "rat=1"])


def test_text_survives_the_c_locale(riffle):
    riffle.flow(step("table", csv="n\n1\n"), step("formula", columns=formulas(who="$wér")), writer("é"),
                parameters={"wér": ""}, file="flöw.riffle")
    plain = {"environment": {"LC_ALL": "C", "LANG": "C"}}
    riffle.command("run", "flöw.riffle", "--set", "wér=Zoë", "--only", "é", **plain).says("é.csv")
    assert riffle.lines("é.csv") == ["n,who", "1,Zoë"]
    assert "?" not in riffle.command("run", "--help", **plain).stdout


@pytest.mark.parametrize("content, words", [
    (None, "No such file"),
    ("", "empty"),
    ("a,b\n1,2\n", "not valid JSON"),
    ("[]", "not a flow"),
    ('{"riffle": 99, "novelty": 1}', "99"),
    pytest.param("[" * 100_000, "200", id="deep"),
    pytest.param(" " * (33 << 20), "32 MB", id="large"),
])
def test_a_flow_that_does_not_load_still_has_a_record(riffle, content, words):
    if content is not None:
        riffle.write("flow.riffle", content)
    record = riffle.run_fails("flow.riffle", words).json
    assert (record["status"], record["steps"]) == ("failed", [])
    assert words in record["error"]


def test_the_record_stays_out_of_the_data(riffle):
    riffle.flow(*riffle.tables(numbers=NUMBERS), writer(path="-"))
    outcome = riffle.run()
    assert outcome.lines == NUMBERS
    assert json.loads(outcome.stderr)["status"] == "ok"


@pytest.mark.parametrize("outputs, status", [("separate", 0), ("together", 1)])
def test_a_closed_pipe_is_quiet_unless_it_costs_a_file(riffle, outputs, status):
    riffle.flow(*riffle.tables(many=MANY), writer("printed", path="-"), writer(),
                settings={"outputs": outputs})
    with start(riffle, "run", "flow.riffle") as process:
        process.stdout.close()
        said = process.stderr.read()
    assert (process.returncode, bool(said)) == (status, bool(status))
    assert (riffle.text() == MANY) if status == 0 else not (riffle.folder / "out.csv").exists()


@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM])
def test_an_interrupt_leaves_the_old_output(riffle, number):
    riffle.write("out.csv", "old\n")
    riffle.flow(reader(path="-"), writer())
    with start(riffle, "run", "flow.riffle",
               preexec_fn=lambda: signal.signal(number, signal.SIG_DFL)) as process:
        # More than a pipe holds, so the run has begun when this returns; it then waits for the rest.
        process.stdin.write(MANY.encode())
        process.stdin.flush()
        process.send_signal(number)
        assert process.wait(60) == 130
    assert riffle.text() == "old\n"


def test_a_terminal_shows_progress(riffle):
    riffle.flow(reader(path="-"), writer())
    riffle.environment["TERM"] = "xterm"
    screen, terminal = pty.openpty()
    with start(riffle, "run", "flow.riffle", stderr=terminal) as process:
        os.close(terminal)
        shown = b""
        while b"rows written" not in shown:
            shown += os.read(screen, 100)
        process.communicate(b"n\n1\n")
    os.close(screen)
    assert (process.returncode, riffle.lines()) == (0, ["n", "1"])
