"""What has changed between two versions, by sentence and by row of a table."""

from collections import defaultdict
from dataclasses import dataclass, field
from difflib import SequenceMatcher

from registry.reports.manuscript_view.cards import Place
from retrieval.records import Json

AT_THE_END: Place = ("end",)


@dataclass(frozen=True, slots=True)
class ComparedText:
    """A sentence, or a row of a table."""

    paragraph: int
    place: Place
    text: str
    keys: tuple[str, ...]

    @property
    def with_keys(self) -> str:
        return f"{self.text} [{', '.join(self.keys)}]" if self.keys else self.text


@dataclass(slots=True)
class Changes:
    count: int = 0
    added: set[Place] = field(default_factory=set)
    # What stood before each place and is gone, with the text that has replaced it.
    removed: defaultdict[Place, list[tuple[str, str]]] = field(default_factory=lambda: defaultdict(list))


def changes_between(earlier: Json, later: Json) -> Changes:
    old, new, changes = _lines(earlier), _lines(later), Changes()
    matcher = SequenceMatcher(None, _identities(old, earlier), _identities(new, later))
    for operation, old_start, old_end, new_start, new_end in matcher.get_opcodes():
        if operation == "equal":
            continue
        gone, added = old[old_start:old_end], new[new_start:new_end]
        changes.count += max(len(gone), len(added))
        changes.added.update(line.place for line in added)
        following = new[new_end].place if new_end < len(new) else AT_THE_END
        for number, line in enumerate(gone):
            if number < len(added):
                changes.removed[added[number].place].append((line.with_keys, added[number].with_keys))
            else:
                changes.removed[following].append((line.with_keys, line.with_keys))
    return changes


def _lines(audit: Json) -> list[ComparedText]:
    lines = [
        ComparedText(sentence["paragraph"], ("sentence", index), sentence["text"], tuple(sentence["keys"]))
        for index, sentence in enumerate(audit["sentences"])
    ]
    for index, table in enumerate(audit["tables"]):
        for cells in filter(None, table["rows"]):
            keys = tuple(dict.fromkeys(key for cell in cells for key in cell["keys"]))
            text = " | ".join(cell["text"] for cell in cells)
            lines.append(ComparedText(table["paragraph"], ("row", index, cells[0]["row"]), text, keys))
    return sorted(lines, key=lambda line: line.paragraph)


def _identities(lines: list[ComparedText], audit: Json) -> list[tuple[str, ...]]:
    """By the works that are cited, and not by their keys: a renumbered list changes nothing."""
    works = {row["key"]: row["cited"]["title"] or row["key"] for row in audit["references"]}
    return [(line.text, *sorted(works.get(key, key) for key in line.keys)) for line in lines]
