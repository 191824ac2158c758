"""Finding a quotation in a held text. Only the same words, numbers and signs in the same order are accepted."""

from collections.abc import Iterator
from dataclasses import dataclass
from difflib import SequenceMatcher

from rapidfuzz import fuzz

from ledger.rules.locators import Locator, locator_of, spans_of
from ledger.rules.texts import Flow, Text
from ledger.rules.tokens import letters, tokens


@dataclass(frozen=True, slots=True)
class Anchor:
    found: bool
    at_locator: bool = False
    page: int | None = None
    locator: str = ""
    before: str = ""
    passage: str = ""
    after: str = ""
    nearest: str = ""
    difference: str = ""


def wording(text: str) -> str:
    """Equal for two sentences that differ only in case, punctuation and spacing."""
    return " ".join(token.text for token in tokens(text))


def _matches(flow: Flow, quote: str) -> Iterator[tuple[int, int]]:
    wanted, key = [token.text for token in tokens(quote)], letters(quote)
    for at in flow.occurrences(key) if key else ():
        start = flow.offset_of(at)
        near = tokens(flow.string, max(0, start - len(quote) - 40), start + 2 * len(quote) + 40)
        for index in range(len(near)):
            if [token.text for token in near[index : index + len(wanted)]] == wanted:
                yield near[index].start, near[index + len(wanted) - 1].end


def find_quote(text: Text, quote: str, locator: Locator | None) -> Anchor:
    flow = text.flow
    matches = list(_matches(flow, quote))
    if not matches:
        near = fuzz.partial_ratio_alignment(quote, flow.string, score_cutoff=60)
        nearest = " ".join(flow.string[near.dest_start : near.dest_end].split()) if near else ""
        return Anchor(False, nearest=nearest, difference=_difference(quote, nearest) if nearest else "")
    places = spans_of(text, locator) if locator else [(0, len(flow.string))]
    there = [match for match in matches if any(first < match[1] and match[0] < last for first, last in places)]
    start, end = (there or matches)[0]
    around = [span for span in flow.sentences if span[0] < end and start < span[1]]
    page = None if text.is_abstract else flow.page_at(start)
    parts = flow.string[around[0][0] : start], flow.string[start:end], flow.string[end : around[-1][1]]
    return Anchor(True, bool(there), page, locator_of(text, start, end), *parts)


def is_whole_sentence(text: Text, statement: str) -> bool:
    anchor = find_quote(text, statement, None)
    return anchor.found and not wording(anchor.before + anchor.after)


def _difference(quote: str, source: str) -> str:
    ours, theirs, parts = quote.split(), source.split(), []
    for tag, a, b, c, d in SequenceMatcher(None, ours, theirs, autojunk=False).get_opcodes():
        quoted, held = " ".join(ours[a:b]), " ".join(theirs[c:d])
        parts.append(held if tag == "equal" else (quoted and f"[-{quoted}-]") + (held and f"{{+{held}+}}"))
    return " ".join(parts)
