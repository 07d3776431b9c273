"""What the seeded tests share: their seeds, and run-flow, which runs a flow in ways that users cannot."""
import os

from harness import RUN_FLOW


def seeds(count):
    """The first `count`, or FIRST:END from RIFFLE_SEEDS."""
    return range(*map(int, os.environ.get("RIFFLE_SEEDS", f"0:{count}").split(":")))


def run_flow(riffle, *options, status=0):
    return riffle.command(*options, program=RUN_FLOW, status=status)


def tiny_batches(random):
    return f"--batch-rows={random.choice([1, 2, 3, 7, 16, 65])}"


def tiny_memory(random):
    return f"--memory={random.choice([2_000, 8_000, 40_000, 300_000])}"
