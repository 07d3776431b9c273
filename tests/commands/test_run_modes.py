"""Disabled steps, and runs on a sample."""

from harness import reader, step, writer

ROWS = 20_000


def test_a_disabled_step_skips_all_after_it(riffle):
    riffle.flow(*riffle.tables(t=["n", 1]), writer("good"), step("filter", where="broken >", mode="disabled"),
                step("union", source=["t", "filter"]), writer())
    assert riffle.run().step("out")["status"] == "skipped"
    assert (riffle.folder / "good.csv").exists() and not (riffle.folder / "out.csv").exists()


def test_a_step_for_runs_only_is_run(riffle):
    assert riffle.apply(["n", 1, 2], step("filter", where="n > 1", mode="run-only")) == ["n", "2"]


def sampled(riffle, *steps):
    riffle.write("in.csv", ["n", *range(ROWS)])
    riffle.write("out.csv", ["real"])
    riffle.flow(reader(), *steps)
    outcome = riffle.run("--sample", "5%")
    assert riffle.lines() == ["real"]
    assert not list(riffle.workspace.glob("results/*"))
    return [riffle.rows(output["path"]) for output in outcome.json["outputs"]]


def test_every_output_gets_the_same_draw(riffle):
    first, second = sampled(riffle, writer(), step("comment", persist=True),
                            writer("other", path="sub/out.csv"))
    assert first == second and 850 < len(first) < 1150


def test_the_right_side_stays_whole_even_from_the_same_source(riffle):
    (drawn,) = sampled(riffle, writer())
    (joined,) = sampled(riffle, step("join", source=["in", "in"], on=["n"], kind="inner"), writer())
    assert joined == drawn


def test_a_later_filter_does_not_change_the_draw(riffle):
    (drawn,) = sampled(riffle, writer())
    (filtered,) = sampled(riffle, step("sort", by=["n"]), step("filter", where="n % 2 = 0"), writer())
    assert filtered == [row for row in drawn if int(row["n"]) % 2 == 0]


def test_a_share_must_be_one(riffle):
    riffle.command("run", "flow.riffle", "--sample", "5", status=2).says("--sample")
