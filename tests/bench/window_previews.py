"""Times each flow that bench.py has left, on 1 MB and 500 MB, from opening it until its result is painted."""
import argparse
import json
import statistics
from pathlib import Path

from timed_editor import HERE, Desktop, time_opening

FOLDERS = {"small": "10000", "full": "5000000"}


def last_step(flow: Path) -> str | None:
    """None for a flow that is not a workload's, or that would wait to be trusted."""
    steps = json.loads(flow.read_text())["steps"]
    if steps[0]["id"] != "in0" or any(step["type"] == "script" for step in steps):
        return None
    return str(steps[-2]["id"])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("names", nargs="*", metavar="WORKLOAD", help="as in bench.py (default: all)")
    parser.add_argument("--runs", type=int, default=1, help="timings to take the median of (default: 1)")
    parser.add_argument("--build", type=Path, default=HERE.parents[1] / "build", help="the build folder")
    parser.add_argument("--folder", type=Path, help="where the data is (default: BUILD/bench)")
    parser.add_argument("--size", choices=FOLDERS, help="only this one")
    options = parser.parse_args()
    sizes = [options.size] if options.size else list(FOLDERS)
    folders = [(options.folder or options.build / "bench") / FOLDERS[size] for size in sizes]
    print(f"| Workload | {' | '.join(f'ms, {size}' for size in sizes)} |\n| --- |{' ---: |' * len(sizes)}")
    with Desktop():
        for name in options.names or sorted(flow.stem for flow in folders[-1].glob("*.riffle")):
            flows = [folder / f"{name}.riffle" for folder in folders]
            step = last_step(flows[-1])
            if step:
                seconds = [statistics.median(time_opening(options.build.resolve(), flow, step).seconds
                                             for _ in range(options.runs)) for flow in flows]
                print(f"| `{name}` | {' | '.join(f'{each * 1000:.0f}' for each in seconds)} |", flush=True)


if __name__ == "__main__":
    main()
