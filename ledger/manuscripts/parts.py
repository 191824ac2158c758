"""What a manuscript is once it has been read, whatever its format."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Self

from retrieval.records import Json, Problem, Reference, with_tuples


@dataclass(frozen=True, slots=True)
class Submission:
    """A manuscript or a bibliography as it is handed in. Paths are relative and use forward slashes."""

    files: Mapping[str, bytes]
    main: str = ""  # left empty, the reader finds it, or names the candidates and asks


@dataclass(frozen=True, slots=True)
class Sentence:
    """A sentence, heading, caption or table row as a reader sees it: macros expanded, citation marks left out."""

    text: str
    file: str
    line: int
    keys: tuple[str, ...] = ()  # the works that it cites, as their references' keys
    section: str = ""  # "abstract", or the heading above it

    @classmethod
    def from_json(cls, stored: Json) -> Self:
        return cls(**with_tuples(stored))


@dataclass(frozen=True, slots=True)
class ParsedManuscript:
    main: str
    digests: dict[str, str]  # the SHA-256 of each file that was read, by path
    references: tuple[Reference, ...]  # the cited entries; of a bibliography alone, every entry
    sentences: tuple[Sentence, ...] = ()
    problems: tuple[Problem, ...] = ()  # undefined keys, unreadable includes, broken entries
    title: str = ""
