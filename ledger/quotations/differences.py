"""The passage nearest to a quotation that was not found, and how the two differ. It is shown, and decides nothing."""

import re
from collections import Counter
from itertools import islice

from rapidfuzz.distance import Levenshtein

from ledger.quotations.texts import Span, Text
from ledger.text.tokens import LETTERS_AND_DIGITS, UNSPACED, tokens

WORD = re.compile(rf"(?:[{UNSPACED}][^\w\s]*|[^\s{UNSPACED}]+)\s*")
PIECE, UNSPACED_PIECE = 8, 3  # letters
MOST_PIECES, MOST_PLACES = 60, 200
DRIFT = 40  # letters by which a changed quotation may have shifted
FEWEST_ALIKE = 0.3  # share of the quotation's words


def nearest_span(text: Text, quote: str) -> Span | None:
    """Pieces of the quotation vote for the place at which it would begin."""
    index = text.index(LETTERS_AND_DIGITS)
    key = quote.translate(index.sieve)
    size = UNSPACED_PIECE if re.search(f"[{UNSPACED}]", key) or len(key) < 3 * PIECE else PIECE
    starts = [
        position - at
        for at in range(0, len(key) - size + 1, max(size // 2, len(key) // MOST_PIECES))
        for position in islice(index.positions(key[at : at + size]), MOST_PLACES)
    ]
    if not starts:
        return None
    bands, exact = Counter(start // DRIFT for start in starts), Counter(starts)
    best = max(exact, key=lambda start: exact[start] + sum(bands[start // DRIFT + step] for step in (-1, 0, 1)))
    first, last = (min(max(position, 0), len(index.key) - 1) for position in (best, best + len(key) - 1))
    return Span(index.offset(first), index.offset(last) + 1)


def difference(quote: str, source: str) -> str:
    """The quotation, with each change marked as [-quoted-]{+source+}. Empty if the two have little in common."""
    ours, theirs = WORD.findall(" ".join(quote.split())), WORD.findall(source)
    steps = Levenshtein.opcodes([*map(_spelling, ours)], [*map(_spelling, theirs)]).as_list()
    if sum(end - start for tag, start, end, _, _ in steps if tag == "equal") < FEWEST_ALIKE * (len(ours) - 1):
        return ""
    changes: list[tuple[bool, list[str], list[str]]] = []
    for tag, a, b, c, d in steps:
        if changes and tag != "equal" and not changes[-1][0]:
            changes[-1] = (False, changes[-1][1] + ours[a:b], changes[-1][2] + theirs[c:d])
        else:
            changes.append((tag == "equal", ours[a:b], theirs[c:d]))
    parts = []
    for n, (same, quoted, original) in enumerate(changes):
        # The source's sentence may begin before the quotation and end after it.
        original = (
            original[max(0, len(original) - len(quoted)) :]
            if n == 0
            else original[: len(quoted)]
            if n == len(changes) - 1
            else original
        )
        parts.append("".join(quoted) if same else _marked("".join(quoted), "".join(original)))
    return "".join(parts).strip()


def _spelling(word: str) -> str:
    return " ".join(token.text for token in tokens(word.strip()))


def _marked(quoted: str, original: str) -> str:
    space = " " if (quoted or original).endswith(" ") else ""
    return (quoted and f"[-{quoted.strip()}-]") + (original and f"{{+{original.strip()}+}}") + space
