#!/usr/bin/env python3
"""Reads the judge's JSON for seed 1 from standard input, and fails below the figures reached."""

import json
import sys

# The least recall, the least precision and the highest false-heal rate, in per cent. Fonts move a
# few boxes, so the web suites leave room for two or three answers.
FLOORS: dict[str, tuple[float, float, float]] = {
    "handbrake": (100, 100, 0),
    "sharex": (100, 100, 0),
    "refactor": (99.7, 99.9, 0),
    "removed": (99, 99.9, 0.3),
    "replaced": (99, 99.9, 0.5),
    "release": (92.1, 99.7, 0),
    "release-renamed": (92, 99.7, 0),
    "release-removed": (91.4, 99.3, 1.9),
}


def main() -> int:
    table = json.load(sys.stdin)
    passed = True
    for suite, (recall, precision, false_heals) in FLOORS.items():
        row = table[suite]
        holds = row["recall"] >= recall and row["precision"] >= precision and row["false_heal_rate"] <= false_heals
        passed &= holds
        print(
            f"{'ok  ' if holds else 'FAIL'} {suite:<16} recall {row['recall']} (least {recall}), "
            f"precision {row['precision']} (least {precision}), false heals {row['false_heal_rate']} (most {false_heals})"
        )
    return 0 if passed else 1


if __name__ == "__main__":
    sys.exit(main())
