"""The words by which an abstract and the usual sections are known, where no markup says what they are."""

import re

ABSTRACT = re.compile(r"(?i:abstract|摘 ?要)[.:：]?")
OPENS_ABSTRACT = re.compile(r"(?:Abstract|ABSTRACT|摘 ?要) ?[:：.—–]")
ABSTRACT_PART = re.compile(
    r"(?i:background|context|objective|aim|purpose|motivation|design|method|material|result|finding|conclusion"
    r"|interpretation|significance|importance)"
)
KEYWORDS = re.compile(r"(?i:key ?words|index terms)\b|关键[词字]")
USUAL_SECTION = re.compile(
    r"(?P<number>(?:\d|[IV]{1,3})\.? ?)?(?i:introduction|background|related work|(?:materials and )?methods|results"
    r"|discussion|conclusions?|引言)"
)


def level_as_heading(text: str, section: str) -> int:
    """Of a paragraph that is only typed like a heading, or 0. A structured abstract has headings of its own."""
    if ABSTRACT.fullmatch(text):
        return 1
    usual = USUAL_SECTION.fullmatch(text)
    if usual and section == "abstract":
        return 1 if usual["number"] else 2
    return 1 if usual else 0
