"""The lines that give a pasted review its structure: who is speaking, and under which heading."""

import re
import unicodedata
from typing import Literal, NamedTuple

Kind = Literal["comments", "summary", "remarks", "score"]
NUMERALS = "一二三四五六七八九十"
_OPEN = r"[\s#*_=>【\[—-]{0,80}"
_CLOSE = r"[\s*_=#】\]—-]{0,80}(?:[:：][*_]{0,3}|\.?\s*$)"
_ASIDE = r"(?: ?[(（][^()（）]{0,120}[)）])?"
REVIEWER = re.compile(
    rf"{_OPEN}(?:(?:comments?|reports?) (?:from|of|by) (?:the )?)?(?:"
    r"(?:anonymous |anon)?(?:reviewer|referee|review)(?: report)?(?: ?(?:#|no\.) ?| |(?=\d))"
    r"(?P<name>\d{1,2}|(?-i:\d{0,5}[A-Z]|(?!Form|Date|Text|Type|Name|Note)(?![a-z]{4})\w{4}))"
    r"(?:[’']s)?(?: (?:comments?|report|evaluation|remarks))?"
    r"|(?P<ordinal>first|second|third|fourth|fifth) (?:reviewer|referee)"
    rf"|(?:审稿人|审稿专家|评审专家|外审专家|评审人|专家) ?#?(?P<after>\d{{1,2}}|[{NUMERALS}A-Z])"
    r"的?(?:审稿|评审)?(?:意见)?"
    rf"|第(?P<before>\d|[{NUMERALS}])[位个](?:审稿人|审稿专家|专家)的?(?:意见)?"
    r"|(?P<editor>(?:associate |handling |action |academic )?editor|area chair|meta[- ]?review(?:er)?|编辑部?|主编)"
    r"(?:[’']s)?(?: comments?|的?意见)?"
    rf"){_ASIDE}{_CLOSE}",
    re.IGNORECASE,
)
OPENREVIEW = re.compile(
    rf"{_OPEN}(?:Official (?:Review|Comment)|Meta[- ]?Review)(?: of \w+)? ?by (?:\w+ ){{0,4}}?"
    r"(?:(?:AnonReviewer|Reviewer )(?P<name>\w{4}|\d)|(?P<editor>Area Chair|Program Chairs?)).*"
)
ORDINALS = ("first", "second", "third", "fourth", "fifth")

_VOCABULARY: dict[Kind, str] = {
    "comments": r"(?:(?:major|minor|general|specific|detailed|main|other|additional|further|overall|technical) )?"
    r"(?:comments?|concerns?|issues?|points?|remarks?|revisions?|weakness(?:es)?|questions?|suggestions?|limitations?"
    r"|typos?|review|feedback)(?: (?:for|to) (?:the )?authors?)?|major|minor|cons|nits|requested changes"
    r"|strengths? (?:and|&) weakness(?:es)?|reasons to reject|summary of weaknesses|missing references"
    r"|comments,? suggestions,? and typos"
    r"|(?:主要|次要|具体|其他|修改|审稿|评审|存在的?)?(?:问题|意见|建议|不足(?:之处)?)(?:如下)?|缺点",
    "summary": r"(?:paper )?summary(?: of (?:the )?(?:paper|review|contributions?)| and contributions)?|overview"
    r"|(?:总体|总|综合)(?:评价|意见|评)|(?:论文|内容)?(?:概述|摘要|总结)",
    "remarks": r"(?:summary of |main )?strengths?|pros|reasons to accept|references?|(?:主要)?(?:优点|创新点)|参考文献",
    "score": r"(?:overall |final )?(?:rating|score|recommendation|assessment)|(?:reviewer )?confidence|soundness"
    r"|presentation|contribution|quality|clarity|significance|originality|correctness|excitement|reproducibility"
    r"|flag for ethics review|ethical concerns|code of conduct|decision|评分|置信度|(?:审稿|评审)?结论",
}
HEADING = re.compile(
    rf"{_OPEN}(?P<number>(?:\d{{1,2}}|[IVX]{{1,4}}|[A-D{NUMERALS}])[.)、．] ?[*_]{{0,3}})?(?:"
    + "|".join(f"(?P<{kind}>{words})" for kind, words in _VOCABULARY.items())
    + rf"){_ASIDE}{_CLOSE}",
    re.IGNORECASE,
)
STYLED_HEADING = re.compile(r"#{1,6} +(?P<hashed>[^?？]{1,80})|\*\*(?P<bold>[^*?？.。]{1,60})\*\*:?")


class Speaker(NamedTuple):
    letter: str  # R, or E for an editor
    name: str
    number: int | None  # the one that the venue gave, if it did


class ReviewHeading(NamedTuple):
    title: str
    kind: Kind
    end: int  # where in the line the text under it begins


def speaker_named(label: str) -> Speaker:
    plain = unicodedata.normalize("NFKC", label)
    if label in tuple(NUMERALS):
        plain = str(NUMERALS.index(label) + 1)
    elif label.lower() in ORDINALS:
        plain = str(ORDINALS.index(label.lower()) + 1)
    number = int(plain) if plain.isdecimal() and len(plain) < 3 else None
    return Speaker("R", f"Reviewer {number or plain}", number)


def speaker_in(line: str) -> tuple[Speaker, int] | None:
    """Who a line says is speaking, and where in it their words begin."""
    if not (match := OPENREVIEW.match(line) or REVIEWER.match(line)):
        return None
    if match["editor"]:
        return Speaker("E", match["editor"].title(), None), match.end()
    return speaker_named(next(filter(None, match.groups()))), match.end()


def heading_in(line: str) -> ReviewHeading | None:
    if match := HEADING.match(line):
        # "2. Clarity: the figures are small" is the second comment, and no heading.
        if line[match.end() :].strip() and (match["number"] or re.match(r"\s*[-*] ", line)):
            return None
        return next(ReviewHeading(match[kind], kind, match.end()) for kind in _VOCABULARY if match[kind])
    return None


def styled_heading(line: str) -> ReviewHeading | None:
    """One in the reviewer's own words. Whatever stands under it is taken to want an answer."""
    if styled := STYLED_HEADING.fullmatch(line.strip()):
        return ReviewHeading((styled["hashed"] or styled["bold"]).strip("*: "), "comments", len(line))
    return None
