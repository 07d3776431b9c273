from collections import Counter

import pytest

from harness import formulas, reader, step, writer

N = 30_000
EVENTS = ["n,user,kind,amount"] + [
    f"{n},{n % 300},{'rare' if n == 29_000 else 'ab'[n % 4 == 0]},{'oops' if n == 28_000 else n % 7}"
    for n in range(N)]
SMALL = {"settings": {"sample_size": "1K"}}


def take(riffle, at, kind, *arguments, **options):
    return riffle.command("sample", "flow.riffle", at, "--kind", kind, *arguments, **options)


def taken(riffle, *arguments):
    return take(riffle, *arguments).lines[0]


def preview(riffle, at, *arguments, **options):
    return riffle.command("preview", "flow.riffle", at, *arguments, **options)


def column(riffle, at, index, *arguments):
    return [line.split(",")[index] for line in preview(riffle, at, *arguments).lines[1:]]


def used(riffle, at, *arguments):
    return preview(riffle, at, "--json", *arguments).json["samples"]


def listed(riffle, *arguments):
    return riffle.command("samples", "flow.riffle", "--json", *arguments).json


def save(riffle, *between, id="f", where="n >= $least", **settings):
    riffle.flow(reader(), *between, step("filter", id, label="Late events", where=where, **settings),
                step("formula", "g", columns=formulas(m="n + 1")), writer(),
                parameters={"least": 100}, **SMALL)


@pytest.fixture(autouse=True)
def events(riffle):
    riffle.write("in.csv", EVENTS)
    save(riffle)


@pytest.mark.parametrize("kind", [
    ["first"], ["random"], ["filter", "--where", "amount = 3"], ["stratified", "--column", "user"],
    ["cluster", "--column", "user"]], ids=lambda kind: kind[0])
def test_rows_are_real_in_order_and_the_same_for_any_workers(riffle, kind):
    results = []
    for workers in 1, 5:
        taken(riffle, "in", *kind, "--size", "8K", "--workers", workers)
        results.append(preview(riffle, "in").lines[1:])
    numbers = [int(line.split(",")[0]) for line in results[0]]
    assert results[0] == results[1] == [EVENTS[n + 1] for n in sorted(set(numbers))]
    assert 6500 < sum(len(line) + 1 for line in results[0]) <= 8192


def test_seeds_differ_and_a_larger_sample_holds_a_smaller(riffle):
    draws = []
    for rows, seed in (50, 1), (5000, 1), (50, 2):
        taken(riffle, "in", "random", "--rows", rows, "--seed", seed)
        draws.append(set(column(riffle, "in", 0)))
    assert len(draws[1]) == 5000 and draws[0] < draws[1] and draws[0] != draws[2]


def test_rare_rows_are_found(riffle):
    taken(riffle, "f", "anomaly")
    assert column(riffle, "g", 0) == ["28000"]
    take(riffle, "f", "filter", "--where", "amount > 5", "--rows", 9).says("1 row", "oops")
    assert column(riffle, "g", 3) == ["6"] * 9
    taken(riffle, "f", "stratified", "--column", "kind", "--rows", 41)
    assert Counter(column(riffle, "g", 2)) == {"a": 30, "b": 10, "rare": 1}
    take(riffle, "f", "stratified", "--column", "n", "--rows", 20).says("more values than fit")
    assert len(column(riffle, "g", 0)) == 20


def test_clusters_that_are_too_large_are_passed_over(riffle):
    for seed in range(3):
        taken(riffle, "in", "cluster", "--column", "kind", "--rows", 50, "--seed", seed)
        assert column(riffle, "in", 2) == ["rare"]
    take(riffle, "in", "cluster", "--column", "user", "--rows", 99, status=1).says("user", "larger")


def test_first_rows_stop_the_reading(riffle):
    riffle.write("in.csv", ["n"] + ["100"] * 3_000_000 + ['"never closed'])
    taken(riffle, "f", "first", "--rows", 3)
    take(riffle, "f", "random", status=1).says("line 3000002")
    assert [sample["rows"] for sample in listed(riffle)] == [3]


def test_wrong_requests(riffle):
    take(riffle, "f", "randon", status=2).says("random")
    take(riffle, "f", "cluster", status=2).says("column")
    take(riffle, "f", "random", "--where", "n > 1", status=2).says("where")
    take(riffle, "f", "random", "--rows", 0, status=2).says("--rows")
    take(riffle, "f", "cluster", "--column", "usr", status=1).says("usr", "user")
    take(riffle, "f.rst", "first", status=1).says("rest")
    assert listed(riffle) == []


def test_a_sample_says_what_changed(riffle):
    taken(riffle, "f", "random")

    def standing(*arguments):
        [sample] = listed(riffle, *arguments)
        return sample["step"], sample["state"], sample.get("reason")

    assert standing("--set", "least=5") == ("f", "invalid", "A parameter that Late events uses has changed")
    save(riffle, where="n > 1")
    assert standing() == ("f", "invalid", "Late events was edited")
    save(riffle, step("limit", label="Top", rows=5))
    assert standing() == ("f", "invalid", "Top was put before Late events")
    riffle.flow(reader(), writer())
    assert standing() == ("f", "invalid", "Late events was removed")
    save(riffle, step("comment"), id="other")
    assert standing() == ("other", "valid", None)
    (riffle.folder / "in.csv").unlink()
    assert standing() == ("other", "stale", "in.csv is gone")
    assert len(preview(riffle, "g").says("stale").lines) > 50


def test_picking_renaming_refreshing_and_deleting(riffle):
    late, early = taken(riffle, "f", "random", "--rows", 5), taken(riffle, "in", "first", "--rows", 103)
    assert used(riffle, "out") == [early]
    assert used(riffle, "out", "--sample", late) == [late]
    assert used(riffle, "out", "--sample", "initial") == ["initial"]
    preview(riffle, "in", "--sample", late, status=1).says(late, "does not lead")
    riffle.command("samples", "flow.riffle", "--rename", f"{late}=R&D = 5")
    save(riffle, where="n = 7")
    riffle.command("samples", "flow.riffle", "--refresh", late)
    assert (used(riffle, "g"), column(riffle, "g", 0)) == ([late], ["7"])
    riffle.command("samples", "flow.riffle", "--delete", early)
    assert [line.split("  ")[:2] for line in riffle.command("samples", "flow.riffle").lines[1:]] == [
        [late, "R&D = 5"]]
    riffle.command("samples", "flow.riffle", "--delete", early, status=1).says("no sample")


@pytest.mark.parametrize("offset", [40, -40])
def test_a_damaged_sample_is_never_served(riffle, offset):
    taken(riffle, "f", "random")
    [path] = riffle.workspace.glob("samples/*/*.rows")
    content = bytearray(path.read_bytes())
    content[offset] ^= 1
    path.write_bytes(content)
    assert [(sample["state"], sample["reason"]) for sample in listed(riffle)] == [
        ("invalid", "The stored copy is damaged")]
    assert used(riffle, "g") == ["initial"]


def test_each_port_has_its_own_samples(riffle):
    main = taken(riffle, "f", "random")
    assert (used(riffle, "f.rest"), column(riffle, "f.rest", 0)[:2]) == (["initial"], ["0", "1"])
    rest = taken(riffle, "f.rest", "random", "--rows", 200)
    assert (used(riffle, "f.rest"), used(riffle, "f")) == ([rest], [main])
    assert column(riffle, "f.rest", 0) == [str(n) for n in range(100)]


def test_partners_come_from_the_full_data(riffle):
    riffle.write("few.csv", ["user,x", "299,1", ",2", "1000,3"])
    riffle.flow(reader("few"), reader(), step("join", "j", ["few", "in"], on=["user"]),
                step("group", "totals", "in", by=["user"], columns=formulas(rows="count(*)")),
                step("lookup", "l", ["few", "totals"], on=["user"]), **SMALL)
    assert column(riffle, "j", 2) == [str(n) for n in range(299, N, 300)] + ["", ""]
    assert column(riffle, "j.left_only", 1) == ["2", "3"]
    assert column(riffle, "j.right_only", 0)[:2] == ["0", "1"]
    taken(riffle, "in", "random")
    assert column(riffle, "l", 2) == ["100", "", ""]


def test_modes(riffle):
    save(riffle, mode="run-only")
    assert preview(riffle, "g").says("runs only").lines[1] == "0,0,b,0,1"
    assert preview(riffle, "f.rest").lines == EVENTS[:1]
    taken(riffle, "f", "first")
    assert column(riffle, "g", 0)[0] == "100"
    save(riffle, mode="disabled")
    preview(riffle, "g", status=1).says("Late events", "disabled")
    take(riffle, "g", "first", status=1).says("disabled")
    riffle.flow(reader("absent", ignore_missing=True), writer())
    preview(riffle, "out", status=1).says("absent", "missing")


def test_sub_flows(riffle):
    riffle.flow(step("input"), step("filter", where="n > 1"), step("output", "kept"),
                step("output", "others", "filter.rest"), file="inner.riffle")
    save(riffle, step("subflow", "sub", path="inner.riffle"), where="true")
    assert column(riffle, "sub.others", 0) == ["0", "1"]
    sample = taken(riffle, "sub", "first", "--rows", 2)
    assert (used(riffle, "g"), column(riffle, "sub/filter", 0)) == ([sample], ["2", "3"])
    save(riffle, step("subflow", "sub", path="inner.riffle", mode="run-only"), where="true")
    assert column(riffle, "g", 0, "--sample", "initial")[:2] == ["0", "1"]


def test_a_script_needs_trust_unless_a_sample_stands_in(riffle):
    ran = riffle.folder / "ran"
    save(riffle, step("script", command=["tee", str(ran)]), where="true")
    preview(riffle, "g", status=1).says("script", "--trust")
    preview(riffle, "in", "--trust")
    assert not ran.exists()
    assert column(riffle, "g", 4, "--trust")[:2] == ["1", "2"]
    sample = taken(riffle, "script", "random")
    ran.unlink()
    assert used(riffle, "g") == [sample] and not ran.exists()
