"""The eight things that a reproduction depends on, each with where its value came from."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from itertools import islice
from typing import Literal, NamedTuple

from ledger.quotations.anchors import DocumentText, anchoring
from ledger.quotations.locators import locator_of
from ledger.quotations.texts import Span
from retrieval.records import Json

Level = Literal["high", "medium", "low"]
MOST_LEADS = 2


class Topic(NamedTuple):
    question: str
    in_paper: str  # what a sentence that answers it tends to hold
    in_command: str = ""  # the names of the options that set it


TOPICS = {
    "code": Topic(
        "Which code, at which commit?",
        r"github\.com/|gitlab\.com/|\b(?:code|implementation|software)\b.{0,60}\b(?:available|released?)\b",
    ),
    "data": Topic(
        "Which data, in which version?",
        r"\b(?:data ?sets?|corpus|data)\b.{0,60}\b(?:available|released?|consists? of|contains)\b|zenodo|figshare",
    ),
    "seeds": Topic(
        "Which random seeds, and how many runs?",
        r"\brandom seeds?\b|\bseeds? (?:of |= ?)?\d|\b(?:averaged? (?:over|across)|mean of) \w+ (?:runs|seeds|trials)",
        r"seeds?|random[_-]state",
    ),
    "splits": Topic(
        "How is the data split for training, validation and testing?",
        r"\b(?:train(?:ing)?|validation|test|dev)\b.{0,20}\bsplits?\b|cross-validation|\bheld-out\b|\bvalidation set\b",
        r"splits?|folds?|test[_-]size",
    ),
    "hyperparameters": Topic(
        "Which optimiser, schedule, batch size and other settings?",
        r"\b(?:learning rate|batch size|dropout|weight decay)\b.{0,30}\d|\b\d+ epochs\b",
        r"lr|learning[_-]rate|batch[_-]size|epochs|steps|dropout|weight[_-]decay|optimi[sz]er|momentum",
    ),
    "hardware": Topic("Which hardware, for how long?", r"(?-i:\b(?:[GT]PU(?:s|v\d)?|[AVH]100|CPU cores|Xeon)\b)"),
    "metrics": Topic(
        "How exactly is each metric defined?",
        r"\b(?:we (?:report|measure)|evaluated? (?:using|with|by))\b.{0,60}"
        r"\b(?:accuracy|F1|BLEU|ROUGE|precision|recall|perplexity|error|AUC|score)|\bevaluation metrics?\b",
    ),
    "licences": Topic(
        "Which licences cover the code and the data?", r"\blicen[sc]ed?\b|\bCC[ -]BY\b|\bCreative Commons\b"
    ),
}
LEVELS: dict[str, Level] = {"guess": "high", "default": "medium", "authors": "medium", "code": "medium"}


@dataclass(frozen=True, slots=True)
class Fact:
    topic: str
    value: str
    origin: str  # paper, code, authors, default or guess
    locator: str = ""
    quote: str = ""


@dataclass(frozen=True, slots=True)
class Lead:
    locator: str
    text: str


@dataclass(frozen=True, slots=True)
class Risk:
    topic: str
    question: str
    level: Level
    value: str = ""
    origin: str = "unknown"  # or a fact's, or "run"
    source: str = ""  # where in that origin, or why it could not be confirmed there
    leads: Sequence[Lead] = ()  # sentences of the paper that may hold the answer; never taken for it


def risks(
    facts: Mapping[str, Fact], runs: Sequence[Json], texts: Sequence[DocumentText], *, is_own_work: bool
) -> list[Risk]:
    """A stated fact comes before what the runs show. Of another's paper, our runs show only our own choices."""
    found, leads = [], _leads(texts)
    for name, topic in TOPICS.items():
        shown = {run["run_id"]: value for run in runs if (value := _in_run(name, run))}
        if name in facts:
            level, source = _standing(facts[name], texts)
            found.append(Risk(name, topic.question, level, facts[name].value, facts[name].origin, source))
        elif shown:
            # A run records its processor but no accelerator, and its metrics' names but not their definitions.
            is_settled = is_own_work and len(shown) == len(runs) and name not in ("hardware", "metrics")
            is_dirty = name == "code" and any(run["dirty"] for run in runs)
            level = "high" if is_dirty else "low" if is_settled else "medium"
            value = "; ".join(dict.fromkeys(shown.values()))
            found.append(Risk(name, topic.question, level, value, "run", ", ".join(shown), leads[name]))
        else:
            found.append(Risk(name, topic.question, "high", leads=leads[name]))
    return found


def _standing(fact: Fact, texts: Sequence[DocumentText]) -> tuple[Level, str]:
    """Only a quotation that stands in the pinned text is more than somebody's word."""
    if fact.origin != "paper":
        return LEVELS[fact.origin], fact.locator
    gap = anchoring(fact.quote, fact.locator, texts, require_locator=True).gap
    if gap is None:
        return "low", f"{fact.locator}: “{fact.quote}”"
    return (
        "high" if gap.reason == "quote_not_found" else "medium",
        f"{fact.locator} (unconfirmed: {gap.message})".strip(),
    )


def _in_run(name: str, run: Json) -> str:
    if name == "code":
        return str(run["commit"] and f"commit {run['commit']}{', with uncommitted changes' if run['dirty'] else ''}")
    if name == "data":
        return ", ".join(f"{path} (SHA-256 {sha256[:12]})" for path, sha256 in sorted(run["inputs"].items())[:20])
    if name == "hardware":
        return str(run["platform"])
    if name == "metrics":
        return ", ".join(sorted(run["metrics"])[:20])
    if not (options := TOPICS[name].in_command):
        return ""
    prefix = rf"(?:[\w.-]{{0,40}}[_.-])?(?:{options})"
    settings = re.findall(rf"(?i)(?<![^\s'\"])(?:--{prefix}[ =]|{prefix}=)(?!--)[^\s'\"]+", run["command"])
    return " ".join(settings)


def _leads(texts: Sequence[DocumentText]) -> dict[str, list[Lead]]:
    leads: dict[str, list[Lead]] = {name: [] for name in TOPICS}
    for text in (held.text for held in texts[:1]):
        sentences = [(span, text.readable(*span)) for span in text.sentences(Span(0, len(text.string)))]
        for name, topic in TOPICS.items():
            pattern = re.compile(topic.in_paper, re.IGNORECASE)
            found = ((span, words) for span, words in sentences if len(words) < 400 and pattern.search(words))
            leads[name] = [Lead(locator_of(text, span), words) for span, words in islice(found, MOST_LEADS)]
    return leads
