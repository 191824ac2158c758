"""The words of a label, in a form that a paper and a program share, as "Guarded GP" and guarded_GP do."""

import re
import unicodedata
from collections.abc import Iterable, Sequence
from functools import lru_cache
from itertools import pairwise

from retrieval.matching.terms import terms

Words = frozenset[str]

# Words of one family exclude each other: a number that is called a recall is no precision.
SPLITS = {
    "train": "train, training",
    "val": "val, valid, validation, dev",
    "test": "test",
}
METRICS = {
    "accuracy": "accuracy, accuracies, acc",
    "precision": "precision, prec",
    "recall": "recall, sensitivity, tpr",
    "specificity": "specificity, tnr",
    "f1": "f 1, f score, f measure, fscore",
    "auc": "auc, auroc, roc auc, auc roc, rocauc",
    "aupr": "aupr, auprc, pr auc, auc pr, average precision",
    "loss": "loss, losses",
    "ppl": "ppl, perplexity, perplexities",
    "mae": "mae, mean absolute error",
    "mse": "mse, mean squared error",
    "rmse": "rmse, root mean squared error, root mean square error",
    "r2": "r 2, r squared, rsq",
    "bleu": "bleu",
    "rouge": "rouge",
    "ece": "ece",
    "p": "p, p value, p values, pvalue, pval, p val",
    "r": "r",
    "odds": "odds ratio, odds ratios",
}
STATISTICS = {
    "mean": "mean, means, average, averaged, averages, avg",
    "median": "median, medians",
    "sd": "sd, std, stdev, std dev, standard deviation, standard deviations",
    "se": "se, sem, stderr, std err, std error, standard error, standard errors",
    "max": "max, maximum, maximal, largest, highest, peak",
    "min": "min, minimum, minimal, smallest, lowest",
}
OTHERS = {
    "%": "%, pct, percent, percentage, perc",
    "n": "n, num, number, count, counts, nobs, observations, obs",
    "delta": "delta, diff, difference, differences, change",
    "ci": "ci, confidence interval, conf",
    "low": "low, lo, lower, lb",
    "high": "high, hi, upper, ub",
    "time": "time, times, runtime, elapsed, duration",
    "total": "total, sum",
    "ours": "ours, our, we, proposed",
    "estimate": "estimate, coef, coefficient, coefficients, coeff",
    "spread": "±",
}
FAMILIES = (frozenset(SPLITS), frozenset(METRICS), frozenset(STATISTICS))
SYNONYMS = {
    tuple(spelling.split()): word
    for word, spellings in (SPLITS | METRICS | STATISTICS | OTHERS).items()
    for spelling in spellings.split(", ")
}
KNOWN = frozenset(SYNONYMS.values())  # "testosterone" is not cut short to "test"
FIRST_WORDS = frozenset(spelling[0] for spelling in SYNONYMS)
LONGEST_SYNONYM = max(map(len, SYNONYMS))
# They say nothing of what a value is.
EMPTY = re.compile(r"(?:value|result|score|metric|table|figure)s?|vs|per|all|each")
GREEK = re.compile("[α-ωΑ-Ω]")
PIECE = re.compile(r"\d+(?:\.\d+)?|[^\W\d_]+|[%±]")
HUMP = re.compile(r"(?<=[a-z]{2})(?=[A-Z])|(?<=[A-Z]{2})(?=[A-Z][a-z]{2})")
THOUSANDS = re.compile(r"(?<=\d),(?=\d{3}\b)")
UNNAMED_COLUMN = re.compile(r"#\d+$")
PERCENTAGE = re.compile(r"(\d+(?:\.\d+)?) ?%")


@lru_cache(maxsize=1 << 16)
def label_words(text: str) -> Words:
    """DeepSeek gives its parts and its whole, since a program may spell it deep_seek or deepseek."""
    words = set(words_in_order(text))
    if HUMP.search(text):
        words.update(words_in_order(HUMP.sub(" ", text)))
    return frozenset(words)


def words_in_order(text: str) -> list[str]:
    pieces, words, position = _pieces(text), [], 0
    while position < len(pieces):
        longest = min(LONGEST_SYNONYM, len(pieces) - position) if pieces[position] in FIRST_WORDS else 1
        for length in range(longest, 0, -1):
            if word := SYNONYMS.get(tuple(pieces[position : position + length])):
                words.append(word)
                break
        else:
            words += _stems(pieces[position])
        position += length
    return words


def _pieces(text: str) -> list[str]:
    if not text.isascii():
        text = GREEK.sub(_letter_name, unicodedata.normalize("NFKC", text.replace("∆", "Δ")))
    return PIECE.findall(THOUSANDS.sub("", UNNAMED_COLUMN.sub("", text)).lower())


def _letter_name(letter: re.Match[str]) -> str:
    return f" {unicodedata.name(letter[0], '?').split()[-1]} "


@lru_cache(maxsize=1 << 16)
def _stems(piece: str) -> tuple[str, ...]:
    if piece[0].isdecimal():
        return (number_word(float(piece)),)
    return () if EMPTY.fullmatch(piece) else tuple(terms(piece))


def number_word(value: float) -> str:
    return f"{value:.10g}"


def is_numeral(word: str) -> bool:
    return word[0].isdigit()


@lru_cache(maxsize=1 << 12)
def spellings(text: str) -> Words:
    """The words of a paper, and the ways in which a program may have cut them short or run them together."""
    pieces = [piece for piece in _pieces(text) if piece.isalpha()]
    found = {piece[:length] for piece in pieces for length in range(4, len(piece) - 1)}
    found.update(first + second for first, second in pairwise(pieces))
    found.update(number_word(float(digits) / 100) for digits in PERCENTAGE.findall(text))
    return label_words(text) | found.difference(KNOWN)


@lru_cache(maxsize=1 << 12)
def heading_spellings(text: str) -> Words:
    """With initials too. In a whole sentence, some would spell anything."""
    pieces = [piece for piece in _pieces(text) if piece.isalpha()][:8]
    found = {*_initials(pieces, 2), *_initials(pieces, 3)}
    for first, second in pairwise(pieces):
        found.update(_stems(first + second), [first[:3] + second[:3]])
    return spellings(text) | found.difference(KNOWN)


def _initials(pieces: Sequence[str], count: int) -> Iterable[str]:
    runs = (pieces[start : start + count] for start in range(len(pieces) - count + 1))
    return ("".join(piece[0] for piece in run) for run in runs)


@lru_cache(maxsize=1 << 14)
def clash(first: Words, second: Words) -> bool:
    """Whether they name different members of one family."""
    return any(
        not family.isdisjoint(first) and not family.isdisjoint(second) and (family & first).isdisjoint(second)
        for family in FAMILIES
    )
