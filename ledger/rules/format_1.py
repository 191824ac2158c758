"""Carrying judgements and waivers over from a version that was stored in format 1.

That format kept a table's rows as sentences, and left out displayed maths, citations' notes and the names that they
print. The same text therefore has another identity once it is read again.
"""

from collections.abc import Mapping

from ledger.manuscripts.format_1 import former_row_text, former_texts
from ledger.quotations.quotes import wording
from ledger.rules.gate.state import GateState
from ledger.rules.units import TextUnit


def renamed_subjects(old: GateState, new: GateState, unchanged_files: set[str]) -> dict[str, list[str]]:
    """For each sentence and entry of the old version that is unchanged in the new one, its identities there."""
    return _sentences(old, new, unchanged_files) | _entries(old, new, unchanged_files)


def _works(unit: TextUnit, works: Mapping[str, str]) -> set[str]:
    return {works.get(key, key) for key in unit.keys}


def _sentences(old: GateState, new: GateState, unchanged_files: set[str]) -> dict[str, list[str]]:
    texts = former_texts(new.sentences)
    by_former_wording: dict[str, list[TextUnit]] = {}
    for unit in new.units:
        index, table, row = unit.place
        if index is not None:
            # Nobody was shown a displayed formula, so only its file can tell that it has not changed.
            is_comparable = not new.sentences[index].displays or unit.file in unchanged_files
            text = texts[index] if is_comparable else ""
        else:
            assert table is not None and row is not None
            text = former_row_text(new.tables[table].rows[row])
        by_former_wording.setdefault(wording(text), []).append(unit)

    renamed = {}
    for was in old.units:
        alike = by_former_wording.get(was.wording, []) if was.wording else []
        if same := [unit.identity for unit in alike if _cites_the_same(was, unit, old, new)]:
            renamed[was.identity] = same
    return renamed


def _cites_the_same(was: TextUnit, unit: TextUnit, old: GateState, new: GateState) -> bool:
    """Citations now reach further, as from a caption into the rows, so only a sentence's own must agree."""
    before, index = _works(was, old.fingerprints), unit.place[0]
    marks = new.sentences[index].citations if index is not None else ()
    own = {new.fingerprints.get(key, key) for mark in marks for key in mark.keys}
    return own <= before <= _works(unit, new.fingerprints)


def _entries(old: GateState, new: GateState, unchanged_files: set[str]) -> dict[str, list[str]]:
    """An entry of an unchanged file may now be parsed into other fields."""
    renamed = {}
    for key, was in old.references.items():
        now = new.references.get(key)
        if now and now.reference.file in unchanged_files and now.standing == was.standing:
            renamed[was.subject] = [now.subject]
    return renamed
