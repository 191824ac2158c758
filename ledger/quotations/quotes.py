"""Finding a quotation in a held text. Only the same words, numbers and signs in the same order are accepted."""

import re
from dataclasses import dataclass
from itertools import chain

from ledger.quotations.abstracts import without_tex
from ledger.quotations.differences import difference, nearest_span
from ledger.quotations.exact_match import matches
from ledger.quotations.locators import Locator, locator_of, spans_of
from ledger.quotations.outline import in_bibliography
from ledger.quotations.texts import Span, Text
from ledger.text.tokens import RAISED, tokens
from retrieval.matching.terms import COMMON_WORDS

# What may stand between a sentence's start and its first word: a bullet, or a label of a structured abstract.
OPENING = re.compile(
    rf"[\s(•{RAISED}]*(?:(?:abstract|background|methods?|results?|findings|conclusions?)\s*[:.—–]\s*|摘\s*要\s*[:：]?\s*)?",
    re.IGNORECASE,
)
CLOSING = re.compile(rf"[)\]”’\"」』{RAISED}]*(?P<stop>[.!。！]?)[)\s]*")


@dataclass(frozen=True, slots=True)
class Anchor:
    """`before`, `passage` and `after` are the source's own words, and together its whole sentences."""

    found: bool
    at_locator: bool = False
    page: int | None = None  # of the PDF; an abstract has none
    locator: str = ""
    before: str = ""
    passage: str = ""
    after: str = ""
    nearest: str = ""
    difference: str = ""


def wording(text: str) -> str:
    """Equal for two sentences that differ only in case, punctuation and spacing."""
    return " ".join(f"^{word}" if kind == "raised" else word for kind, word, _, _ in tokens(text) if kind != "dash")


def find_quote(text: Text, quote: str, locator: Locator | None) -> Anchor:
    if text.is_abstract:
        quote = without_tex(quote)  # it may be copied from a search's hit, which gives the abstract as it was typed
    there = chain.from_iterable(matches(text, quote, place) for place in spans_of(text, locator)) if locator else None
    at_locator = next(there, None) if there else None
    span = at_locator or next(matches(text, quote), None)
    if span is None:
        return _nearest(text, quote)
    around = text.sentences_around(span)
    return Anchor(
        found=True,
        at_locator=locator is None or at_locator is not None,
        page=None if text.is_abstract else text.page_at(span.start),
        locator=locator_of(text, span),
        before=text.readable(around.start, span.start),
        passage=text.readable(*span),
        after=text.readable(span.end, around.end),
    )


def _nearest(text: Text, quote: str) -> Anchor:
    if not (span := nearest_span(text, quote)):
        return Anchor(found=False)
    # A changed quotation is longer or shorter than its source, so its ends may lie in the neighbouring sentences.
    slack = min(12, (span.end - span.start) // 4)
    around = text.sentences_around(Span(span.start + slack, span.end - slack))
    nearest = text.readable(*around).strip()
    if not (marked := difference(quote, nearest)):
        return Anchor(found=False)
    return Anchor(found=False, locator=locator_of(text, span), nearest=nearest, difference=marked)


def is_whole_sentence(text: Text, statement: str) -> bool:
    """Whether the text asserts just this. A question, a heading and the title of a cited work assert nothing."""
    return any(_is_whole(text, span) and not in_bibliography(text, span) for span in matches(text, statement))


def _is_whole(text: Text, span: Span) -> bool:
    around = text.sentences_around(span)
    closing = CLOSING.fullmatch(text.string, span.end, around.end)
    if not closing or not OPENING.fullmatch(text.string, around.start, span.start):
        return False
    ends = bool(closing["stop"]) or (text.is_abstract and not text.string[around.end :].strip())
    sentence = text.string[span.start : span.end]
    opens_small = sentence[0].islower() and not sentence[1:2].isupper() and span.start > 0
    # A blank line ends a sentence, but the page may have put one in the middle of "there is no sign that Tidal helps".
    previous = text.string[max(0, around.start - 30) : around.start].split()[-1:]
    is_led_in = any(word in COMMON_WORDS or word[-1] in ",，" for word in previous)
    return ends and not (opens_small or is_led_in) and not re.search("[?？]", sentence)
