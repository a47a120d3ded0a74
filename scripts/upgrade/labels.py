"""What became of each broken locator, worked out from the new release without the healer."""

import re
import tomllib
from dataclasses import dataclass
from pathlib import Path

HOLE = re.compile(r"\{([a-z]+)\}")


@dataclass(frozen=True)
class Label:
    was: str
    """The literal in the suite, with the holes of its `format!`."""
    now: str | None
    """A locator that is right on the new release. None where the element is gone."""
    kind: str | None
    """The kind of `now`, where that differs."""
    successor: str | None
    """The key `is`: a pattern for `tag "name" key=value ...` of the right element."""
    edits: list[list[str]]
    """How a person would port it, where that takes more than putting `now` for `was`."""

    def arguments(self, locator: str) -> dict[str, str] | None:
        """What fills the holes, if this label is about that locator."""
        parts = HOLE.split(self.was)
        pattern = "".join(f"(?P<{part}>.+)" if at % 2 else re.escape(part) for at, part in enumerate(parts))
        match = re.fullmatch(pattern, locator)
        return match.groupdict() if match else None

    def is_successor(self, locator: str, element: str) -> bool:
        arguments = self.arguments(locator) or {}
        pattern = HOLE.sub(lambda hole: re.escape(arguments[hole[1]]), self.successor or "(?!)")
        return re.search(pattern, element) is not None

    def right_locator(self, locator: str) -> str | None:
        arguments = self.arguments(locator) or {}
        return self.now and HOLE.sub(lambda hole: arguments[hole[1]], self.now)

    def is_in(self, source: Path) -> bool:
        return f'"{self.was}"' in source.read_text()


def read(app: str) -> list[Label]:
    tables = tomllib.loads((Path(__file__).parent / app / "labels.toml").read_text())["label"]
    return [Label(one["was"], one.get("now"), one.get("kind"), one.get("is"), one.get("edits", [])) for one in tables]


def port(label: Label, source: Path) -> None:
    text = source.read_text()
    for old, new in label.edits or [[f'"{label.was}"', f'"{label.now}"']]:
        if old not in text:
            raise SystemExit(f"{source} no longer holds {old}")
        text = text.replace(old, new)
    source.write_text(text)
