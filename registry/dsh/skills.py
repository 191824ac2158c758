"""The skills: short instructions that a model loads when a task calls for them."""

from dataclasses import dataclass
from functools import cache
from pathlib import Path

import yaml


@dataclass(frozen=True)
class Skill:
    name: str
    description: str
    content: str


@cache
def skills() -> list[Skill]:
    return [_read(file) for file in sorted(Path(__file__).parent.glob("prompts/*.md"))]


def _read(file: Path) -> Skill:
    _, header, content = file.read_text(encoding="utf-8").split("---\n", 2)
    return Skill(file.stem, yaml.safe_load(header)["description"], content.strip())
