"""Times the inspection of a 500-step flow, and finds the share of a run that goes into measuring.

Usage: inspection.py BUILD_FOLDER [ROWS]. It needs perf. See docs/inspection.md.
"""
import json
import re
import statistics
import subprocess
import sys
import tempfile
from pathlib import Path
from typing import Any

N_STEPS = 500
# What measures or inspects, by the source file that it is in.
MEASURING = re.compile(r"watch\.c|near-misses\.c|inspect(ion)?\.c|rule\.c|report.*\.c|history\.c")
Step = dict[str, Any]


def write_flow(path: Path, steps: list[Step]) -> None:
    path.write_text(json.dumps({"riffle": 1, "steps": steps}))


def time_static(build: Path, folder: Path) -> None:
    kinds: list[Step] = [{"type": "filter", "where": "n > 0 and k <> 'x'"},
                         {"type": "formula", "columns": [{"name": "m", "expr": "n * 2"}]},
                         {"type": "sort", "by": ["n"]}, {"type": "dedupe", "keys": ["k"]}]
    steps: list[Step] = [{"id": "0", "type": "read-csv", "path": "left.csv"}]
    steps += [{"id": str(n + 1), "from": str(n)} | kinds[n % len(kinds)] for n in range(N_STEPS - 2)]
    steps.append({"id": "out", "type": "write-csv", "from": steps[-1]["id"], "path": "out.csv"})
    write_flow(folder / "long.riffle", steps)
    for place, step in ("first", "1"), ("last", "497"):
        lines = subprocess.check_output([build / "tests/bench/inspect-edits", folder / "long.riffle", step])
        seconds = statistics.median(float(line.split()[0]) for line in lines.splitlines())
        print(f"{N_STEPS} steps, after an edit of the {place} filter: {seconds * 1000:.1f} ms")


def profile_run(build: Path, folder: Path) -> None:
    """A join with unmatched keys, a comparison and a sort of text, and mismatched cells."""
    write_flow(folder / "run.riffle", [
        {"id": "left", "type": "read-csv", "path": "left.csv"},
        {"id": "right", "type": "read-csv", "path": "right.csv"},
        {"id": "join", "type": "join", "from": ["left", "right"], "on": ["k"]},
        {"id": "some", "type": "filter", "from": "join", "where": "n <> 5 and k > 'a'"},
        {"id": "sort", "type": "sort", "from": "some", "by": ["k"]},
        {"id": "out", "type": "write-csv", "from": "sort", "path": "out.csv"}])
    subprocess.run(["perf", "record", "-o", "perf.data", "-F", "10000", build / "app/riffle", "run",
                    "run.riffle", "--workspace", "workspace"], cwd=folder, check=True, capture_output=True)
    profile = subprocess.check_output(["perf", "report", "-i", "perf.data", "--stdio", "--sort", "symbol"],
                                      cwd=folder, text=True, stderr=subprocess.DEVNULL)
    table = subprocess.check_output(["nm", "--defined-only", "--line-numbers", build / "app/riffle"],
                                    text=True)
    own = {line.split()[2] for line in table.splitlines() if MEASURING.search(line) or "measure" in line}
    share = sum(float(percent) for percent, name in re.findall(r"([\d.]+)%\s+\[\.\] (\S+)", profile)
                if name in own)
    print(f"measuring and inspecting: {share:.2f}% of a run's processor time")


def main() -> None:
    build = Path(sys.argv[1]).resolve()
    rows = int(sys.argv[2]) if len(sys.argv) > 2 else 5_000_000
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        (folder / "left.csv").write_text(
            "n,k\n" + "".join(f"{n if n % 1000 else 'none'},key{n % 60_000}\n" for n in range(rows)))
        (folder / "right.csv").write_text("k,z\n" + "".join(f"key{n},{n}\n" for n in range(50_000)))
        time_static(build, folder)
        profile_run(build, folder)


if __name__ == "__main__":
    main()
