"""Holding a record against a reference that was typed as running text, whose parts are only guesses."""

import re
from dataclasses import replace

from retrieval.matching.agreement import Agreement
from retrieval.matching.titles import keywords, title_key
from retrieval.matching.venues import well_known
from retrieval.records import Record, Reference

PART_BREAK = re.compile(r"[.,;?!“”\"‘’()\[\]，。．]+")


def is_confident(reference: Reference) -> bool:
    """Whether it was read well enough to be accused of anything."""
    parts = reference.authors and reference.year and reference.venue and len(keywords(reference.title)) >= 3
    return not reference.raw or bool(parts)


def read_beside(reference: Reference, record: Record) -> Reference:
    """The guesses, put right where the record's title stands whole between two marks of punctuation."""
    wanted, parts = title_key(record.title), PART_BREAK.split(reference.raw)
    keys = list(map(title_key, parts))
    for start in range(len(parts)):
        joined = ""
        for end in range(start, len(parts)):
            joined += keys[end]
            if not joined or not wanted.startswith(joined):
                break
            if joined == wanted and not title_key(reference.title).startswith(wanted):
                return replace(reference, title=record.title)
    return reference


def tempered(cited: Reference, record: Record, fields: dict[str, Agreement]) -> dict[str, Agreement]:
    """Where a venue begins and ends is the least certain guess."""
    if fields.get("venue") == Agreement.DIFFERENT and not (well_known(cited.venue) and well_known(record.venue)):
        return fields | {"venue": Agreement.UNSURE}
    return fields
