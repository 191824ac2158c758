"""What to ask about one reference next: its identifiers, then its title in batches, then its title alone."""

from dataclasses import dataclass, field

from retrieval.cache import Question
from retrieval.failures import BUDGET_SPENT, SourceFailure
from retrieval.matching.agreement import Agreement
from retrieval.matching.names import family_name
from retrieval.matching.titles import keywords
from retrieval.records import Record, Reference
from retrieval.verify import coverage
from retrieval.verify.evidence import AnswerReader, CitedEntry
from retrieval.verify.identifiers import ResolvedIdentifier, follow_arxiv_copy, follow_doi, resolve_identifiers
from retrieval.verify.journals import VenueCoverage, journal_coverage, shows_the_venue
from retrieval.verify.versions import REGISTRIES, CandidateRanking, rank_candidates

SAME, SILENT, UNSURE, DIFFERENT = Agreement
BATCHED_FROM = 3  # keywords; a shorter title would crowd the others off their shared page
MOST_CONFIRMED = 4
LONGEST_QUERY = 500


@dataclass(slots=True)
class ReferenceEvidence:
    """All that is known of a reference. It is ready to be judged when nothing is open."""

    entry: CitedEntry
    identifiers: list[ResolvedIdentifier]
    found: list[Record] = field(default_factory=list)
    confirmations: dict[str, ResolvedIdentifier] = field(default_factory=dict)  # of identifiers that searches found
    ranking: CandidateRanking = field(default_factory=lambda: CandidateRanking([], []))
    open: list[Question] = field(default_factory=list)
    failed_searches: list[SourceFailure] = field(default_factory=list)
    published: list[Record] = field(default_factory=list)  # what a cited preprint has become
    searched: list[str] = field(default_factory=list)  # the look-ups by title that were answered
    venue_coverage: VenueCoverage = VenueCoverage.UNKNOWN

    @property
    def unconfirmed(self) -> list[Question]:
        return [
            question
            for identifier in (*self.identifiers, *self.confirmations.values())
            for question in identifier.reader.open
        ]

    @property
    def failures(self) -> list[SourceFailure]:
        followed = (*self.identifiers, *self.confirmations.values())
        return [*(failure for identifier in followed for failure in identifier.failed), *self.failed_searches]

    def is_named_by_the_entry(self, record: Record) -> bool:
        return any(record in identifier.records for identifier in self.identifiers)

    def add(self, *answers: list[Record] | None) -> None:
        self.found += [record for answer in answers for record in answer or ()]
        self.ranking = rank_candidates(self.entry, self.identifiers, self.found)
        confirmed = [self._confirm(record) for record in self._worth_confirming()]
        if records := [record for identifier in confirmed for record in identifier.records if record not in self.found]:
            self.found += records
            self.ranking = rank_candidates(self.entry, self.identifiers, self.found)

    def _worth_confirming(self) -> list[Record]:
        """A registry has the last word on a record that names it, and knows of its retraction."""
        best = self.ranking.best
        if best and self.ranking.agrees:
            records = [best.record]
        else:
            at_openalex = [record for record in self.found if record.origin == "openalex"]
            alike = [record for record in at_openalex if self.entry.match(record).of("title") == SAME]
            alike.sort(key=lambda record: -self.entry.match(record).author_overlap)
            records = [*(match.record for match in self.ranking.versions), *alike]
        records = [record for record in records if record.source not in ("crossref", "arxiv", "datacite", "doi.org")]
        by_identifier = {self._identifier(record): record for record in records}
        cited = {"", *(identifier.value for identifier in self.identifiers)}
        return [record for value, record in by_identifier.items() if value not in cited][:MOST_CONFIRMED]

    def _identifier(self, record: Record) -> str:
        as_preprint = record.kind == "preprint" or coverage.may_be_a_preprint(self.entry.reference)
        if as_preprint and record.arxiv and not self.ranking.agrees:
            return record.arxiv
        return record.doi or (record.arxiv if record.kind == "preprint" else "")

    def _confirm(self, record: Record) -> ResolvedIdentifier:
        value = self._identifier(record)
        follow = follow_doi if value == record.doi else follow_arxiv_copy
        self.confirmations[value] = follow(self.entry, value)
        return self.confirmations[value]


def examine(entry: CitedEntry) -> ReferenceEvidence:
    reference, gathered = entry.reference, ReferenceEvidence(entry, resolve_identifiers(entry))
    # An arXiv id says nothing of the conference that is cited beside it, so the search need not wait for it.
    searched_anyway = not (entry.ids.doi or entry.ids.pmid or entry.ids.pmcid) and not coverage.may_be_a_preprint(
        reference
    )
    if not gathered.unconfirmed or searched_anyway:
        isbn = AnswerReader(entry.evidence)
        is_book = entry.ids.isbn and reference.kind in ("book", "") and not gathered.identifiers
        editions = isbn("isbn", entry.ids.isbn) if is_book else None
        if editions and not reference.title:
            gathered.identifiers.append(ResolvedIdentifier("isbn", entry.ids.isbn, isbn, editions))
        gathered.add(editions, entry.evidence.dumps.candidates(reference))
        gathered.open, gathered.failed_searches = isbn.open, isbn.failed
        if (reference.title or (reference.raw and reference.venue)) and not isbn.open and not _is_settled(gathered):
            _search(gathered)
    from_a_dump = any(record.is_dumped for identifier in gathered.identifiers for record in identifier.records)
    if entry.ids.arxiv and coverage.may_be_a_preprint(reference) and not entry.ids.doi and not from_a_dump:
        later = AnswerReader(entry.evidence)
        gathered.published = [record for record in later("publication", entry.ids.arxiv) or () if record.venue]
        gathered.open += later.open
    gathered.open += gathered.unconfirmed
    return gathered


def likely_questions(entry: CitedEntry) -> list[Question]:
    """What is worth asking if a request has room to spare. dblp takes only one every 10 s."""
    question = ("dblp titles", entry.reference.title)
    return [question] if entry.reference.title and not entry.evidence.has(question) else []


def _is_settled(gathered: ReferenceEvidence, *, dblp_heard: bool = False) -> bool:
    """Whether a record agrees in a way that no other source's answer could overturn."""
    best = gathered.ranking.best
    if best is None or not gathered.ranking.agrees:
        return False
    # Semantic Scholar dates a paper by its preprint, and a series does not say which conference it printed.
    merged = best.record.origin == "semanticscholar" and bool(best.record.arxiv) and best.record.kind != "preprint"
    return dblp_heard or not (merged or (best.of("venue") == SILENT and bool(best.record.venue)))


def _search(gathered: ReferenceEvidence) -> None:
    entry, title = gathered.entry, gathered.entry.reference.title
    dblp, needed, optional = (AnswerReader(entry.evidence) for _ in range(3))
    medline = AnswerReader(entry.evidence)
    if title:
        batched = len(keywords(title)) >= BATCHED_FROM
        shared = [needed("openalex titles", title), optional("s2 titles", title)] if batched else []
        if batched and coverage.is_in_a_journal(entry.reference):
            shared.append(medline("europepmc titles", title))
        gathered.add(None if gathered.ranking.is_located_in_a_dump else dblp("dblp titles", title), *shared)
    if _is_settled(gathered, dblp_heard=not dblp.open):
        return
    # dblp's wait holds up the single requests only where it is likely to spare them.
    waits = needed.open or gathered.unconfirmed or (dblp.open and coverage.dblp_should_hold(entry.reference))
    if not waits and not coverage.is_on_the_web(entry.reference) and (needed.failed or not _is_located(gathered)):
        _search_singly(gathered, needed, optional)
        if _is_settled(gathered, dblp_heard=not dblp.open):
            return
    gathered.open += [
        *dblp.open,
        *needed.open,
        *medline.open,
        *(optional.open if waits or not _is_located(gathered) else ()),
    ]
    gathered.failed_searches += [*needed.failed, *(dblp.failed if coverage.dblp_should_hold(entry.reference) else ())]
    gathered.searched = [name for reader in (dblp, needed, optional, medline) for name in reader.answered]
    if not gathered.ranking.best:
        gathered.failed_searches += medline.failed
    if not waits:
        _ask_about_the_venue(gathered)


def _ask_about_the_venue(gathered: ReferenceEvidence) -> None:
    """Only where a miss would otherwise count against the entry."""
    entry = gathered.entry
    if _is_located(gathered) or not entry.reference.venue or coverage.why_not_indexed(entry.reference, entry.today):
        return
    if shows_the_venue(entry, gathered.found):
        gathered.venue_coverage = VenueCoverage.COVERED
    elif coverage.is_in_a_journal(entry.reference):
        ask = AnswerReader(entry.evidence)
        gathered.venue_coverage = journal_coverage(entry, ask)
        gathered.open += ask.open
        if not gathered.ranking.best:
            gathered.failed_searches += [failure for failure in ask.failed if BUDGET_SPENT not in failure.detail]


def _is_located(gathered: ReferenceEvidence) -> bool:
    """Whether the very version that is cited is in hand, so that a further search could find nothing closer."""
    best, ranking = gathered.ranking.best, gathered.ranking
    if best is None or best.record.is_weak:
        return False
    is_own = best.record.origin in REGISTRIES and gathered.is_named_by_the_entry(best.record)
    if is_own and not ranking.of_other_works and best.record.kind != "preprint":
        return not coverage.may_be_a_preprint(gathered.entry.reference) or best.of("year") == SAME
    return best.of("title") == best.of("venue") == SAME and (is_own or "venue" in best.fields)


def _search_singly(gathered: ReferenceEvidence, needed: AnswerReader, optional: AnswerReader) -> None:
    reference, ranking = gathered.entry.reference, gathered.ranking
    title, answers = reference.title, []
    if title:
        # OpenAlex's searches are rationed, and are spent where a miss would count or the batch could not be used.
        may_be_accused = gathered.identifiers or not coverage.why_not_indexed(reference, gathered.entry.today)
        if may_be_accused or len(keywords(title)) < BATCHED_FROM:
            answers += [needed("openalex title", title)]
        if may_be_accused and all(match.record.is_weak for match in ranking.versions):
            answers += [optional("near titles", title)]
        if coverage.may_be_a_preprint(reference) and not gathered.entry.ids.arxiv:
            answers += [(needed if reference.venue else optional)("preprint titles", title)]
        if coverage.may_be_on_openreview_alone(reference, gathered.entry.today):
            answers += [needed("accepted paper", title)]
        if reference.kind in ("dataset", "software") and not gathered.identifiers:
            answers += [optional("release titles", title)]
        if reference.kind == "book":
            answers += [needed("book", f"{family_name(reference.authors[0]) if reference.authors else ''}\n{title}")]
    if coverage.crossref_should_hold(reference) and not (ranking.of_other_works and not ranking.versions):
        answers += [needed("citation", _citation(reference))]
    gathered.add(*answers)
    if title and any(failure.source == "openalex" for failure in needed.failed):
        gathered.add(instead := optional("s2 title", title))
        # Without a key OpenAlex's budget runs out every day, and the other full index stands in.
        if instead is not None:
            needed.failed = [failure for failure in needed.failed if BUDGET_SPENT not in failure.detail]
    best = gathered.ranking.best
    if best and best.record.origin == "openalex" and not gathered.ranking.agrees:
        gathered.add(optional("s2 title", best.record.title))  # a second opinion


def _citation(reference: Reference) -> str:
    parts = [reference.title, *map(family_name, reference.authors[:3]), str(reference.year or "")]
    if reference.raw:  # its title is a guess, and some styles print none; the text itself may be prose, and is not sent
        parts += [reference.venue, reference.volume, reference.pages]
    return " ".join(filter(None, parts))[:LONGEST_QUERY]
