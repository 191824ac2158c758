"""Carries corrections into a BibTeX file, touching only the values that change."""

import re
from collections.abc import Iterator, Mapping

from retrieval.formats.bibtex.escaping import escaped, escaped_name, escaped_title
from retrieval.formats.bibtex.fields import PROCEEDINGS, venue_field
from retrieval.formats.bibtex.syntax import NOT_ENTRIES, BibtexBlock, BibtexField, blocks, parse
from retrieval.formats.edits import Correction, Edit, margin_before, take_correction

IDENTIFYING_FIELDS = {"doi", "eprint", "arxiv", "arxivid", "pmid", "pmcid", "isbn", "url", "note", "howpublished"}
IDENTIFYING_FIELDS |= {"journal", "journaltitle", "volume", "pages"}
VENUE_NAMES = {"article": "journal", "inproceedings": "booktitle"}
OWN_FIELDS = {"doi": "doi", "arxiv": "eprint", "pmid": "pmid", "pmcid": "pmcid", "isbn": "isbn"}


def correct_bibtex(text: str, corrections: Mapping[str, Correction], charset: str) -> Iterator[Edit]:
    """`charset` says which characters may be written as they are. Others are written as TeX."""
    waiting = dict(corrections)
    text = re.sub(r"\r(?!\n)", "\n", text)  # of the same length, so the positions hold
    for block in blocks(text):
        key = block.key or f"line-{block.line}"
        if block.kind not in NOT_ENTRIES and (correction := take_correction(waiting, key, block.line)):
            yield from _edits(text, block, correction, charset)


def _edits(text: str, block: BibtexBlock, correction: Correction, charset: str) -> Iterator[Edit]:
    listed = parse(text, block)[0]
    fields = {field.name: field for field in reversed(listed)}
    typed = {name: "".join(part for part, _ in field.parts) for name, field in fields.items()}
    values = _new_identifiers(typed, correction)
    values |= {name: _in_charset(value, charset) for name, value in _new_wording(typed, block.kind, correction).items()}
    yield from _new_kind(text, block, fields, correction.kind)
    for name, value in values.items():
        if name in fields and not value:
            yield _removal(text, fields[name])
        elif name in fields:
            yield Edit(fields[name].start, fields[name].end, _delimited(value, text, fields[name]))
        elif listed:  # the value came through crossref, and the parent may serve other entries
            last = listed[-1]
            yield Edit(last.end, last.end, f",{margin_before(text, last.name_start)}{name} = {{{value}}}")


def _removal(text: str, field: BibtexField) -> Edit:
    comma = re.match(r"[ \t]*,", text[field.end : field.end + 100])
    margin = margin_before(text, field.name_start)
    before = text[max(0, field.name_start - 300) : field.name_start - len(margin)].rpartition("\n")[2]
    kept = margin if "%" in before else ""  # or the comment on the line before would swallow what follows
    return Edit(field.name_start - len(margin), field.end + (comma.end() if comma else 0), kept)


def _new_kind(text: str, block: BibtexBlock, fields: Mapping[str, BibtexField], kind: str) -> Iterator[Edit]:
    """A journal in a booktitle would be printed after "In", as if it were a conference."""
    old, new = VENUE_NAMES.get(block.kind), VENUE_NAMES.get(kind)
    if old and new and old in fields and new not in fields:
        start = block.start + text[block.start : block.body].lower().index(block.kind)
        yield Edit(start, start + len(block.kind), kind)
        yield Edit(fields[old].name_start, fields[old].name_start + len(old), new)


def _new_identifiers(typed: Mapping[str, str], correction: Correction) -> dict[str, str]:
    values = {name: correction.with_right_identifiers(typed[name]) for name in IDENTIFYING_FIELDS & typed.keys()}
    values = {name: value for name, value in values.items() if value != typed[name]}
    for kind, (_, right) in correction.identifiers.items():
        if right and OWN_FIELDS[kind] in typed and not any(right in value for value in values.values()):
            values[OWN_FIELDS[kind]] = right
    return values


def _new_wording(typed: Mapping[str, str], kind: str, correction: Correction) -> dict[str, str]:
    values: dict[str, str] = {}
    if correction.title:
        values |= {"title": escaped_title(correction.title)} | ({"subtitle": ""} if "subtitle" in typed else {})
    if correction.authors:
        values["author"] = " and ".join(
            [*map(escaped_name, correction.authors), *(["others"] if correction.et_al else [])]
        )
    if correction.year:
        values |= dict.fromkeys([name for name in ("year", "date") if name in typed] or ["year"], correction.year)
    if correction.venue:
        name = venue_field(typed, kind) or ("booktitle" if kind in PROCEEDINGS else "journal")
        values[name] = escaped(correction.venue)
    if correction.volume:
        values |= {"volume": escaped(correction.volume), "pages": re.sub("-+", "--", escaped(correction.pages))}
    return values


def _in_charset(tex: str, charset: str) -> str:
    from pylatexenc.latexencode import unicode_to_latex  # slow to import, and only a fix needs it

    def spelt(character: str) -> str:
        if character.encode(charset, "ignore"):
            return character
        return f"{{{unicode_to_latex(character, replacement_latex_protection='none', unknown_char_warning=False)}}}"

    return "".join(map(spelt, tex))


def _delimited(value: str, text: str, field: BibtexField) -> str:
    """In the delimiters that the old value had, where they can hold the new one."""
    opener = text[field.start]
    if opener.isdigit() and value.isdigit():
        return value
    return f'"{value}"' if opener == '"' and '"' not in value else f"{{{value}}}"
