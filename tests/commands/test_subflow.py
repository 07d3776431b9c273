from harness import formulas, reader, step, writer


def inner(riffle, where="n >= $least"):
    riffle.flow(step("input", "rows"), step("filter", "f", where=where), step("output", "big"),
                step("output", "small", "f.rest"), file="lib/inner.riffle", parameters={"least": 0})


def subflow(**settings):
    return step("subflow", "sub", **{"path": "lib/inner.riffle"} | settings)


def test_ports_and_parameters(riffle):
    inner(riffle)
    riffle.flow(*riffle.tables(t=["n", *range(4)]), subflow(parameters={"least": "${from}"}), writer(),
                writer("small", "sub.small"), parameters={"from": 1})
    outcome = riffle.run("--set", "from=3")
    assert (riffle.lines(), riffle.lines("small.csv")) == (["n", "3"], ["n", "0", "1", "2"])
    assert [outcome.step("sub")[key] for key in ("status", "rows_in", "rows_out")] == ["ran", 4, 1]
    assert outcome.step("sub/f")["rows_in"] == 4


def test_a_persisted_subflow_follows_edits_to_its_file(riffle):
    inner(riffle)
    riffle.chain(["n", 1, 2], subflow(persist=True))
    riffle.run()
    assert riffle.run().step("sub")["status"] == "cached"
    inner(riffle, "n > 1")
    riffle.run()
    assert riffle.lines() == ["n", "2"]


def test_its_paths_are_its_own_and_it_needs_no_input(riffle):
    riffle.write("lib/in.csv", ["n", 7])
    riffle.flow(reader(), step("output"), file="lib/inner.riffle")
    riffle.flow(subflow(source=[]), writer())
    riffle.run()
    assert riffle.lines() == ["n", "7"]


def test_an_error_names_the_step_inside(riffle):
    inner(riffle, "1 / n > 0")
    outcome = riffle.apply_fails(["n", 0], subflow(), naming=["“sub/f”", "in.csv, line 2"])
    assert outcome.step("sub")["status"] == "failed"


def test_mistakes_are_named(riffle):
    riffle.apply_fails(["n", 1], subflow(), naming="inner.riffle")
    inner(riffle)
    riffle.apply_fails(["n", 1], subflow(parameters={"lest": 1}), naming=["lest", "least"])
    riffle.apply_fails(["n", 1], subflow(source=["in", "in"]), naming="2 links")
    riffle.apply_fails(["n", 1], subflow(source=[]), naming="not linked")
    riffle.apply_fails(["n", 1], subflow(path="flow.riffle"), naming=["cycle", "flow.riffle"])


def test_an_output_inside_clashes_with_a_source_outside(riffle):
    riffle.flow(step("input"), writer(path="../in.csv"), step("output"), file="lib/inner.riffle")
    riffle.apply_fails(["n", 1], subflow(), naming="Choose another file")


def nest(riffle, depth, uses):
    riffle.flow(step("input"), step("formula", columns=formulas(n="n + 1")), step("output"), file="0.riffle")
    for level in range(1, depth):
        riffle.flow(step("input"), *[step("subflow", path=f"{level - 1}.riffle")] * uses, step("output"),
                    file=f"{level}.riffle")
    return subflow(path=f"{depth - 1}.riffle")


def test_limits(riffle):
    assert riffle.apply(["n", 0], nest(riffle, 32, 1)) == ["n", "1"]
    assert riffle.apply(["n", 0], nest(riffle, 6, 2)) == ["n", "32"]
    riffle.apply_fails(["n", 0], nest(riffle, 33, 1), naming="32")
    riffle.apply_fails(["n", 0], nest(riffle, 30, 2), naming="10,000")


def test_links_to_one_file_each_have_their_own_folder(riffle):
    shared = riffle.flow(reader(), step("output"), file="month.riffle")
    for name in ("jan", "feb"):
        riffle.write(f"{name}/in.csv", ["month", name])
        (riffle.folder / name / "month.riffle").symlink_to(shared)
    riffle.flow(*(step("subflow", name, [], path=f"{name}/month.riffle") for name in ("jan", "feb")),
                step("union", source=["jan", "feb"]), writer())
    riffle.run()
    assert riffle.lines() == ["month", "jan", "feb"]
