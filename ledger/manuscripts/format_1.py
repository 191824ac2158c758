"""Text as stored format 1 has it, so that what people decided about a sentence or a row still finds it."""

from collections.abc import Iterable, Sequence
from itertools import groupby

from ledger.manuscripts.parts import Cell, CitationMark, Sentence


def former_texts(sentences: Sequence[Sentence]) -> list[str]:
    """One for each sentence, without cited authors' names, citations' notes and displayed formulas.

    Format 1 ran some sentences together. Each of those gets the text of the whole run.
    """
    texts = [_without_additions(sentence.text, sentence.citations, sentence.displays) for sentence in sentences]
    runs = [0] if sentences else []
    for index in range(1, len(sentences)):
        runs.append(runs[-1] if _ran_on(sentences[index - 1], sentences[index]) else index)
    former = []
    for _, run in groupby(zip(runs, texts, strict=True), key=lambda pair: pair[0]):
        parts = [text for _, text in run]
        former += [" ".join(parts)] * len(parts)
    return former


def former_row_text(row: Iterable[Cell]) -> str:
    return " | ".join(_without_additions(cell.text, cell.citations, ()) for cell in row).strip("| ")


def _ran_on(before: Sentence, sentence: Sentence) -> bool:
    """A full stop inside a displayed formula went unseen, and LaTeX's block quotations were part of the paragraph."""
    if before.paragraph == sentence.paragraph:
        return bool(before.displays) and before.displays[-1][1] >= len(before.text) - 1
    is_latex = sentence.file.lower().endswith((".tex", ".ltx", ".rnw"))
    return is_latex and sentence.kind == "quotation" and before.kind == "prose" and not before.text.endswith(".")


def _without_additions(text: str, citations: Iterable[CitationMark], displays: Iterable[tuple[int, int]]) -> str:
    spans = [(mark.position - len(mark.authors), mark.position + len(mark.note)) for mark in citations]
    pieces, position = [], 0
    for start, end in sorted([*spans, *displays]):
        pieces.append(text[position:start])
        position = max(position, end)
    return " ".join("".join([*pieces, text[position:]]).split())
