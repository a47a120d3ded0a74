#!/usr/bin/env python3
"""Writes the benchmark's questions, with their answers, to a folder for the fitting program.

Usage: fit/export.py BENCH FOLDER SEED...
"""

import hashlib
import json
import re
import runpy
import sys
from collections.abc import Iterator
from pathlib import Path


def save(folder: Path, text: str, suffix: str) -> str:
    name = hashlib.sha256(text.encode()).hexdigest()[:16] + suffix
    (folder / name).write_text(text, encoding="utf-8")
    return name


def screens(bench: Path, folder: Path, seed: str) -> Iterator[dict]:
    """The suites of `judge`, whose targets have no locator."""
    for question in runpy.run_path(str(bench / "judge"))["gather"](bench / "corpus", seed, [], ""):
        yield {
            "suite": question.suite,
            "source": question.source,
            "before": save(folder, question.before, question.suffix),
            "after": save(folder, question.after, question.suffix),
            "targets": [{"address": case.target, "right": sorted(case.right)} for case in question.cases],
        }


def locators(bench: Path, folder: Path) -> Iterator[dict]:
    """Every locator that a tool wrote on an old release and that the new one broke, and the copied ones for hardening."""
    for screen in sorted(bench.glob("corpus/web/*/")):
        truth, made = (json.loads((screen / name).read_text()) for name in ("truth.json", "locators.json"))
        targets = [
            {"address": case["target"], "right": case["successors"] and case["successors"] + case["same_box"],
             "locator": {"kind": "css" if tool == "finder" else "xpath", "value": written[tool]}}
            for case, written in zip(truth["cases"], made)
            for tool in ("finder", "robula", "copied", "text")
            if written["fates"].get(tool) == "breaks"
        ]
        before, after = (save(folder, (screen / side).read_text("utf-8"), ".html") for side in ("before.html", "after.html"))
        yield {"suite": "locators", "source": screen.name, "before": before, "after": after, "targets": targets, "routes": ["/page"] * 2}
        copied = [
            {"address": case["target"], "right": case["successors"] + case["same_box"], "locator": {"kind": "xpath", "value": written["copied"]}}
            for case, written in zip(truth["cases"], made)
            if case["successors"] and written["copied"]
        ]
        yield {"suite": "hardening", "source": screen.name, "before": before, "after": after, "targets": copied}


def lookups(bench: Path, folder: Path, suite: str) -> Iterator[dict]:
    """The small cases that make one lookup. A script marks the successor with a `data-right` attribute."""
    kinds = {"Css": "css", "Id": "id", "LinkText": "link_text", "XPath": "xpath"}
    for case in map(json.loads, (bench / f"corpus/{suite}.jsonl").read_text("utf-8").splitlines()):
        found = re.findall(r'Locator::(\w+)\((?:r#+"(.*?)"#+|("(?:\\.|[^"])*"))\)', case["code"])
        if len(found) != 1:
            continue
        (kind, raw, quoted), code = found[0], case["code"]
        mark = f"<script>({case['want']}).dataset.right = ''</script>" if case["want"] else ""
        before, after = (save(folder, f"<!doctype html><meta charset=utf-8>{page}", ".html") for page in (case["old"], case["new"] + mark))
        target = {
            "locator": {"kind": kinds[kind], "value": raw or json.loads(quoted)},
            "action": "click" if ".click()" in code else "type" if ".send_keys(" in code else "read",
        }
        routes = ["/page" + path for path in case["paths"]]
        yield {"suite": suite, "source": case["name"], "before": before, "after": after, "targets": [target], "routes": routes}


def main() -> None:
    if len(sys.argv) < 4:
        sys.exit(__doc__)
    bench, folder = Path(sys.argv[1]), Path(sys.argv[2])
    sys.path.insert(0, str(bench))
    folder.mkdir(parents=True, exist_ok=True)
    records = [record for seed in sys.argv[3:] for record in screens(bench, folder, seed)]
    records += [*locators(bench, folder), *lookups(bench, folder, "lookups"), *lookups(bench, folder, "differences")]
    (folder / "questions.jsonl").write_text("".join(json.dumps(record) + "\n" for record in records), encoding="utf-8")


if __name__ == "__main__":
    main()
