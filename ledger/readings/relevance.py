"""Whether a work is about what it is cited for, and whether another entry of the bibliography fits much better."""

import math
import re
from collections import Counter
from collections.abc import Sequence
from functools import cache

import numpy as np

from ledger.quotations.passages import best_passages
from ledger.readings.attribution import AUTHORS
from ledger.readings.citations import CitationToRead
from ledger.readings.clauses import clauses_of
from ledger.readings.doubts import Doubt
from ledger.readings.models import Embeddings, Matrix
from ledger.readings.works import CitedWork, Excerpt
from registry_common.messages import message as _
from retrieval.matching.names import family_name
from retrieval.matching.terms import terms
from retrieval.matching.titles import words

# A fit is the cosine of a clause with the mean of a work's sentences, plus this much for the rare words they share.
SHARED_WORDS_WEIGHT = 0.3
OFF_TOPIC_BELOW = 0.29
FITS_WELL = 0.52  # and then no other entry is preferred, however well that fits
CLEARLY_BETTER, WORTH_SUGGESTING = 0.16, 0.47
# A sentence about the authors' own work, or one that names the work's authors, says less about the work's subject.
ALLOWANCE = 0.1
GENERALITY_WEIGHT = 0.8
FEWEST_FOR_GENERALITY = 10  # clauses
NEAR_IN_ABSTRACT = 0.42  # one sentence this near excuses a poor fit with the whole
NEAR_IN_FULL_TEXT = 0.6  # higher, since some sentence of a long paper is near to most things
SELF_CONTAINED = 7  # terms
PASSAGES_TRIED = 12
POINTS_BACK = re.compile(r"(?:This|These|Those|It|They|Such|(?:An?|One|Another) (?:\w+ )?example|Examples)\b")
CITING_WORDS = frozenset(terms("et al see cf"))
FEWEST_TERMS = 4  # fewer, as in "See [1] for details", do not say what the work is cited for


class RelevanceJudge:
    """The works whose titles or abstracts can be read, ready to be held against any clause."""

    def __init__(self, works: Sequence[CitedWork], citations: Sequence[CitationToRead], embeddings: Embeddings) -> None:
        self.works, self.embeddings = works, embeddings
        self.places = {work.key: place for place, work in enumerate(works)}
        texts = [[work.title, *(excerpt.text for excerpt in work.summary)] for work in works]
        embeddings.learn([text for of_work in texts for text in of_work])
        means = np.array([embeddings.of(of_work).mean(axis=0) for of_work in texts])
        self.topics = means / np.linalg.norm(means, axis=-1, keepdims=True)
        self.holders = Counter(term for work in works for term in work.summary_terms)
        # Some works are near to everything that the manuscript says, and would be preferred for every citation.
        clauses = list(dict.fromkeys(citation.clause for citation in citations))
        is_enough = len(clauses) >= FEWEST_FOR_GENERALITY
        self.generality = (
            np.median(embeddings.of(clauses) @ self.topics.T, axis=0) if is_enough else np.zeros(len(works))
        )
        named = {(each.key, frozenset(_terms(each.name)), each.sentence.text) for each in citations if each.name}
        self.uses_of_names = Counter((key, name) for key, name, _sentence in named)
        self.fits = cache(self._fits)

    def _fits(self, clause: str) -> Matrix:
        """With each of the works."""
        rarities = {term: math.log((len(self.works) + 1) / (self.holders[term] + 0.5)) for term in _terms(clause)}
        whole = 2 * sum(rarities.values()) or 1
        shared = [
            sum(rarities[term] for own in (work.summary_terms, work.title_terms) for term in own & rarities.keys())
            for work in self.works
        ]
        fits: Matrix = self.topics @ self.embeddings.of([clause])[0] + SHARED_WORDS_WEIGHT * np.array(shared) / whole
        return fits

    def title_fits(self, citation: CitationToRead, work: CitedWork) -> bool:
        return _is_named(citation, work) or self.fits(citation.clause)[self.places[work.key]] >= FITS_WELL

    def doubt_about(self, citation: CitationToRead, work: CitedWork) -> Doubt | None:
        if not citation.stands_here:
            return None
        doubt = self._other_author(citation, work) or self._other_name(citation, work)
        if doubt or citation.row is not None or _is_named(citation, work):
            return doubt
        if self.uses_of_names[work.key, frozenset(_terms(citation.name))] > 1:
            return None  # the field's name for the work, which its abstract often lacks
        doubt = self._exchanged(citation, work) or self._poor_fit(citation, work)
        return doubt if doubt and not self._full_text_is_near(citation, work, doubt) else None

    def _other_author(self, citation: CitationToRead, work: CitedWork) -> Doubt | None:
        typed = words(citation.typed_author)

        def is_typed(author: str) -> bool:
            return words(family_name(author))[-len(typed) :] == typed

        if not typed or any(set(typed) <= set(words(author)) for author in work.authors):
            return None
        if any(any(map(is_typed, other.authors[:1])) for other in self.works if other.key in citation.sentence.keys):
            return None  # the name goes with another work that is cited beside it
        theirs = [other for other in self.works if any(map(is_typed, other.authors[:1]))]
        if not theirs:
            return None
        fits = self.fits(citation.sentence.text)
        better = max(theirs, key=lambda other: fits[self.places[other.key]])
        message = _(
            "The sentence names {author}, who is not an author of this work, and is the first author of “{key}”.",
            author=citation.typed_author,
            key=better.key,
        )
        return Doubt("unrelated", "better_entry", message, 0.85, instead=better.key)

    def _other_name(self, citation: CitationToRead, work: CitedWork) -> Doubt | None:
        """The citation stands on a name that this work never uses, and that another entry's title introduces."""
        if not citation.name or _is_named(citation, work):
            return None
        named = [other for other in self.works if _introduces(other.title, citation.name)]
        if not named or any(other.key in _cited_with(citation) for other in named):
            return None
        fits = self.fits(citation.clause)
        if fits[self.places[named[0].key]] <= fits[self.places[work.key]]:
            return None
        message = _(
            "It is cited for {name}, which its abstract does not mention, and which “{key}” introduces.",
            name=citation.name,
            key=named[0].key,
        )
        return Doubt("unrelated", "better_entry", message, 0.8, instead=named[0].key)

    def _exchanged(self, citation: CitationToRead, work: CitedWork) -> Doubt | None:
        """Two works of one sentence have changed places."""
        fits, elsewhere = self.fits(citation.clause), set(citation.sentence.keys) - _cited_with(citation)
        better = self._best(fits, [other for other in self.works if other.key in elsewhere])
        if better is None or len(_terms(citation.clause)) < FEWEST_TERMS:
            return None
        fit, its_fit = float(fits[self.places[work.key]]), float(fits[self.places[better.key]])
        return _better_entry(better, its_fit - fit) if fit < OFF_TOPIC_BELOW and its_fit >= FITS_WELL else None

    def _poor_fit(self, citation: CitationToRead, work: CitedWork) -> Doubt | None:
        sentence = citation.sentence
        # A clause may lean on the rest of its sentence, and a sentence on the one before it.
        wordings = [citation.clause]
        if len(_terms(citation.clause)) < SELF_CONTAINED:
            wordings.append(sentence.text)
        cited_names = _terms(" ".join([citation.typed_author, *(mark.authors for mark in sentence.citations)]))
        if len(_terms(sentence.text) - cited_names) < FEWEST_TERMS or POINTS_BACK.match(sentence.text):
            wordings.append(f"{citation.context} {sentence.text}")
        if len(_terms(wordings[-1]) - cited_names) < FEWEST_TERMS - 1:
            return None
        tried = [self.fits(wording) for wording in dict.fromkeys(wordings)]
        fit = max(float(fits[self.places[work.key]]) for fits in tried) + _allowance(citation, work)
        if fit >= FITS_WELL:
            return None
        if better := self._best(tried[0], [other for other in self.works if other.key not in sentence.keys]):
            its_fit = float(tried[0][self.places[better.key]])
            more_general = self.generality[self.places[better.key]] - self.generality[self.places[work.key]]
            lead = its_fit - fit - GENERALITY_WEIGHT * max(0, float(more_general))
            if lead >= CLEARLY_BETTER and its_fit >= WORTH_SUGGESTING:
                return _better_entry(better, lead)
        summary = [work.title, *(excerpt.text for excerpt in work.summary)]
        if fit < OFF_TOPIC_BELOW and max(self.embeddings.nearness(citation.clause, summary)) < NEAR_IN_ABSTRACT:
            message = _("The work does not seem to be about this.")
            return Doubt("unrelated", "off_topic", message, min(0.8, 0.4 + 1.5 * (OFF_TOPIC_BELOW - fit)))
        return None

    def _best(self, fits: Matrix, among: Sequence[CitedWork]) -> CitedWork | None:
        return max((work for work in among if work.summary), key=lambda work: fits[self.places[work.key]], default=None)

    def _full_text_is_near(self, citation: CitationToRead, work: CitedWork, doubt: Doubt) -> bool:
        passages = [excerpt.text for excerpt in full_text_excerpts(work, citation.clause, trusted_only=True)]
        needed = NEAR_IN_FULL_TEXT
        if doubt.instead:  # a paper's own account of related work is near to the works that it cites
            rival = self.works[self.places[doubt.instead]]
            needed = max([needed, *self.embeddings.nearness(citation.clause, [each.text for each in rival.summary])])
        return max(self.embeddings.nearness(citation.clause, passages), default=0) >= needed


def full_text_excerpts(work: CitedWork, clause: str, *, trusted_only: bool = False) -> list[Excerpt]:
    """The sentences of its best full text that share most words with the clause."""
    sources = [source for source in work.full_texts if source.trusted or not trusted_only]
    return [
        Excerpt(passage.text, passage.locator, source.sha256)
        for source in sources[:1]
        for passage in best_passages(source.text, clause, PASSAGES_TRIED, skip_bibliography=True)
    ]


def _allowance(citation: CitationToRead, work: CitedWork) -> float:
    in_clause = set(words(citation.clause))
    names_its_author = any(in_clause.issuperset(words(family_name(author)) or [""]) for author in work.authors[:1])
    reasons = [AUTHORS.search(citation.sentence.text), names_its_author]
    return ALLOWANCE * sum(map(bool, reasons))


def _better_entry(better: CitedWork, lead: float) -> Doubt:
    message = _("The work does not seem to be about this. “{key}” fits much better.", key=better.key)
    return Doubt("unrelated", "better_entry", message, min(0.8, 0.4 + lead), instead=better.key)


def _cited_with(citation: CitationToRead) -> set[str]:
    """Its own key, and those that are cited in the same place."""
    return {key for clause in clauses_of(citation.sentence) if citation.key in clause.keys for key in clause.keys}


def _terms(text: str) -> set[str]:
    return {term for term in terms(text) if len(term) > 1 and not term.isdigit()} - CITING_WORDS


def _is_named(citation: CitationToRead, work: CitedWork) -> bool:
    """The work's title or abstract has the name on which the citation stands, or its title spells the name out."""
    name = _terms(citation.name)
    initials = "".join(word[0] for word in words(work.title))
    acronym = citation.name.removesuffix("s").lower()
    return bool(name) and (name <= work.summary_terms or (len(acronym) > 2 and acronym in initials))


def _introduces(title: str, name: str) -> bool:
    """As "BERT: Pre-training of ..." does. A title that merely uses a name does not."""
    lead, colon, _rest = title.partition(":")
    return bool(colon) and "".join(words(lead)) == "".join(words(name))
