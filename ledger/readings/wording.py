"""What rules alone can say of a citation: whether its figures and quotations stand in the work, word for word."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from ledger.quotations.passages import best_passages
from ledger.quotations.quotes import Anchor, wording
from ledger.readings.citations import CitationToRead
from ledger.readings.doubts import Doubt
from ledger.readings.figures import is_given_anywhere, is_given_for_the_same, is_particular, may_come_from, rival_figure
from ledger.readings.quoting import find_quotation, is_unabridged, quotations_in
from ledger.readings.works import CitedWork, Excerpt, SourceText
from ledger.text.figures import Number
from registry_common.messages import message as _

PASSAGES_SEARCHED, PASSAGES_COMPARED = 30, 4  # for a figure itself, and for another in its place
MOST_BLANK_PAGES = 0.1  # as a share. With more, a quotation may stand on a page that is only a picture


@dataclass(frozen=True, slots=True)
class WordingCheck:
    excerpt: Excerpt | None = None
    figures_found: tuple[str, ...] = ()
    quotation_found: bool = False
    doubt: Doubt | None = None
    is_on_topic: bool = False  # what was found is too particular to be there by chance
    is_settled: bool = True  # more of the work's text would add nothing


def check_wording(citation: CitationToRead, works: Mapping[str, CitedWork]) -> WordingCheck:
    work = works[citation.key]
    figures = [figure.number for figure in citation.figures]
    excerpt, found = excerpt_with_figures(figures, citation.sentence.text, citation.clause, work.texts)
    quoted, quotation_doubt = _quotations(citation, works)
    cited = [works[key] for key in citation.sentence.keys if key in works]
    all_stand = quoted is not None and all(_stands_in(each, cited) for each in quotations_in(citation.sentence))
    elsewhere = [
        figure for figure in figures if _is_in_any(figure, citation, [other for other in cited if other != work])
    ]
    return WordingCheck(
        excerpt=quoted or excerpt,
        figures_found=tuple(figure.text for figure in found),
        quotation_found=all_stand,
        doubt=quotation_doubt or _figure_doubt(citation, works),
        is_on_topic=all_stand or any(is_particular(each) and _is_in_any(each, citation, [work]) for each in found),
        is_settled=set(figures) <= {*found, *elsewhere} and (quoted is not None or not citation.quotations),
    )


def excerpt_with_figures(
    figures: Sequence[Number], sentence: str, clause: str, sources: Sequence[SourceText]
) -> tuple[Excerpt | None, list[Number]]:
    """The sentence that gives the most of these figures, and those that it gives."""
    best: tuple[Excerpt | None, list[Number]] = None, []
    for excerpt in _excerpts(sources, clause, PASSAGES_SEARCHED) if figures else ():
        given = [figure for figure in figures if is_given_for_the_same(figure, sentence, excerpt.text)]
        if len(given) > len(best[1]):
            best = excerpt, given
    return best


def _excerpts(sources: Sequence[SourceText], clause: str, limit: int) -> list[Excerpt]:
    return [
        Excerpt(passage.text, passage.locator, source.sha256)
        for source in sources
        for passage in best_passages(source.text, clause, limit, skip_bibliography=True)
    ]


def _is_in_any(figure: Number, citation: CitationToRead, works: Sequence[CitedWork]) -> bool:
    texts = [source.text.string for work in works for source in work.texts if source.trusted]
    return any(is_given_anywhere(figure, citation.sentence.text, text) for text in texts)


def _figure_doubt(citation: CitationToRead, works: Mapping[str, CitedWork]) -> Doubt | None:
    work, sentence = works[citation.key], citation.sentence.text
    for cited in citation.figures:
        figure, sources = cited.number, [works[key] for key in cited.keys if key in works]
        excerpts = _excerpts(work.texts, citation.clause, PASSAGES_COMPARED)
        if _is_in_any(figure, citation, sources) or any(
            may_come_from(figure, sentence, each.text) for each in excerpts
        ):
            continue
        if any(not other.texts for other in sources):
            continue  # it may come from the work that could not be read
        for excerpt in excerpts:
            if rival := rival_figure(figure, sentence, citation.clause, excerpt.text, work.title):
                message = _(
                    "The sentence gives {ours}, and the work gives {theirs}.", ours=figure.text, theirs=rival.text
                )
                return Doubt("conflicts", "figure_differs", message, 0.9, excerpt)
    return None


def _stands_in(quotation: str, works: Sequence[CitedWork]) -> bool:
    sources = (source for work in works for source in work.texts if source.trusted)
    return is_unabridged(quotation) and any(find_quotation(source.text, quotation).found for source in sources)


def _quotations(citation: CitationToRead, works: Mapping[str, CitedWork]) -> tuple[Excerpt | None, Doubt | None]:
    """Where the first one stands in this work, and the doubt about the first that stands in no cited work."""
    work, quoted = works[citation.key], None
    cited = [works[key] for key in citation.sentence.keys if key in works]
    for quotation in citation.quotations:
        anchors = [(find_quotation(source.text, quotation), source) for source in work.texts]
        if standing := [excerpt_at(anchor, source) for anchor, source in anchors if anchor.found]:
            quoted = quoted or standing[0]
        elif all(_lacks(other, quotation) for other in cited):
            nearest = (Excerpt(each.nearest, each.locator, source.sha256) for each, source in anchors if each.nearest)
            message = _("The quotation “{quotation}” is not in the work's full text.", quotation=quotation[:200])
            return quoted, Doubt("conflicts", "quotation_missing", message, 0.95, next(nearest, None))
    return quoted, None


def _lacks(work: CitedWork, quotation: str) -> bool:
    whole = [
        source
        for source in work.full_texts
        if sum(not page.strip() for page in source.text.pages) <= MOST_BLANK_PAGES * len(source.text.pages)
    ]
    is_its_title = wording(quotation) in wording(work.title)
    return bool(whole) and not is_its_title and not any(find_quotation(s.text, quotation).found for s in work.texts)


def excerpt_at(anchor: Anchor, source: SourceText) -> Excerpt:
    return Excerpt(f"{anchor.before}{anchor.passage}{anchor.after}".strip(), anchor.locator, source.sha256)
