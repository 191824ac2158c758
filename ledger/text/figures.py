"""The numbers that a sentence asserts, as against those that only name something: a year, a section, a model."""

import re
import unicodedata
from collections.abc import Iterator
from dataclasses import dataclass
from decimal import Decimal
from typing import Self

from ledger.text.tokens import LETTER, RAISED
from registry_common.errors import Refusal
from registry_common.messages import message as _
from retrieval.records import Json

EXPONENT = rf"\^\{{?[-−+]?\d{{1,3}}\}}?|⁻?[{RAISED}]{{1,3}}"
SCALES = {"k": 3, "K": 3, "thousand": 3, "万": 4, "M": 6, "million": 6, "亿": 8, "B": 9, "bn": 9, "billion": 9}
SCALES |= {"trillion": 12}
NUMBER = re.compile(
    rf"(?P<sign>(?<!{LETTER})(?<![\d%)\]\-–−+])[-−–－+])?"
    rf"(?:(?P<base>10|2)(?P<alone>{EXPONENT})"
    r"|(?P<digits>(?:\d{1,3}(?:[,\u2009\u202f]\d{3})+(?!\d)|\d++)(?>(?:[.．]|·(?!10\D))\d++)*+|(?<![\w.)\]])\.\d++)"
    rf"(?:[eE](?P<e>[-−+]?\d{{1,3}})(?!\w)|\s?[×x·]\s?10(?P<power>{EXPONENT}|−\d{{1,3}}))?)"
    r"(?:(?P<percent>\s?(?:\\?[%％]|per\s?cent\b))"
    r"|(?P<scale>(?:[kKMB]|bn|[\s-](?:thousand|[mb]illion|trillion))(?![A-Za-z])|[万亿]))?"
)
LABELLED = re.compile(
    r"(?:§+|#|[第图表]|\b(?:sec(?:tion|t)?|chap(?:ter)?|ch|fig(?:ure)?|tab(?:le)?|eq(?:uation|n)?|appendix|theorem|thm"
    r"|lemma|corollary|proposition|definition|algorithm|listing|footnote|page|pp?(?=\.)|vol|no(?=\.)|ref"
    r"|version|step|phase|stage|type|grade|part|experiment|rule)s?\.?|\beq(?:uation|n)?s?\.?\s*\()\s*"
    r"(?:\d[\d.]*\)?\s*(?:[-–]|and|to)\s*\(?)?\Z",
    re.IGNORECASE,
)
NAME_BEFORE = re.compile(
    r"(?:[A-Za-zα-ωΑ-Ω@]|(?<![\d}])_|(?<![\d.])[A-Z][A-Za-z\d.]*(?:-[\d.]+)?[-‐‑]|\b(?i:top|rank|type)[-‐‑])\Z"
)
# The indices and powers of a symbol, such as s_{t-1} and x^n+1. Those of a number are its errors, as in 1.2^{+0.3}.
INDEX = re.compile(r"(?<=[^\W\d]|[)\]|′'∑∏∫])(?:[_^](?:\{[^{}]{0,40}\}|\([^()]{0,40}\)|[-−+]?\w+(?:[-−+,:]\w+)*))+")
NAME_AFTER = re.compile(r"(?:st|nd|rd|th|-?D)\b")
# Only where it is plain: "BLEU 28.4" and "ResNet 0.93" look the same as a program's name with its version.
PROGRAM_BEFORE = re.compile(r"\b(?:[A-Z][a-z]+Py|Py[A-Z]\w+|Python|TensorFlow|MATLAB|Java|CUDA|Ubuntu|[Rr]elease) \Z")
PRODUCT_BEFORE = re.compile(r"\b(?:RTX|GTX|Gemini|Claude|Sonnet|Opus|Llama|GPT|Windows|ISO|IEEE|RFC|HD|NGC|KIC) \Z")
# Before a small whole number these give its place in a series. "Model 0.92" and "model 92%" are results.
SERIES_BEFORE = re.compile(
    r"\b(?:tier|study|model|wave|layer|level|group|hypothesis|column|row|seed)[ ]\Z", re.IGNORECASE
)
MODEL_BEFORE = re.compile(r"\w[,;]? (?:[A-Z][a-z]+|[A-Z]{3,})[\d.-]* \Z")  # Pythia 410M
# 2000 is a count in "tested on 2000 programs", and a year in "the 2020 elections" and "in 2020 prices".
COUNTS_SOMETHING = re.compile(r" (?!was|has|is|as|its|this|thus|across|versus|vs)[a-z-]+[a-tv-z]s\b")
QUANTITY_BEFORE = re.compile(r"\b(?:on|of|with|over|across|all|about|than|\w+ed|has|have|had|contains?|uses?) \Z")
RELEASE_AFTER = re.compile(r" (?:release|was released|or later)\b|-[Cc]lause\b")
CITATION = re.compile(r"\[\d{1,3}(?:\s*[,;–-]\s*\d{1,3})*\]")
ENUMERATOR = re.compile(r"(?<![^\s:;])\(\d\)(?=\s\w)|(?:^|(?<=[:;,.] )|(?<=\band ))\d\)(?=\s\w)")
FOLDS = re.compile(r"\b\d\d?[-‐‑ ]fold(?= (?:\w+ )?(?:cross|CV))")
ADDRESS = re.compile(r"https?://\S+|\b10\.\d{4,9}/\S+|arXiv:\S+")
MONTH = "(?:Jan|Febr)uary|March|April|May|June|July|August|October|(?:Septem|Novem|Decem)ber"
IDENTIFIER = re.compile(
    r"\b[A-Z]{2,6}:\d{5,}|\b\d{4}[/-]\d\d[/-]\d\d\b|\b[35]['′’](?!\w)|(?<=[A-Za-z])(?:-[A-Z]/\d+|-\{[\d, ]+\})"
)
DATE = re.compile(rf"\b(?:(?:{MONTH}) \d\d?,|\d\d? (?:{MONTH}),?)(?= \d{{4}}\b)")
YEAR = re.compile(r"1[6-9]\d\d|20\d\d")
COUNTED = re.compile(
    r"\s(?:patients|participants|subjects|people|adults|children|women|men|cases|samples|examples|images|papers"
    r"|documents|sentences|tokens|words|steps|epochs|iterations|hours|times|users|genes|cells|GPUs|[mk]?[gms]|Hz)\b"
)
TIMES = re.compile(r"\s?×(?!\s?\d|\()|[xX](?![\w])|[-‐‑ ]?fold\b")
UNIT = re.compile(
    r"[\s-]?(?P<unit>percentage[- ]points?|pp|points?|pts|[nµμum]?s|(?:milli|micro|nano)?seconds?|secs?|min(?:ute)?s?"
    r"|h|hours?|days?|[kKMGT]i?B|[nµμmck]?m|[µμmk]?g|[kMGT]?(?:Hz|eV)|[mkM]?[WJ])(?![\w=-]| ?[=<>])"
)
RELATIONS = {
    "≈": r"[~∼≈≃]|\b(?:about|around|approx(?:\.|imately)|roughly|nearly|almost|circa|close to|some)|约",
    "≤": r"[≤⩽≲]|<=|\b(?:at most|no more than|up to|within)",
    "≥": r"[≥⩾≳]|>=|\b(?:at least|no (?:less|fewer) than)",
    "<": r"[<≪]|\b(?:(?:less|fewer|lower|smaller) than|below|under)",
    ">": r"[>≫]|\b(?:(?:more|greater|higher|larger) than|above|over|exceed(?:s|ed|ing)?)",
}
RELATION_BEFORE = {sign: re.compile(rf"(?:{words})\s?\Z", re.IGNORECASE) for sign, words in RELATIONS.items()}
PREPOSITION_BEFORE = re.compile(r"\b(?:over|under|within|some)\s\Z", re.IGNORECASE)
NAMES_A_PERCENTAGE = re.compile(r"(?<!\d)%|(?<![a-z\d])(?:pct|perc|percent|percentage)(?![a-z])", re.IGNORECASE)


@dataclass(frozen=True, slots=True)
class Number:
    """A number as it is printed. `start` and `end` are its offsets in the text of its sentence or cell."""

    text: str
    value: str  # signed, and as written: "93.10" for 93.10%, and "1.5" for 1.5 million
    precision: int = 0  # the decimal places of `value`, which are negative for 3e4
    sign: str = ""  # "+" or "-", if one is printed
    unit: str = ""  # "%", "×", or the unit that follows, such as "ms"
    start: int = 0
    end: int = 0
    line: int = 0
    scale: int = 0  # the power of ten that a word or a letter after it stands for
    relation: str = ""  # "<", "≤", ">" or "≥" for a bound, and "≈" for an approximation

    @classmethod
    def from_json(cls, stored: Json) -> Self:
        return cls(**stored)

    @property
    def percent(self) -> bool:
        return self.unit == "%"

    @property
    def amount(self) -> Decimal:
        """0.931 for 93.1%, and 1500000 for 1.5 million."""
        return Decimal(self.value).scaleb(-2 if self.percent else self.scale)

    @property
    def is_bound(self) -> bool:
        return self.relation not in ("", "≈")

    @property
    def margin(self) -> Decimal:
        """How far from `value` the true value may lie, and still be printed so."""
        rounding = Decimal(5).scaleb(-self.precision - 1)
        if self.relation != "≈":
            return rounding
        value = Decimal(self.value)
        last_digit = Decimal(1).scaleb(int(value.normalize().as_tuple().exponent))
        return max(rounding, min(last_digit, abs(value) / 10))

    def admits(self, value: Decimal) -> bool:
        """Whether a value in this number's own unit rounds to it, either way at a tie, or lies within its bound."""
        printed = Decimal(self.value)
        if self.relation in ("<", "≤"):
            return value < printed or (self.relation == "≤" and value <= printed + self.margin)
        if self.relation in (">", "≥"):
            return value > printed or (self.relation == "≥" and value >= printed - self.margin)
        return abs(value - printed) <= self.margin


def _decimal(written: str) -> Decimal:
    plain = unicodedata.normalize("NFKC", written).replace("−", "-").replace("·", ".")
    return Decimal(re.sub(r"[\s,^{}]", "", plain))


def _value(found: re.Match[str]) -> Decimal:
    if found["base"]:
        value = Decimal("1e1" if found["base"] == "10" else 2) ** _decimal(found["alone"])
    else:
        value = _decimal(f"{found['digits']}e{found['e'] or found['power'] or 0}")
    return value if found["sign"] in (None, "+") else value.copy_negate()


def _is_a_number(found: re.Match[str]) -> bool:
    """With two points in it, it is a version or a section."""
    return len(re.findall("[.．·]", found["digits"] or "")) < 2


def _numbers(text: str) -> Iterator[tuple[re.Match[str], str]]:
    """Each number that is no part of a name, a citation or an address, and the text just before it."""
    for pattern in (DATE, ADDRESS, IDENTIFIER, CITATION, ENUMERATOR, FOLDS, INDEX):
        text = pattern.sub(lambda found: " " * len(found[0]), text)  # blanks keep the offsets
    for found in NUMBER.finditer(text):
        before = found.string[max(0, found.start() - 40) : found.start()]
        is_name = NAME_BEFORE.search(before) or NAME_AFTER.match(found.string, found.end())
        if _is_a_number(found) and (found["percent"] or not is_name):
            yield found, before


def _is_measured(found: re.Match[str], before: str) -> bool:
    if (
        found["scale"] in ("M", "B")
        and MODEL_BEFORE.search(before)
        and not COUNTS_SOMETHING.match(found.string, found.end())
    ):
        return False
    if found["percent"] or found["scale"] or COUNTED.match(found.string, found.end()):
        return True
    if PROGRAM_BEFORE.search(before) or PRODUCT_BEFORE.search(before) or RELEASE_AFTER.match(found.string, found.end()):
        return False
    if SERIES_BEFORE.search(before) and re.fullmatch(r"\d\d?", found[0]) and not TIMES.match(found.string, found.end()):
        return False
    is_a_label = LABELLED.search(before) and not re.match(r"0\.|[-−+.]|\d+,\d{3}", found[0])
    counts = COUNTS_SOMETHING.match(found.string, found.end()) and QUANTITY_BEFORE.search(before)
    return not is_a_label and (not YEAR.fullmatch(found[0]) or "=" in before[-2:] or bool(counts))


def _relation(before: str, is_count: bool) -> str:
    if is_count and PREPOSITION_BEFORE.search(before):  # "over 5 seeds" is no bound
        return ""
    return next((sign for sign, pattern in RELATION_BEFORE.items() if pattern.search(before[-20:])), "")


def _number(found: re.Match[str], before: str, line: int) -> Number:
    value, end, unit = _value(found), found.end(), ""
    scale = SCALES[found["scale"].strip().lstrip("-")] if found["scale"] else 0
    precision = -int(value.as_tuple().exponent)
    if found["percent"]:
        unit = "%"
    elif times := TIMES.match(found.string, end):
        unit, end = "×", times.end()
    elif following := UNIT.match(found.string, end):
        unit = following["unit"]
    sign = "-" if value.is_signed() else found["sign"] or ""
    is_count = precision == 0 and not (unit or scale) and abs(value) < 100
    return Number(
        text=found.string[found.start() : end],
        value=str(value),
        precision=precision,
        sign=sign,
        unit=unit,
        start=found.start(),
        end=end,
        line=line,
        scale=scale,
        relation=_relation(before, is_count),
    )


def numbers_in(text: str, line: int = 0) -> list[Number]:
    """The numbers that a text asserts. Years, labels, names and indices are left out."""
    return [_number(found, before, line) for found, before in _numbers(text) if _is_measured(found, before)]


def all_numbers_in(text: str, line: int = 0) -> list[Number]:
    """With those that look like years or labels, since 1982 is a count where a table's column says so."""
    return [_number(found, before, line) for found, before in _numbers(text)]


def parse_number(typed: str) -> Number:
    """One number by itself, such as "93.1%", "1.28×" or "< 0.001"."""
    text = typed.strip()
    numbers = all_numbers_in(text)
    if len(numbers) != 1 or text.replace(numbers[0].text, "").strip(" <>=≤≥≈~∼"):
        hint = _("Write it as `0.931`, `93.1%` or `1.2e-3`.")
        raise Refusal("bad_value", _("{typed} is not a number.", typed=repr(typed[:80])), hint)
    return numbers[0]


def is_printed_as(value: float, number: Number, name: str = "") -> bool:
    """Whether a measured value, stored under `name`, bears out a printed number.

    93.1% may be stored as 0.931 or as 93.1. A value of 1 or less is a fraction unless its name says that it is a
    percentage, so 0.9238 is not 0.9%.
    """
    measured = Decimal(str(value))
    if not measured.is_finite():
        return False
    if not number.percent:
        readings = [measured.scaleb(-number.scale), measured]
    elif NAMES_A_PERCENTAGE.search(name):
        readings = [measured]
    elif abs(measured) <= 1:
        readings = [measured.scaleb(2)]
    else:
        readings = [measured, measured.scaleb(2)]
    return any(map(number.admits, readings[:1] if number.is_bound else readings))
