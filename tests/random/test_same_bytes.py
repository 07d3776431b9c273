"""A flow gives the same bytes however it is run."""
import shutil
from collections import Counter, defaultdict
from random import Random

from harness import Riffle
from random_flows import RandomFlow
from seeded import run_flow, seeds, tiny_batches, tiny_memory

SEEDS = seeds(200)
PLAINEST = ["--unplanned", "--workers=1"]
PLANNED = ["--workers=1"]
# The first two stand only inside sub-flows, and the others have files or servers of their own kind.
LEFT_OUT = {"input", "output", "read-json", "read-excel", "write-excel", "read-database", "write-database",
            "read-parquet"}
SPILLING_TYPES = ["sort", "group", "join", "dedupe", "window", "pivot", "sample"]


def variations(random):
    return [
        PLANNED,
        ["--workers=4", tiny_batches(random)],
        ["--workers=1", "--unplanned", tiny_memory(random)],
        ["--workers=4", tiny_memory(random), tiny_batches(random)],
    ]


def take_outputs(riffle, flow):
    outputs = {name: riffle.text(name) for name in flow.outputs}
    for name in outputs:
        (riffle.folder / name).unlink()
    return outputs


def row_counts(outcome):
    return [entry["rows_out"] for entry in outcome.json["steps"]]


def check_seed(riffle, seed):
    """Returns what the flow has put to the test, such as "sort ran", "sort spilled" and "filter moved"."""
    random = Random(seed)
    flow = RandomFlow(random)
    for name, text in flow.files.items():
        riffle.write(name, text)
    riffle.flow(*flow.steps)
    types = defaultdict(lambda: "inner step", {entry["id"]: entry["type"] for entry in flow.steps})

    plainest = run_flow(riffle, *PLAINEST, status=None)
    if plainest.status:
        # Failing must be orderly too; and the planner may skip the error.
        run_flow(riffle, *variations(random)[-1], status=None)
        return set()

    expected = take_outputs(riffle, flow)
    tested = {f"{types[entry['id']]} ran" for entry in plainest.json["steps"] if entry["status"] == "ran"}
    for options in variations(random):
        where = f"run-flow {' '.join(options)} in {riffle.folder}"
        outcome = run_flow(riffle, *options, status=None)
        assert outcome.status == 0, f"{where}:\n{outcome.stdout}"
        for name, text in take_outputs(riffle, flow).items():
            assert text.split("\n") == expected[name].split("\n"), f"{name} from {where}"
        tested |= {f"{types[entry['id']]} spilled" for entry in outcome.json["steps"]
                   if entry.get("spilled_bytes")}
        if options == PLANNED and row_counts(outcome) != row_counts(plainest):
            tested.add("filter moved")
    return tested


def test_planner_workers_batches_and_spilling_change_nothing(tmp_path):
    tested = Counter()
    for seed in SEEDS:
        print(f"seed {seed}")
        folder = tmp_path / f"seed-{seed}"
        tested.update(check_seed(Riffle(folder), seed))
        shutil.rmtree(folder)

    assert tested["write-csv ran"] > 0.7 * len(SEEDS), "too few of the flows succeed"
    assert tested["filter moved"] > 0.05 * len(SEEDS)
    all_types = run_flow(Riffle(tmp_path), "--list-types").lines
    assert [name for name in all_types if name not in LEFT_OUT and not tested[f"{name} ran"]] == []
    assert [name for name in SPILLING_TYPES if not tested[f"{name} spilled"]] == []
