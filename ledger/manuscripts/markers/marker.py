"""A typed citation: where it stands in its text, and what it cites."""

from typing import NamedTuple


class CitationMarker(NamedTuple):
    start: int
    end: int
    keys: tuple[str, ...]
    unlisted: tuple[str, ...] = ()  # what it cites that the list does not have
