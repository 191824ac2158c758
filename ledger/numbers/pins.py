"""A number against the source that a person has pointed to."""

from ledger.numbers.findings import Pin
from ledger.numbers.index import ValueIndex
from ledger.numbers.labels import Wording
from ledger.numbers.matching import SourceLink, nearest_match
from ledger.numbers.mentions import Mention
from ledger.numbers.sources import Source
from ledger.numbers.words import label_words


def pinned_link(mention: Mention, pin: Pin, wording: Wording, index: ValueIndex) -> SourceLink | None:
    """A conflict only if the pin names one value. A pin that finds nothing leaves the number to the other rules."""
    sources = index.in_file(pin.file, label_words(pin.place) if pin.place else None)
    if pin.place:
        exact = [source for source in sources if index.evidence(source).place == pin.place]
        named = [source for source in sources if _has_words(source, pin.place)]
        sources = exact or [source for source in named if not source.statistic] or named
    else:
        sources = [source for source in sources if not source.statistic]
    links = [SourceLink(mention, nearest_match(mention, wording, source), "pin") for source in sources]
    if agreeing := [link for link in links if link.agrees]:
        return max(agreeing, key=lambda link: link.match.fit.score)
    return links[0] if len(links) == 1 else None


def _has_words(source: Source, place: str) -> bool:
    return label_words(place) <= source.name | source.labels.words
