"""Reading a new claim: which sentence of the manuscript it covers, and which figure it states."""

import re
from collections.abc import Mapping

from ledger.quotations.quotes import wording
from ledger.text.figures import measured_figures, missing_figures, parse_figure
from registry_common.errors import Conflict, Refusal
from retrieval.formats.tex import to_text

CITATION_MARK = re.compile(r"~?\\\w*cite\w*\*?(?:\[[^][]*\]){0,2}\{[^{}]*\}|\[[^][@]{0,80}@[^][]*\]", re.IGNORECASE)


def _as_read(typed: str) -> str:
    """A sentence copied from the manuscript's source, as a reader would see it."""
    bare = CITATION_MARK.sub("", typed)
    return to_text(bare) if re.search(r"[\\~]|\$.*\$", bare) else bare


def _standing(typed: str, sentences: Mapping[str, str]) -> str:
    """The sentence that is, or alone contains, what was typed."""
    key = wording(typed)
    if key in sentences:
        return sentences[key]
    containing = [text for other, text in sentences.items() if key in other] if len(typed.split()) > 3 else []
    return containing[0] if len(containing) == 1 else ""


def covered_sentence(statement: str, given: str, inherited: str, sentences: Mapping[str, str]) -> str:
    """`sentences` holds those of the project's manuscripts, by their wording. A claim may cover none.

    Part of a sentence stands for the whole of it, so that a judge sees the words on either side.
    """
    if given:
        return _standing(given, sentences) or _standing(_as_read(given), sentences) or _as_read(given)
    own = _standing(statement, sentences) or _standing(_as_read(statement), sentences)
    return own or sentences.get(wording(inherited), "")


def stated_figure(statement: str, value: str) -> str:
    """The figure that a run must bear out, as the statement spells it: a JSON number has lost its zeros and its %."""
    figures = measured_figures(_as_read(statement))
    if not value:
        if len(figures) != 1:
            raise Refusal("value_required", "The statement does not hold exactly one figure.", "Give `value`.")
        return figures[0].text
    given = parse_figure(value)
    for figure in figures:
        if figure.value == given.value or (figure.percent and figure.value == given.value * 100):
            return value if given.percent and not figure.percent else figure.text  # a table has its % in the heading
    if figures and missing_figures(value, statement):
        stated = ", ".join(figure.text for figure in figures)
        raise Conflict("value_not_stated", f"The statement gives {stated}, and `value` is {value}.", "Make them agree.")
    return value
