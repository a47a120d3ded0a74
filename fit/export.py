#!/usr/bin/env python3
"""Writes the benchmark's questions, with their answers, to a folder for the fitting program.

Usage: fit/export.py BENCH FOLDER SEED...
"""

import hashlib
import json
import runpy
import sys
from pathlib import Path


def save(folder: Path, text: str, suffix: str) -> str:
    name = hashlib.sha256(text.encode()).hexdigest()[:16] + suffix
    (folder / name).write_text(text, encoding="utf-8")
    return name


def main() -> None:
    if len(sys.argv) < 4:
        sys.exit(__doc__)
    bench, folder = Path(sys.argv[1]), Path(sys.argv[2])
    sys.path.insert(0, str(bench))
    gather = runpy.run_path(str(bench / "judge"))["gather"]
    folder.mkdir(parents=True, exist_ok=True)
    with (folder / "questions.jsonl").open("w", encoding="utf-8") as out:
        for seed in sys.argv[3:]:
            for question in gather(bench / "corpus", seed, [], ""):
                record = {
                    "suite": question.suite,
                    "source": question.source,
                    "before": save(folder, question.before, question.suffix),
                    "after": save(folder, question.after, question.suffix),
                    "targets": [[case.target, sorted(case.right)] for case in question.cases],
                }
                print(json.dumps(record), file=out)


if __name__ == "__main__":
    main()
