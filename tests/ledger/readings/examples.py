"""Sentences and works for tests, and models that judge by shared words, so that each result can be foreseen."""

import re
import zlib

import numpy as np

from ledger.manuscripts.parts import CitationMark, ParsedManuscript, Sentence
from ledger.quotations.abstracts import abstract_text
from ledger.quotations.texts import Text
from ledger.readings.citations import citations_in
from ledger.readings.reader import Reader
from ledger.readings.works import CitedWork, SourceText
from ledger.text.figures import numbers_in
from retrieval.matching.terms import terms
from retrieval.records import Reference


def sentence(marked, **fields):
    """A citation is written [@one,other]."""
    text, marks = "", []
    for place, part in enumerate(re.split(r" ?\[@([^\]]+)\]", marked)):
        if place % 2:
            marks.append(CitationMark(len(text), tuple(part.split(","))))
        else:
            text += part
    keys = tuple(dict.fromkeys(key for mark in marks for key in mark.keys))
    parts = {"keys": keys, "citations": tuple(marks), "numbers": tuple(numbers_in(text))}
    return Sentence(text, "paper.md", 1, **parts | fields)


def work(key, title, abstract="", pages=(), trusted=True, authors=("Ada Example",)):
    summary = SourceText(abstract_text(abstract), f"{key}-abstract") if abstract else None
    return CitedWork(key, title, authors, summary, [SourceText(Text(pages), f"{key}-pdf", trusted)] if pages else [])


class WordModels:
    """Texts are as near as the words they share, and a passage denies a statement if just one of them has a "not"."""

    name = "words"

    def __init__(self):
        self.classified = []

    def embed(self, texts):
        rows = np.full((len(texts), 4096), 1e-6, np.float32)
        for row, text in zip(rows, texts, strict=True):
            row[[zlib.crc32(term.encode()) % 4096 for term in terms(text)]] = 1
        return rows / np.linalg.norm(rows, axis=1, keepdims=True)

    def classify(self, pairs):
        self.classified += pairs
        return np.array([[0, 0, 1] if (" not " in one) != (" not " in other) else [1, 0, 0] for one, other in pairs])


def read(citing, works, models=WordModels, tables=()):
    """The readings of one sentence, and the keys whose full text is wanted."""
    sentences = (sentence(citing) if isinstance(citing, str) else citing,)
    references = tuple(Reference(key=each.key) for each in works)
    citations = citations_in(ParsedManuscript("paper.md", {}, references, sentences, tables=tables))
    return Reader({each.key: each for each in works}, models and models(), "No models.").read(citations)
