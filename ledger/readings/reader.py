"""From citations and the texts of their works to readings. Rules go first, then the quick model, then the slow one."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

from ledger.readings.citations import CitationToRead
from ledger.readings.doubts import Doubt
from ledger.readings.language import is_english
from ledger.readings.models import Embeddings, Models
from ledger.readings.opposition import opposed
from ledger.readings.reading import CitationReading, SourcePassage
from ledger.readings.relevance import RelevanceJudge, full_text_excerpts
from ledger.readings.wording import WordingCheck, check_wording
from ledger.readings.works import CitedWork, Excerpt
from registry_common.messages import message as _


class Reader:
    """`why_no_models` is shown where `models` is None."""

    def __init__(self, works: Mapping[str, CitedWork], models: Models | None, why_no_models: str = "") -> None:
        self.works = works
        self.why_no_models = why_no_models
        self.embeddings = Embeddings(models) if models else None
        self.legible = {work.key: work for work in works.values() if work.title and _is_in_english(work)}
        self.relevance: RelevanceJudge | None = None

    def read(self, citations: Sequence[CitationToRead]) -> tuple[list[CitationReading], list[str]]:
        """The readings, and the keys of the works whose full text might change them, the most needed first."""
        if self.embeddings and self.legible:
            self.relevance = RelevanceJudge(list(self.legible.values()), citations, self.embeddings)
        checks = {citation: check_wording(citation, self.works) for citation in citations}
        doubts = {citation: check.doubt for citation, check in checks.items() if check.doubt}
        doubts |= self._model_doubts(
            [each for each in citations if each not in doubts and self._can_read(each)], checks
        )
        readings = [self._reading(citation, checks[citation], doubts.get(citation)) for citation in citations]
        needs: dict[str, float] = {}
        for citation, reading in zip(citations, readings, strict=True):
            is_open = reading.is_doubt or reading.reason == "no_text" or not checks[citation].is_settled
            if is_open:
                need = reading.doubt + (0 if checks[citation].is_settled else 1)
                needs[citation.key] = max(need, needs.get(citation.key, 0))
        return readings, sorted(needs, key=lambda key: -needs[key])

    def _can_read(self, citation: CitationToRead) -> bool:
        is_legible = citation.key in self.legible and is_english(citation.sentence.text)
        return bool(self.relevance and is_legible and self.works[citation.key].summary)

    def _model_doubts(
        self, citations: Sequence[CitationToRead], checks: Mapping[CitationToRead, WordingCheck]
    ) -> dict[CitationToRead, Doubt]:
        if not (self.relevance and self.embeddings):
            return {}
        self.embeddings.learn([text for each in citations for text in (each.clause, each.sentence.text)])
        doubts = {}
        for citation in citations:
            if checks[citation].is_on_topic:
                continue
            if doubt := self.relevance.doubt_about(citation, self.works[citation.key]):
                doubts[citation] = doubt
        return doubts | opposed(
            [(each, self.works[each.key]) for each in citations if each not in doubts], self.embeddings
        )

    def _reading(self, citation: CitationToRead, check: WordingCheck, doubt: Doubt | None) -> CitationReading:
        work, sentence = self.works[citation.key], citation.sentence
        excerpt = (doubt and doubt.excerpt) or check.excerpt or self._nearest(citation, work)
        reading = CitationReading(
            sentence.file,
            sentence.line,
            sentence.text,
            citation.key,
            "no_doubt",
            "nothing_stood_out",
            _("It was read, and nothing stood out."),
            read=work.extent,
            passage=excerpt.passage if excerpt else SourcePassage(),
            sentence_index=citation.sentence_index,
            table=citation.table,
            row=citation.row,
            clause=citation.clause,
            model=self.embeddings.models.name if self.embeddings else "",
            figures_found=check.figures_found,
            quotation_found=check.quotation_found,
            text_sha256=excerpt.sha256 if excerpt else "",
            links=() if work.full_texts else work.links,
        )
        if doubt:
            reading = replace(reading, reading=doubt.outcome, reason=doubt.reason, message=doubt.message)
            return replace(reading, instead=doubt.instead, doubt=round(doubt.weight, 3))
        return self._without_doubt(citation, reading)

    def _without_doubt(self, citation: CitationToRead, reading: CitationReading) -> CitationReading:
        work = self.works[citation.key]
        if reading.quotation_found:
            return replace(reading, reason="found_word_for_word", message=_("The quotation is there word for word."))
        if not work.summary:
            if self.relevance and work.key in self.legible and self.relevance.title_fits(citation, work):
                return replace(reading, message=_("Only its title could be read, and that fits."))
            message = _("No abstract or full text of the work could be had.")
            return replace(reading, reading="unread", reason="no_text", message=message)
        if work.key not in self.legible or not is_english(citation.sentence.text):
            return replace(reading, reading="unread", reason="language", message=_("The models read only English."))
        if not self.embeddings:
            return replace(reading, reading="unread", reason="no_model", message=self.why_no_models)
        if reading.figures_found:
            message = _("The passage gives {figures}, and nothing stood out.", figures=", ".join(reading.figures_found))
            return replace(reading, reason="found_word_for_word", message=message)
        return reading

    def _nearest(self, citation: CitationToRead, work: CitedWork) -> Excerpt | None:
        if not (self.embeddings and self._can_read(citation)):
            return None
        excerpts = [*work.summary, *full_text_excerpts(work, citation.clause)]
        nearness = self.embeddings.nearness(citation.clause, [excerpt.text for excerpt in excerpts])
        return excerpts[nearness.index(max(nearness))]


def _is_in_english(work: CitedWork) -> bool:
    return is_english(" ".join(excerpt.text for excerpt in work.summary) or work.title)
