"""The numbers that a sentence asserts, as against those that only name something: a year, a section, a model."""

import re
import unicodedata
from collections.abc import Iterator
from dataclasses import dataclass
from decimal import Decimal

from retrieval.refusals import Refusal

NUMBER = re.compile(
    r"(?P<sign>(?<![\w%)\]\-–−+])[-−–+])?"
    r"(?P<digits>(?:\d{1,3}(?:,\d{3})+(?!\d)|\d+)(?:\.\d+)*|(?<![\w.)\]])\.\d+)"
    r"(?:[eE](?P<e>[-−+]?\d{1,3})(?!\w)|\s?[×x·]\s?10\^?\{?(?P<power>(?<=[\^{])[-−+]?\d{1,3}|[−⁻]?[⁰¹²³⁴-⁹]{1,3}|−\d{1,3})\}?)?"
    r"(?P<percent>\s?(?:\\?[%％]|per\s?cent\b))?"
)
LABELLED = re.compile(
    r"(?:§+|#|\b(?:sec(?:tion|t)?|chap(?:ter)?|ch|fig(?:ure)?|tab(?:le)?|eq(?:uation|n)?|appendix|theorem|thm|lemma"
    r"|corollary|proposition|definition|algorithm|listing|footnote|page|pp?|vol(?:ume)?|no|ref(?:erence)?|version"
    r"|step|phase|stage|type|grade|part|experiment|rule)s?\.?)\s*\(?(?:\d[\d.]*\)?(?:\s*(?:[-–]|and|to)\s*|,\s*(?=\Z))\(?)?\Z",
    re.IGNORECASE,
)
NAME_BEFORE = re.compile(r"(?:[A-Za-zα-ωΑ-Ω_@]|[A-Z][A-Za-z\d]*[-‐‑])\Z")
NAME_AFTER = re.compile(r"(?:st|nd|rd|th|-?D)\b")
CITATION = re.compile(r"\[\d{1,3}(?:\s*[,;–-]\s*\d{1,3})*\]")
YEAR = re.compile(r"1[6-9]\d\d|20\d\d")
COUNTED = re.compile(
    r"\s+(?:patients|participants|subjects|people|adults|children|women|men|cases|samples|examples|images|papers"
    r"|documents|sentences|tokens|words|steps|epochs|iterations|hours|times|users|genes|cells|GPUs|[mk]?[gms]|Hz)\b"
)
QUOTED = re.compile(r"[“„«\"]([^“”„«»\"]+)[”“»\"]|``(.+?)''|(?<!\w)[‘'](\w(?:[^‘’']|(?<=\w)[’'](?=\w))+)[’'](?!\w)")
QUOTED_UNSPACED = re.compile(r"[「『“][\u3040-\u9fff][^」』”]{7,200}[」』”]")
FEWEST_QUOTED_WORDS = 4  # fewer are a term or a name in quotation marks


@dataclass(frozen=True, slots=True)
class Figure:
    text: str
    value: Decimal  # as written: 93.10% is Decimal("93.10")
    percent: bool


def _figure(found: re.Match[str]) -> Figure:
    power = found["e"] or found["power"] or "0"
    written = f"{found['sign'] or ''}{found['digits'].replace(',', '')}e{power}"
    plain = unicodedata.normalize("NFKC", written).replace("−", "-").replace("–", "-")
    return Figure(found[0], Decimal(plain), bool(found["percent"]))


def _numbers(text: str) -> Iterator[re.Match[str]]:
    """With two points in it, a number is a version or a section."""
    return (found for found in NUMBER.finditer(text) if found["digits"].count(".") < 2)


def _is_measured(found: re.Match[str]) -> bool:
    before = found.string[max(0, found.start() - 40) : found.start()]
    if found["percent"]:
        return True
    if NAME_BEFORE.search(before) or LABELLED.search(before) or NAME_AFTER.match(found.string, found.end()):
        return False
    return not YEAR.fullmatch(found[0]) or bool(COUNTED.match(found.string, found.end())) or "=" in before[-2:]


def measured_figures(text: str) -> list[Figure]:
    return [_figure(found) for found in _numbers(CITATION.sub(" ", text)) if _is_measured(found)]


def missing_figures(statement: str, passage: str) -> list[str]:
    """The statement's figures that the passage does not give, as the statement spells them."""
    given = [_figure(found) for found in _numbers(passage)]
    values = {figure.value for figure in given}
    missing = [figure.text for figure in measured_figures(statement) if figure.value not in values]
    return list(dict.fromkeys(missing))


def parse_figure(typed: str) -> Figure:
    found = NUMBER.fullmatch(typed.strip())
    if not found or found["digits"].count(".") > 1:
        raise Refusal("bad_value", f"{typed[:80]!r} is not a number.", "Write it as `0.931`, `93.1%` or `1.2e-3`.")
    return _figure(found)


def rounds_to(metric: float, figure: Figure) -> bool:
    """To the figure's own precision, and either way at a tie. A percentage may have been reported as a fraction."""
    measured, place = Decimal(str(metric)), figure.value.as_tuple().exponent
    if not measured.is_finite() or not isinstance(place, int):
        return False
    readings = [measured, measured * 100] if figure.percent else [measured]
    return any(abs(reading - figure.value) <= Decimal(5).scaleb(place - 1) for reading in readings)


def has_direct_quotation(sentence: str) -> bool:
    quoted = ("".join(groups) for groups in QUOTED.findall(sentence))
    return any(len(words.split()) >= FEWEST_QUOTED_WORDS for words in quoted) or bool(QUOTED_UNSPACED.search(sentence))
