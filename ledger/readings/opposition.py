"""Whether a work says the opposite of what it is cited for.

The entailment model is slow, and takes any two sentences about different things for a contradiction. So it sees only
statements that a passage nearly repeats, and a contradiction must survive a second look with more of the text.
"""

import math
import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

from ledger.quotations.passages import ASKS
from ledger.readings.attribution import AUTHORS
from ledger.readings.citations import CitationToRead
from ledger.readings.direction import has_direction, is_negated
from ledger.readings.doubts import Doubt
from ledger.readings.models import DENIES, Embeddings
from ledger.readings.relevance import full_text_excerpts
from ledger.readings.works import CitedWork, Excerpt
from registry_common.messages import message as _
from retrieval.matching.terms import terms

NEAR_ENOUGH, NEAR_ENOUGH_IN_FULL_TEXT = 0.53, 0.75
LEAST_SHARED = 0.28  # of the statement's words
WORTH_A_SECOND_LOOK, DENIED = 0.55, 0.78
SHARED_WORDS_WEIGHT, QUESTION_PENALTY, LATENESS_WEIGHT = 0.3, 0.25, 0.08
FEWEST_WORDS = 4
# A sentence that sets itself against a work is meant to differ from it.
DISAGREES = re.compile(
    r"\b(?:unlike|in contrast (?:to|with)|contrary to|as opposed to|inconsistent with|contradict\w*|differs? from"
    r"|different from|at odds with)\b",
    re.IGNORECASE,
)
REPORTING = re.compile(
    r"^.{0,80}?\b(?:show|find|found|report|demonstrat|observ|conclud|suggest|reveal|argu|claim|not|prov)"
    r"(?:e|e?s|ed|n)? that (?=\S+ \S+ \S+)"
)
JOINING = re.compile(r"^(?:and|but|while|whereas|yet|although|though|however|moreover|indeed)\b,?\s*", re.IGNORECASE)


@dataclass(frozen=True, slots=True)
class _Question:
    citation: CitationToRead
    statement: str
    excerpts: list[Excerpt]  # as they stand in the work
    ranking: list[int]  # their places, the most pertinent first

    def best(self, count: int) -> list[Excerpt]:
        return [self.excerpts[place] for place in sorted(self.ranking[:count])]

    def pair(self, count: int) -> tuple[str, str]:
        return " ".join(excerpt.text for excerpt in self.best(count)), self.statement


def opposed(
    citations: Sequence[tuple[CitationToRead, CitedWork]], embeddings: Embeddings
) -> dict[CitationToRead, Doubt]:
    embeddings.learn([_statement(citation) for citation, _work in citations if _statement(citation)])
    questions = [question for citation, work in citations if (question := _question(citation, work, embeddings))]
    firsts = embeddings.models.classify([question.pair(2) for question in questions])
    suspects = [pair for pair in zip(questions, firsts, strict=True) if pair[1][DENIES] >= WORTH_A_SECOND_LOOK]
    seconds = embeddings.models.classify([question.pair(3) for question, _first in suspects])
    doubts = {}
    for (question, first), second in zip(suspects, seconds, strict=True):
        if (denial := float(first[DENIES] + second[DENIES]) / 2) >= DENIED:
            doubts[question.citation] = _doubt(question, denial)
    return doubts


def _statement(citation: CitationToRead) -> str:
    """What the work is said to have found, without "Smith et al. show that"."""
    statement = citation.statement
    if AUTHORS.search(statement) or DISAGREES.search(citation.sentence.text) or citation.quotations:
        return ""
    statement = REPORTING.sub("", JOINING.sub("", statement))
    if len(statement.split()) < FEWEST_WORDS or statement.endswith("?"):
        return ""
    return statement if statement.endswith(".") else f"{statement}."


def _question(citation: CitationToRead, work: CitedWork, embeddings: Embeddings) -> _Question | None:
    if not (statement := _statement(citation)):
        return None
    excerpts = work.summary
    nearness = embeddings.nearness(statement, [excerpt.text for excerpt in excerpts])
    if max(nearness) < NEAR_ENOUGH:
        excerpts = full_text_excerpts(work, statement)
        nearness = embeddings.nearness(statement, [excerpt.text for excerpt in excerpts])
        if max(nearness, default=0) < NEAR_ENOUGH_IN_FULL_TEXT:
            return None
    question = _Question(citation, statement, excerpts, _ranking(statement, excerpts, nearness))
    if not (has_direction(statement) or is_negated(question.pair(2)[0])):
        return None  # the model's contradictions are then mostly mere differences
    asked = set(terms(statement))
    shared = asked & work.title_terms.union(*(terms(excerpt.text) for excerpt in question.best(2)))
    return question if len(shared) >= LEAST_SHARED * len(asked) else None


def _ranking(statement: str, excerpts: Sequence[Excerpt], nearness: Sequence[float]) -> list[int]:
    """A finding is wanted. It comes late in an abstract, after the question in nearly the same words."""
    asked = set(terms(statement))
    shared = [asked.intersection(terms(excerpt.text)) for excerpt in excerpts]
    weights = {term: 1 / math.sqrt(count) for term, count in Counter(term for own in shared for term in own).items()}

    def pertinence(place: int) -> float:
        share = sum(weights[term] for term in sorted(shared[place])) / (sum(sorted(weights.values())) or 1)
        penalty = QUESTION_PENALTY if ASKS.search(excerpts[place].text.lower()) else 0
        return nearness[place] + SHARED_WORDS_WEIGHT * share + LATENESS_WEIGHT * place / len(excerpts) - penalty

    return sorted(range(len(excerpts)), key=pertinence, reverse=True)


def _doubt(question: _Question, denial: float) -> Doubt:
    best, places = question.best(2), sorted(question.ranking[:2])
    joint = " " if places[-1] - places[0] == 1 and best[0].locator == "abstract" else " […] "
    locator = ", ".join(dict.fromkeys(excerpt.locator for excerpt in best))
    shown = Excerpt(joint.join(excerpt.text for excerpt in best), locator, best[0].sha256)
    return Doubt("conflicts", "says_opposite", _("This passage seems to say the opposite."), 0.8 * denial, shown)
