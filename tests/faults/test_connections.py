"""A connection to PostgreSQL that drops gives an error, and never part of the rows."""
import pytest

from harness import writer
from injection import RUN, choose
from jobs import AppendToTable, Table, check_recovery, check_whole, count_calls

N_ROWS = 30000


def test_a_drop_while_reading(riffle, postgres):
    postgres.execute(f"create table t as select n from generate_series(1, {N_ROWS}) n")
    riffle.flow(postgres.reader(), writer())
    for number in choose(riffle.succeed(RUN, "traffic")):
        riffle.write("out.csv", ["old"])
        outcome = riffle.suffer(RUN, f"drop traffic {number}")
        if outcome.status:
            outcome.says("PostgreSQL", "onnect")
        assert riffle.lines() == (["old"] if outcome.status else ["n", *map(str, range(1, N_ROWS + 1))])


def test_a_server_that_ends_the_session_among_the_rows(riffle, postgres):
    query = (f"select n, case when n = {N_ROWS // 2} then pg_terminate_backend(pg_backend_pid()) end "
             f"from generate_series(1, {N_ROWS}) n")
    riffle.flow(postgres.reader(query=query), writer())
    riffle.run_fails("The connection to PostgreSQL was lost")
    assert not (riffle.folder / "out.csv").exists()


@pytest.mark.parametrize("job, fault, calls", [
    (Table, "drop", "traffic"), (AppendToTable, "drop", "traffic"), (AppendToTable, "kill", "traffic"),
    (AppendToTable, "kill", "changes"), (AppendToTable, "full", "changes")])
def test_a_fault_while_writing(riffle, postgres, job, fault, calls):
    job = job(riffle, postgres)
    for number in choose(count_calls(job, calls)):
        job.advance()
        old = job.state()
        outcome = riffle.suffer(RUN, f"{fault} {calls} {number}")
        if fault == "drop" and outcome.status:
            outcome.says("PostgreSQL", "onnect")
            assert job.state() == old or "may have been written" in outcome.stderr
        check_whole(job, old, outcome)
        check_recovery(job)
