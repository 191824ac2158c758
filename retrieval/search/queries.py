"""What is searched for, apart from any source's way of writing it."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import takewhile

from retrieval.matching.terms import RecordTerms, terms
from retrieval.sources.text import search_words

ARXIV_FIELD = re.compile(r"\b(?:ti|au|abs|cat|all|submittedDate):(?=\S)")
NOT_WORDS = re.compile(r"\b(?:cat:\S+|submittedDate:\[[^\]]*\])")
PART = re.compile(r'"[^"]*"|[()]|[^\s()"]+')
OPERATORS = ("AND", "OR", "NOT", "ANDNOT")
SYNTAX = (*OPERATORS, "(", ")")
SENTENCE = 4  # terms, from which a query that finds nothing is asked again with some of them left out


def _words_of(text: str) -> str:
    return " ".join(search_words(text))


@dataclass(frozen=True, slots=True)
class SearchScope:
    size: int = 10  # hits from each source for each query
    date_from: str = ""
    date_to: str = ""
    semantic: bool = False


@dataclass(frozen=True)
class Query:
    text: str
    required: tuple[str, ...] = ()  # a plan's concepts, which take the text's place in a keyword search
    optional: tuple[str, ...] = ()
    relaxed: bool = False  # most of its words will do

    @cached_property
    def keywords(self) -> str:
        if self.required:
            return " ".join(f'"{_words_of(concept)}"' for concept in self.required)
        return re.sub("[“”]", '"', self.text)

    @property
    def is_fielded(self) -> bool:
        """Written in arXiv's own language."""
        return bool(ARXIV_FIELD.search(self.keywords))

    @cached_property
    def is_boolean(self) -> bool:
        """Whether it is a well-formed expression with operators. Otherwise an "OR" or a bracket is only text."""
        symbols = dict.fromkeys(OPERATORS, "&") | {"(": "(", ")": ")"}
        shape = "".join(symbols.get(part, "w") for part in self._parts)
        has_operator, before = "&" in shape, ""
        while shape != before:
            before, shape = shape, re.sub(r"w&?w|\(w\)", "w", shape)
        return has_operator and shape == "w"

    @cached_property
    def _parts(self) -> list[str]:
        parts = PART.findall(ARXIV_FIELD.sub("", NOT_WORDS.sub("", self.keywords)))
        searchable = [part for part in parts if part in SYNTAX or terms(_words_of(part))]
        has_words = any(part not in SYNTAX for part in searchable)
        return searchable if has_words else [f'"{_words_of(self.keywords)}"']  # "to be or not to be"

    @cached_property
    def expression(self) -> list[str]:
        """Words and quoted phrases with no syntax left in them, between operators if the query has any."""
        cleaned = []
        for part in self._parts:
            if part in SYNTAX:
                if self.is_boolean:
                    cleaned.append(part.replace("ANDNOT", "NOT"))
            else:
                cleaned.append(('"{}"' if part[0] == '"' else "{}").format(_words_of(part)))
        return cleaned

    @cached_property
    def wanted(self) -> list[str]:
        """The words and phrases of the expression that a hit should hold, and not those that it must lack."""
        kept, depth, barred_at = [], 0, None
        for part in self.expression:
            depth += (part == "(") - (part == ")")
            if part == "NOT" and barred_at is None:
                barred_at = depth
            elif barred_at is not None:
                barred_at = None if depth == barred_at else barred_at
            elif part not in SYNTAX:
                kept.append(part)
        return kept

    @cached_property
    def terms(self) -> list[str]:
        return terms(" ".join(self.wanted))

    @cached_property
    def phrases(self) -> list[str]:
        """Those that every hit must hold, as terms."""
        quoted = [] if self.is_boolean else [part for part in self.wanted if part[0] == '"']
        return [phrase for part in quoted if (phrase := " ".join(terms(part)))]

    @property
    def is_plain(self) -> bool:
        """Only words and phrases, so that its hits can be told among others."""
        return bool(self.terms) and not (self.is_fielded or self.is_boolean)

    def loosened(self) -> "Query | None":
        may = self.is_plain and not (self.relaxed or self.required) and len(set(self.terms)) >= SENTENCE
        return replace(self, relaxed=True) if may and len(self.wanted) > 1 else None

    def is_met_by(self, text: RecordTerms) -> bool:
        if self.is_boolean:
            return _is_true_of(iter(self.expression), text)
        asked = set(self.terms)
        present = sum(map(text.holds, asked))
        return all(map(text.holds, self.phrases)) and present >= (len(asked) / 2 if self.relaxed else len(asked))


def _is_true_of(parts: Iterator[str], text: RecordTerms) -> bool:
    """Reads an expression up to its closing bracket. AND and NOT bind more tightly than OR."""
    alternatives, negated = [True], False
    for part in takewhile(lambda part: part != ")", parts):
        if part == "OR":
            alternatives.append(True)
        elif part not in OPERATORS:
            holds = _is_true_of(parts, text) if part == "(" else text.holds(" ".join(terms(part)))
            alternatives[-1] &= holds != negated
        negated = part == "NOT"
    return any(alternatives)
