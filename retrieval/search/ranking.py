"""The order of a search's hits, and the reasons for it."""

import re
import unicodedata
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Literal

from retrieval.index import fulltext
from retrieval.inference.nearness import RERANKED, meaning_bonuses
from retrieval.matching.terms import text_scores
from retrieval.search.engine import Hit
from retrieval.search.queries import SENTENCE, Query

Ranking = Literal["balanced", "legacy", "relevance", "rrf"]
STOP_WORDS = frozenset({"the", "and", "for", "with", "from", "that", "this", "are", "via"})
FUSION_OFFSET = 60
FUSION_WEIGHT = 10  # in `balanced`, coming first at one more source is worth a sixth of the best text's score
COVERAGE_WEIGHT = 0.25  # for holding the very words that were typed, and not only their stems
NOT_A_WORD = re.compile(r"[\W_]+")


@dataclass(frozen=True)
class Relevance:
    basis: Literal["title_and_abstract", "title_only"]
    matched_terms: list[str]
    missing_terms: list[str]
    missing_required: list[str]
    optional_matches: list[str]
    coverage: float  # of the one query that it covers best
    exact_title: bool
    reasons: list[str]
    method: str


@dataclass(frozen=True, slots=True)
class Ranked:
    hit: Hit
    score: float
    rrf_score: float
    relevance: Relevance | None = None  # what no query found has none


def fused(hit: Hit) -> float:
    """Reciprocal rank fusion, over its best rank for each source and query."""
    best: dict[tuple[str, str], int] = {}
    for seen in hit.sightings:
        best[seen.source, seen.query] = min(seen.rank, best.get((seen.source, seen.query), seen.rank))
    return sum(1 / (FUSION_OFFSET + rank) for rank in best.values())


def rank(hits: Sequence[Hit], queries: Sequence[Query], ranking: Ranking) -> list[Ranked]:
    asked = [_plain(query.text) for query in queries]
    texts = _text_shares(hits, queries) if ranking == "balanced" else [0.0] * len(hits)
    ranked = [_ranked(hit, asked, queries[0], ranking, text) for hit, text in zip(hits, texts, strict=True)]
    return sorted(ranked, key=lambda each: (-each.score, each.hit.work.work_id))


def by_meaning(ranked: Sequence[Ranked], queries: Sequence[Query]) -> list[Ranked]:
    """The best hits in a new order, for one query that is a sentence. It was measured to help only there."""
    if len(queries) > 1 or len(queries[0].terms) < SENTENCE:
        return list(ranked)
    best = ranked[:RERANKED]
    texts = [f"{each.hit.work.citation.title}. {each.hit.work.citation.abstract}" for each in best]
    bonuses = meaning_bonuses(queries[0].text, texts)
    raised = [replace(each, score=each.score + bonus) for each, bonus in zip(best, bonuses, strict=True)]
    return [*sorted(raised, key=lambda each: -each.score), *ranked[RERANKED:]]


def _text_shares(hits: Sequence[Hit], queries: Sequence[Query]) -> list[float]:
    """Each hit's BM25 as a share of the best hit's, for the query that it answers best."""
    rarity = fulltext.rarity_of([term for query in queries for term in query.terms])
    texts, shares = [hit.work.text for hit in hits], [0.0] * len(hits)
    for query in queries:
        scores = text_scores(query.terms, texts, rarity)
        best = max(scores, default=0) or 1
        shares = [max(share, score / best) for share, score in zip(shares, scores, strict=True)]
    return shares


def _ranked(hit: Hit, asked: list[str], plan: Query, ranking: Ranking, text_share: float) -> Ranked:
    work = hit.work.citation
    title = _plain(work.title)
    text = f"{title}|{_plain(work.abstract)}"
    terms_of = [[word for word in query.split() if len(word) > 2 and word not in STOP_WORDS] for query in asked]
    occurs = {term: f" {term} " in text for terms in terms_of for term in terms}
    coverage = max(sum(occurs[term] for term in set(terms)) / (len(set(terms)) or 1) for terms in terms_of)
    missing_required = [concept for concept in plan.required if _plain(concept) not in text]
    optional = [concept for concept in plan.optional if _plain(concept) in text]
    exact, whole, rrf = title in asked, any(query in text for query in asked), fused(hit)
    concepts = 1 - len(missing_required) / len(plan.required) if plan.required else coverage
    score = {
        "rrf": rrf,
        "legacy": rrf * (1 + 0.25 * sum(occurs.values()) / (len(occurs) or 1)) + exact,
        "relevance": concepts + 0.1 * coverage + 0.05 * whole + 0.01 * len(optional) + 0.1 * rrf + exact,
        "balanced": text_share + COVERAGE_WEIGHT * coverage + FUSION_WEIGHT * rrf + exact,
    }[ranking]
    sources = len({seen.source for seen in hit.sightings})
    reasons = {
        "the title is a query": exact,
        "a whole query occurs": whole and not exact,
        f"{sum(occurs.values())} of {len(occurs)} terms occur": bool(occurs),
        f"found by {sources} sources": sources > 1,
        "no abstract to judge by": not work.abstract,
    }
    relevance = Relevance(
        basis="title_and_abstract" if work.abstract else "title_only",
        matched_terms=[term for term, is_there in occurs.items() if is_there],
        missing_terms=[term for term, is_there in occurs.items() if not is_there],
        missing_required=missing_required,
        optional_matches=optional,
        coverage=round(coverage, 4),
        exact_title=exact,
        reasons=[reason for reason, holds in reasons.items() if holds],
        method=ranking,
    )
    return Ranked(hit, score, rrf, relevance)


def _plain(text: str) -> str:
    """With a space on each side of every word, so that a word is never found inside another."""
    return f" {NOT_A_WORD.sub(' ', unicodedata.normalize('NFKC', text).lower()).strip()} "
