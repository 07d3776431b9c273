"""Times Riffle against itself: at ten times the size, with one worker, and on three rows against loading."""
import json
import statistics
import subprocess
import time
from pathlib import Path

import bench
import workloads

SMALL_OUTPUT_BYTES = 10_000_000
MEMORY_MIB = 200
STARTS = 100


def milliseconds(command: list[str | Path]) -> float:
    start = time.perf_counter()
    subprocess.run(command, check=True, capture_output=True)
    return (time.perf_counter() - start) * 1000


def compare_with_loading(riffle: Path) -> str:
    Path("three.csv").write_text("status,price\npaid,300\npaid,20\npending,400\n")
    steps = [{"id": "in", "type": "read-csv", "path": "three.csv"},
             {"id": "paid", "from": "in"} | workloads.CORE["filter"].steps[0]]
    commands: dict[str, list[str | Path]] = {"to print the version": [riffle, "--version"]}
    for name, path in ("standard output", "-"), ("a synced file", "out/three.csv"):
        flow = Path(f"three-{len(commands)}.riffle")
        output = {"id": "out", "type": "write-csv", "from": "paid", "path": path}
        flow.write_text(json.dumps({"riffle": 1, "steps": [*steps, output]}))
        commands[f"to filter three rows to {name}"] = [riffle, "run", flow]
    rounds = [{name: milliseconds(command) for name, command in commands.items()} for _ in range(STARTS)]
    return ", ".join(f"{statistics.median(times[name] for times in rounds):.1f} ms {name}"
                     for name in commands)


def main() -> None:
    options = bench.parse_options(__doc__)
    bench.print_header(["Workload", "Time a row, at 500 MB against 50", "Two workers against one",
                        f"Peak MB within {MEMORY_MIB} MiB"])
    for name in workloads.chosen(options.workloads):
        tenth = bench.Riffle(name, bench.enter_data_folder(options, "tenth"))
        small = statistics.median(tenth.time("--workers", "2") for _ in range(options.runs))
        full = bench.Riffle(name, bench.enter_data_folder(options, "full"))
        full.time("--memory", f"{MEMORY_MIB}M")
        peak = full.peak_bytes
        workers = "12" if full.output.stat().st_size < SMALL_OUTPUT_BYTES else "2"
        rounds = [{count: full.time("--workers", count) for count in workers} for _ in range(options.runs)]
        large = {count: statistics.median(times[count] for times in rounds) for count in workers}
        bench.print_row([f"`{name}`", f"{large['2'] / small / 10:.2f}",
                         f"{large['1'] / large['2']:.2f}×" if "1" in large else "–", f"{peak / 1e6:.0f}"])
    print(f"\nFrom start to exit: {compare_with_loading(options.build / 'app/riffle')}.")


if __name__ == "__main__":
    main()
