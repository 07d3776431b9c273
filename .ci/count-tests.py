"""Prints `N passed, N failed` for the single tests in the given logs of `meson test` (testlog.json)."""
import json
import re
import sys
from collections import Counter

TAP_RESULT = re.compile(r"^(ok|not ok) \d+(.*)", re.MULTILINE)
PYTEST_SUMMARY = re.compile(r"^\d+ \w+.* in [\d.]+s", re.MULTILINE)
PYTEST_OUTCOMES = {"passed": "passed", "failed": "failed", "error": "failed", "skipped": "skipped"}


def count_program(output: str, result: str) -> Counter[str]:
    counts: Counter[str] = Counter()
    if summaries := PYTEST_SUMMARY.findall(output):
        for word, outcome in PYTEST_OUTCOMES.items():
            counts[outcome] += sum(map(int, re.findall(rf"(\d+) {word}", summaries[-1])))
    else:
        for verdict, rest in TAP_RESULT.findall(output):
            counts["failed" if verdict == "not ok" else "skipped" if "# SKIP" in rest else "passed"] += 1

    # A crash, a time-out or a leak fails a program without failing any test in it.
    outcome = {"OK": "passed", "SKIP": "skipped"}.get(result, "failed")
    if not counts.total() or (outcome == "failed" and not counts["failed"]):
        counts[outcome] += 1
    return counts


def main() -> None:
    counts: Counter[str] = Counter()
    for path in sys.argv[1:]:
        with open(path, encoding="utf-8") as log:
            for program in map(json.loads, log):
                counts += count_program(program.get("stdout", ""), program["result"])
    skipped = f", {counts['skipped']} skipped" if counts["skipped"] else ""
    print(f"{counts['passed']} passed, {counts['failed']} failed{skipped}")


if __name__ == "__main__":
    main()
