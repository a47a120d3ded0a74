#!/usr/bin/env python3
"""Runs the benchmark's judges on a resolver, and fails where a figure is on the wrong side of its floor.

Usage: fit/floors.py BENCH RESOLVER...
"""

import json
import subprocess
import sys
from collections.abc import Iterator
from pathlib import Path

# What is measured, its value, and the least and the most that it may be.
Check = tuple[str, float, float, float]

RELEASES = ("release", "release-renamed", "release-removed")
EDITS = ("refactor", "removed", "replaced")
DESKTOP = ("handbrake", "sharex")


def percent(part: int, whole: int) -> float:
    return round(100 * part / whole, 1)


def screens(table: dict) -> Iterator[Check]:
    for suite in RELEASES:
        row = table[suite]
        yield f"{suite}: healed %", row["recall"], 82, 100
        yield f"{suite}: offered %", row["offered"], 96, 100
        yield f"{suite}: precision %", row["precision"], 99.8, 100
        yield f"{suite}: false heals %", row["false_heal_rate"], 0, 0.7
        likely = row["likely_right"] + row["likely_wrong"]
        yield f"{suite}: likely answers right %", percent(row["likely_right"], likely), 66.7, 100
    for suite in EDITS:
        yield f"{suite}: healed %", table[suite]["recall"], 98, 100
        yield f"{suite}: offered %", table[suite]["offered"], 99, 100
        yield f"{suite}: false heals %", table[suite]["false_heal_rate"], 0, 0.2
        yield f"{suite}: precision %", table[suite]["precision"], 99.8, 100
    for suite in DESKTOP:
        yield f"{suite}: offered %", table[suite]["offered"], 99, 100
        yield f"{suite}: wrong and false heals", table[suite]["wrong"] + table[suite]["false_heals"], 0, 0


def labels(groups: dict) -> Iterator[Check]:
    def total(key: str) -> int:
        return sum(group[key] for group in groups.values())

    english = groups["English"]
    yield "labels: false heals %", percent(total("other healed"), total("other")), 0, 0.5
    yield "labels: rewordings offered %", percent(total("same offered"), total("same")), 95, 100
    yield "labels: English rewordings healed %", percent(english["same healed"], english["same"]), 33.4, 100


def native(counts: dict) -> Iterator[Check]:
    yield "native: heals to other words", counts["strayed wrong"] + counts["renamed wrong"], 0, 0
    yield "native: renamed ids not healed", counts["renamed"] - counts["renamed healed"], 0, 0


def main() -> int:
    if len(sys.argv) < 3:
        sys.exit(__doc__)
    bench, resolver, passed = Path(sys.argv[1]), sys.argv[2:], True
    for judge, checks in (("judge-native", native), ("judge-labels", labels), ("judge", screens)):
        command = [sys.executable, str(bench / judge), "--json", "--", *resolver]
        figures = json.loads(subprocess.run(command, stdout=subprocess.PIPE, check=True).stdout)
        print(judge, json.dumps(figures))
        for name, value, least, most in checks(figures):
            holds = least <= value <= most
            passed &= holds
            print(f"{'ok  ' if holds else 'FAIL'} {name}: {value} (from {least} to {most})", flush=True)
    return 0 if passed else 1


if __name__ == "__main__":
    sys.exit(main())
