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
# The least that is healed, and that is offered, in per cent.
FLOORS = {
    "release": (80, 96),
    "release-renamed": (80, 96),
    "release-removed": (78, 95),
    "refactor": (95, 98.5),
    "removed": (95, 98.5),
    "replaced": (95, 98.5),
}
DESKTOP = ("handbrake", "sharex")


def percent(part: int, whole: int) -> float:
    return round(100 * part / whole, 1)


def mistakes(row: dict) -> int:
    return row["wrong"] + row["false_heals"]


def screens(table: dict) -> Iterator[Check]:
    for suite, (healed, offered) in FLOORS.items():
        yield f"{suite}: healed %", table[suite]["recall"], healed, 100
        yield f"{suite}: offered %", table[suite]["offered"], offered, 100
    for suite in RELEASES:
        likely = table[suite]["likely_right"] + table[suite]["likely_wrong"]
        yield f"{suite}: likely answers right %", percent(table[suite]["likely_right"], likely), 66.7, 100
    for suite in DESKTOP:
        yield f"{suite}: offered %", table[suite]["offered"], 99, 100
    yield "release: wrong and false heals", mistakes(table["release"]), 0, 0
    yield "other suites: wrong and false heals", sum(mistakes(table[suite]) for suite in [*FLOORS, *DESKTOP]), 0, 1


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
    runs = [("judge-native", [], native), ("judge-labels", [], labels)]
    for judge, options, checks in runs + [("judge", ["--seed", seed], screens) for seed in ("1", "3")]:
        command = [sys.executable, str(bench / judge), *options, "--json", "--", *resolver]
        figures = json.loads(subprocess.run(command, stdout=subprocess.PIPE, check=True).stdout)
        print(judge, *options, json.dumps(figures))
        for name, value, least, most in checks(figures):
            holds = least <= value <= most
            passed &= holds
            print(f"{'ok  ' if holds else 'FAIL'} {name}: {value} (from {least} to {most})", flush=True)
    return 0 if passed else 1


if __name__ == "__main__":
    sys.exit(main())
