"""A flow gives the same bytes however it is run."""
from collections import Counter
from random import Random

from driver import run_flow, seeds, tiny_batches, tiny_memory
from harness import Riffle
from random_flows import RandomFlow

PLAINEST = ["--unplanned", "--workers=1"]
SPILLING_TYPES = {"sort", "group", "join", "dedupe", "window", "pivot", "sample"}


def variations(random):
    return [
        ["--workers=1"],
        ["--workers=4", tiny_batches(random)],
        ["--workers=1", "--unplanned", tiny_memory(random)],
        ["--workers=4", tiny_memory(random), tiny_batches(random)],
    ]


def take_outputs(riffle, flow):
    outputs = {name: riffle.text(name) for name in flow.outputs}
    for name in outputs:
        (riffle.folder / name).unlink()
    return outputs


def check_seed(riffle, seed):
    """Returns the step types that ran and those that spilled; none if even the plainest run fails."""
    random = Random(seed)
    flow = RandomFlow(random)
    for name, text in flow.files.items():
        riffle.write(name, text)
    riffle.flow(*flow.steps)
    types = {entry["id"]: entry["type"] for entry in flow.steps}

    plainest = run_flow(riffle, *PLAINEST, status=None)
    if plainest.status:
        # Failing must be orderly too; and the planner may skip the error.
        run_flow(riffle, *variations(random)[-1], status=None)
        return set(), set()

    expected = take_outputs(riffle, flow)
    spilled = set()
    for options in variations(random):
        where = f"run-flow {' '.join(options)} in {riffle.folder}"
        outcome = run_flow(riffle, *options, status=None)
        assert outcome.status == 0, f"{where}:\n{outcome.stdout}"
        for name, text in take_outputs(riffle, flow).items():
            assert text.split("\n") == expected[name].split("\n"), f"{name} from {where}"
        spilled |= {types[entry["id"]] for entry in outcome.json["steps"] if entry.get("spilled_bytes")}
    return {types[entry["id"]] for entry in plainest.json["steps"] if entry["status"] == "ran"}, spilled


def test_planner_workers_batches_and_spilling_change_nothing(tmp_path):
    ran, spilled = Counter(), Counter()
    for seed in seeds(200):
        print(f"seed {seed}")
        types, spilling_types = check_seed(Riffle(tmp_path / f"seed-{seed}"), seed)
        ran.update(types)
        spilled.update(spilling_types)

    assert ran["write-csv"] > 0.7 * len(seeds(200)), "too few of the flows succeed"
    assert set(ran) == set(run_flow(Riffle(tmp_path), "--list-types").lines), "a step type went untested"
    assert SPILLING_TYPES <= set(spilled)
