"""Undoing the line breaks of wrapped or typeset text."""

import re
from collections.abc import Iterable, Iterator, Set

OPEN_ADDRESS = re.compile(
    r"(?:https?:|www\.|doi\.org|\b10\.\d{4,9}/|arXiv:)\S*$|\b(?:DOI|doi):? ?1(?:0\.\S*|0)?$|\bhttps?$"
)
BROKEN_WORD = re.compile(r"(?<!\w)(\w+)[-‐\xad]$")
NO_PART_OF_AN_ADDRESS = re.compile(r"https?:|(?i:doi)\b|arXiv|PM(?:C?ID|C)|[(\[]|(?:19|20)\d\d[.,]?(?: |$)")


def vocabulary(lines: Iterable[str]) -> set[str]:
    """The words and compounds that no line end breaks."""
    text = re.sub(r"\b\w++-\n\w++", "", "\n".join(line.strip() for line in lines).lower())
    return {*re.findall(r"\w+", text), *re.findall(r"\b\w++-\w+", text)}


def unwrapped(lines: Iterable[str], words: Set[str]) -> Iterator[str]:
    """A piece for each line, to be joined with nothing between them. `words` is the document's vocabulary."""
    piece, tail = None, ""
    for line in lines:
        text = line.strip()
        if piece is not None:
            yield (piece := _before(piece, tail, text, words))
            tail += " " if piece.endswith(" ") else ""
        piece, tail = text, (tail + text)[-200:]
    if piece is not None:
        yield piece


def _before(piece: str, tail: str, text: str, words: Set[str]) -> str:
    """A line as it reads when `text` follows it. `tail` is the end of all the text so far."""
    if OPEN_ADDRESS.search(tail) and _continues_address(tail, text):
        return piece
    if (head := BROKEN_WORD.search(tail[-50:])) and (rest := re.match(r"\w+", text)):
        is_broken = rest[0][0].islower() and not _is_compound(head[1].lower(), rest[0].lower(), words)
        return piece[:-1] if is_broken else piece
    return piece if re.search("[–一-鿿]$", tail[-1:]) else f"{piece} "


def _is_compound(head: str, rest: str, words: Set[str]) -> bool:
    """Whether a hyphen at the end of a line is the author's own."""
    both_are_words = head + rest not in words and all(len(part) > 3 and part in words for part in (head, rest))
    return both_are_words or f"{head}-{rest}" in words


def _continues_address(tail: str, text: str) -> bool:
    if tail[-1] in "/-_=:(":
        return not re.match(r"[A-Z][a-z]+,? |\(\D|https?:", text)
    if re.match(r"\(\d\d\)\d", text):  # as in Elsevier's older DOIs
        return True
    if NO_PART_OF_AN_ADDRESS.match(text) or tail[-1] in ",;":
        return False
    return bool(re.match(r"[a-z\d/._-]\S*(?:$|[.,] )|\S*[/\d]\S*(?:$| [(\[])", text))
