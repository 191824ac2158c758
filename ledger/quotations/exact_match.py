"""Whether a quotation is, token for token, what a text says at some place. Nothing here is a matter of degree."""

import re
from collections.abc import Iterator, Sequence
from itertools import islice

from ledger.quotations.texts import Span, Text
from ledger.text.tokens import (
    HYPHENS,
    LETTER,
    LETTERS,
    LETTERS_AND_DIGITS,
    RAISED,
    UNSPACED,
    TextToken,
    letters,
    tokens,
)
from retrieval.formats.layout import ASIDE, SEAM, UNKNOWN

MARGIN = 40  # characters read on either side of a candidate
MOST_READ = 250_000  # characters of candidates, which only a text that repeats itself endlessly can reach
SOFT_JOINT = re.compile(rf"[{HYPHENS}]\s*\n\s*|[\u00ad{SEAM}]")
TYPED_SOFT_JOINT = re.compile(rf"[{HYPHENS}]\s+|[\u00ad{SEAM}]")  # a pasted line break often becomes a space
BEARS_A_NOTE = re.compile(
    rf"(?:[^\W\d_{RAISED}]{{3}}[)\]]?|[A-Z]{{2}}\d?\)?|[.,;:!?”’\"。，][)\]]?"
    rf"|\b(?:19|20)\d\d\)?|[{RAISED}]|[\u3041-\u9fff]) ?\Z"
)
POWER_OF = re.compile(r"\b(?:sin|cos|tan|log|chi|eta|sec|mol|inch)\Z", re.IGNORECASE)
# A quotation cannot begin after the first of these, or end before the second: they are part of its word or number.
BOUND_BEFORE = re.compile(rf"(?:[^\W_{UNSPACED}][{HYPHENS}]\n?|{LETTER}[{SEAM}'’])\Z")
BOUND_AFTER = re.compile(rf"[{HYPHENS}]\n?[^\W_{UNSPACED}]|{SEAM}{LETTER}|['’]t\b|[+⁺−⁻](?![\w])|-[ ),.]")
NUMBER_BEFORE = re.compile(rf"(?:\d[,:/–]|[A-Za-z]|[−±<>≤≥]\s?|[{HYPHENS}–+{UNKNOWN}])\Z")
NUMBER_AFTER = re.compile(rf"[,:/–]\d|\s?[%％‰]|[A-Za-z+]|[eE][-−]\d|\s?[×x]\s?10[⁻{RAISED}^−]")


def matches(text: Text, quote: str, within: Span | None = None) -> Iterator[Span]:
    quote = quote.replace(ASIDE, "\n")
    wanted = _trimmed(tokens(quote))
    # The second index finds a quotation that leaves out a footnote's mark.
    for sieve in (LETTERS_AND_DIGITS, LETTERS):
        index, key = text.index(sieve), quote.translate(sieve)
        if not key:
            return
        lead = next(n for n, token in enumerate(wanted) if token.text.translate(sieve))
        for position in islice(index.positions(key, within), MOST_READ // (len(quote) + 2 * MARGIN)):
            first, last = index.offset(position), index.offset(position + len(key) - 1)
            reach = MARGIN + 2 * (len(quote) - len(key))
            found_tokens = tokens(text.string, max(0, first - reach), last + reach)
            at = next((n for n, token in enumerate(found_tokens) if token.start == first), -1)
            for start in range(at - lead, max(-1, at - 2 * lead - 1), -1) if at >= 0 else ():
                if span := _aligned(quote, wanted, text.string, found_tokens[start:]):
                    if within is None or span.overlaps(within):
                        yield span
                    break


def _trimmed(wanted: list[TextToken]) -> list[TextToken]:
    """Without a dash at either end."""
    kept = [n for n, token in enumerate(wanted) if token.kind != "dash"]
    return wanted[kept[0] : kept[-1] + 1] if kept else []


def _aligned(quote: str, wanted: Sequence[TextToken], source: str, found_tokens: Sequence[TextToken]) -> Span | None:
    """The span of the held tokens that are the wanted ones, if they begin with them."""
    q = s = 0
    while q < len(wanted):
        if s == len(found_tokens):
            return None
        ours, theirs = wanted[q], found_tokens[s]
        if ours.text == theirs.text and not _changes_sign(quote, ours, source, theirs):
            q, s = q + 1, s + 1
        elif joined := _joined(quote, wanted, q, source, found_tokens, s):
            q, s = joined
        elif q and _may_be_left_out(source, theirs):
            s += 1
        elif q and (ours.kind == "dash" or (ours.text == UNKNOWN and _may_be_left_out(quote, ours))):
            q += 1
        elif _is_same_name(ours, source, theirs):
            q, s = q + 1, s + 1
        else:
            return None
    return (
        None
        if _is_clipped(source, found_tokens[0], found_tokens[s - 1])
        else Span(found_tokens[0].start, found_tokens[s - 1].end)
    )


def _changes_sign(quote: str, ours: TextToken, source: str, theirs: TextToken) -> bool:
    """So that "rose—3" is not "rose -3", though "x-3" is how "x−3" is typed."""
    if {ours.kind, theirs.kind} != {"minus", "dash"}:
        return False
    string, minus = (quote, ours) if ours.kind == "minus" else (source, theirs)
    return bool(re.compile(r"(?<![^\s(]).\.?\d").match(string, minus.start))


def _joined(
    quote: str, wanted: Sequence[TextToken], q: int, source: str, found_tokens: Sequence[TextToken], s: int
) -> tuple[int, int] | None:
    """The ends of two runs of tokens that spell the same, where one side has a word in pieces."""
    ours, theirs = wanted[q].text, found_tokens[s].text
    while ours != theirs:
        if ours.startswith(theirs) and (step := _next_piece(source, found_tokens, s, SOFT_JOINT)):
            s, theirs = step, theirs + found_tokens[step].text
        elif theirs.startswith(ours) and (step := _next_piece(quote, wanted, q, TYPED_SOFT_JOINT)):
            q, ours = step, ours + wanted[step].text
        elif found_tokens[s].kind == "raised" and theirs == f"-{_after(wanted, q)}" and ours == "-":  # typed as 10^-3
            q, ours = q + 1, theirs
        else:
            return None
    return (q + 1, s + 1) if ours != "-" else None


def _after(found: Sequence[TextToken], at: int) -> str:
    return found[at + 1].text if at + 1 < len(found) else ""


def _next_piece(string: str, found: Sequence[TextToken], at: int, joint: re.Pattern[str]) -> int:
    """The index of the token that may be read as one with this, or 0."""
    step = at + 1 + (_after(found, at) == "-")
    if step >= len(found):
        return 0
    piece, following = found[at], found[step]
    if piece.kind == following.kind == "word":
        return step if joint.fullmatch(string, piece.end, following.start) else 0
    # Copied from a PDF, an exponent or a footnote's mark loses its height. Figures are read from the source, not here.
    is_glued = piece.kind == "number" and following.kind == "raised" and piece.end == following.start
    return step if is_glued and joint is SOFT_JOINT else 0


def _may_be_left_out(source: str, token: TextToken) -> bool:
    if token.kind == "raised":  # the mark of a footnote or a citation, and not an exponent
        before = source[max(0, token.start - 6) : token.start]
        is_signed = not token.text[0].isdigit() and not re.search(rf"[{RAISED}]\Z", before)
        return bool(BEARS_A_NOTE.search(before)) and not is_signed and not POWER_OF.search(before)
    if token.text == UNKNOWN:  # before a number it may well be a minus
        return not re.compile(r"\s?\.?\d").match(source, token.end)
    if token.text == ",":
        return bool(re.search(f"[{RAISED}]", source[token.start - 1 : token.end + 1]))
    return token.kind == "dash"


def _is_same_name(ours: TextToken, source: str, theirs: TextToken) -> bool:
    """Müller may be typed Muller. In other words an accent can change the meaning."""
    is_name = theirs.kind == "word" and source[theirs.start].isupper() and not theirs.text.isascii()
    return is_name and ours.text == letters(theirs.text) and ours.text.isascii()


def _is_clipped(source: str, first: TextToken, last: TextToken) -> bool:
    before = source[max(0, first.start - 3) : first.start]
    if first.kind == "raised" and before[-1:].isdigit():
        return True
    if BOUND_BEFORE.search(before) or (first.kind == "number" and NUMBER_BEFORE.search(before)):
        return True
    if BOUND_AFTER.match(source, last.end) or (last.kind == "number" and NUMBER_AFTER.match(source, last.end)):
        return True
    glued = [token for token in tokens(source, last.end, last.end + 4)[:1] if token.start == last.end]
    return any(
        token.kind == "number" or (token.kind == "raised" and not _may_be_left_out(source, token))
        for token in glued
        if source[last.start] < "\u2e80" and last.kind != "sign"
    )
