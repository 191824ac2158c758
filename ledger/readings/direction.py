"""Whether a statement has a direction, and so can be reversed."""

import re

from retrieval.matching.terms import terms

NEGATION = re.compile(r"\b(?:not?|never|none|neither|without|cannot|fail\w*)\b|n['’]t\b", re.IGNORECASE)
NEGATING_PREFIX = re.compile(r"\b(?:in|un|de|dis|non|up|down)-?(?=\w{4})")
DEGREES = """more less fewer most least only exclusively better worse best worst good poor high higher low lower larger
    smaller greater faster slower longer shorter rare common positive negative superior inferior"""
QUALITIES = """active stable effective dependent sensitive necessary related associated correlated able safe sufficient
    efficient accurate reliable significant essential important likely resistant susceptible robust absent"""
CHANGES = """increase decrease reduce raise rise rose fall fallen fell drop decline elevate improve worsen impair
    degrade diminish attenuate accelerate speed slow delay converge diverge regulate activate"""
EFFECTS = """affect harm hurt help benefit enhance boost promote encourage inhibit suppress repress prevent block
    stimulate induce cause protect restore rescue limit enable allow outperform underperform succeed lack predict lead
    result contribute require need"""
DIRECTED = frozenset(terms(" ".join([DEGREES, QUALITIES, CHANGES, EFFECTS])))


def has_direction(statement: str) -> bool:
    words = f"{statement} {NEGATING_PREFIX.sub('', statement.lower())}"
    return is_negated(statement) or " than " in statement or not DIRECTED.isdisjoint(terms(words))


def is_negated(text: str) -> bool:
    return bool(NEGATION.search(text))
