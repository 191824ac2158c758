"""A manuscript's numbers against its results."""

from collections import Counter
from collections.abc import Iterator, Sequence

from ledger.numbers.cells import TableTracer
from ledger.numbers.explanations import explain
from ledger.numbers.findings import Pin, Trace, Tracing
from ledger.numbers.index import ValueIndex
from ledger.numbers.labels import wordings_of
from ledger.numbers.matching import SourceLink, Wordings
from ledger.numbers.mentions import ManuscriptText, Mention, by_sentence, by_table, mentions_in
from ledger.numbers.pins import pinned_link
from ledger.numbers.prose import SentenceTracer
from ledger.results import ResultSet


def trace(manuscript: ManuscriptText, results: ResultSet, pins: Sequence[Pin]) -> Tracing:
    mentions = mentions_in(manuscript)
    wordings = wordings_of(manuscript, mentions)
    vocabulary = frozenset().union(*{wording.far for wording in wordings.values()})
    index = ValueIndex(results, vocabulary)
    links = {link.mention: link for link in _links(mentions, wordings, index, pins)}
    used = {file for link in links.values() for file in index.files(link.match.source)}
    return Tracing(
        traces=tuple(_trace(links[mention], index) for mention in mentions if mention in links),
        used={file: results.digests[file] for file in sorted(used)},
        unread=results.unread,
        files_read=len(results.digests),
    )


def _links(
    mentions: Sequence[Mention], wordings: Wordings, index: ValueIndex, pins: Sequence[Pin]
) -> Iterator[SourceLink]:
    """Pins come last, and so stand."""
    for table in by_table(mentions):
        yield from TableTracer(table, wordings, index).links()
    printed = Counter(mention.value for mention in mentions)
    for sentence in by_sentence(mentions):
        yield from SentenceTracer(sentence, wordings, index, printed).links()
    by_id = {mention.id: mention for mention in mentions}
    for pin in pins:
        if (mention := by_id.get(pin.number_id)) and (link := pinned_link(mention, pin, wordings[mention], index)):
            yield link


def _trace(link: SourceLink, index: ValueIndex) -> Trace:
    evidence = index.evidence(link.match.source)
    return Trace(
        number_id=link.mention.id,
        status=link.status("traced"),
        message=explain(link, evidence),
        evidence=(evidence,),
        rule=link.rule,
        slot_id=link.mention.slot_id,
        expected=link.match.expected,
    )
