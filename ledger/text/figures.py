"""The numbers that a sentence asserts, as against those that only name something: a year, a section, a model."""

import re
import unicodedata
from collections.abc import Iterator
from dataclasses import dataclass, replace
from decimal import Decimal

from ledger.text.tokens import LETTER, RAISED
from registry_common.errors import Refusal
from retrieval.formats.layout import UNKNOWN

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
    r"|lemma|corollary|proposition|definition|algorithm|listing|footnote|page|pp?(?=\.)|vol(?:ume)?|no(?=\.)|ref"
    r"|version|step|phase|stage|type|grade|part|experiment|rule)s?\.?)\s*\(?"
    r"(?:\d[\d.]*\)?\s*(?:[-–]|and|to)\s*\(?)?\Z",
    re.IGNORECASE,
)
NAME_BEFORE = re.compile(r"(?:[A-Za-zα-ωΑ-Ω_@]|[A-Z][A-Za-z\d]*[-‐‑])\Z")
NAME_AFTER = re.compile(r"(?:st|nd|rd|th|-?D)\b")
# Only where it is plain: "BLEU 28.4" and "ResNet 0.93" look the same as a program's name with its version.
PROGRAM_BEFORE = re.compile(r"\b(?:[A-Z][a-z]+Py|Py[A-Z]\w+|Python|TensorFlow|MATLAB|Java|CUDA|Ubuntu|[Rr]elease) \Z")
RELEASE_AFTER = re.compile(r" (?:release|was released|or later)\b|-[Cc]lause\b")
CITATION = re.compile(r"\[\d{1,3}(?:\s*[,;–-]\s*\d{1,3})*\]")
ENUMERATOR = re.compile(r"(?<![^\s:;])\(\d\)(?=\s\w)")
ADDRESS = re.compile(r"https?://\S+|\b10\.\d{4,9}/\S+|arXiv:\S+")
MONTH = "(?:Jan|Febr)uary|March|April|May|June|July|August|October|(?:Septem|Novem|Decem)ber"
DATE = re.compile(rf"\b(?:(?:{MONTH}) \d\d?,|\d\d? (?:{MONTH}),?)(?= \d{{4}}\b)")
YEAR = re.compile(r"1[6-9]\d\d|20\d\d")
COUNTED = re.compile(
    r"\s+(?:patients|participants|subjects|people|adults|children|women|men|cases|samples|examples|images|papers"
    r"|documents|sentences|tokens|words|steps|epochs|iterations|hours|times|users|genes|cells|GPUs|[mk]?[gms]|Hz)\b"
)
RANGE_OF_PERCENT = re.compile(r"\s?(?:[-–,±]|to|and|or|vs\.?)\s?[\d.]+\s?(?:%|per\s?cent)")
SPACED_THOUSANDS = re.compile(r"(?<=\d)\s(?=\d{3}\b)")
COUNTING = "zero one two three four five six seven eight nine ten eleven twelve"
NUMERALS = {word: str(number) for number, word in enumerate(COUNTING.split())}
SPELLED = re.compile(rf"(?<!-)\b(?:{'|'.join(NUMERALS)})\b(?! hundred)", re.IGNORECASE)
QUOTED = re.compile(r"[“„«\"]([^“”„«»\"]+)[”“»\"]|``([^`]+?)''|(?<!\w)[‘'](\w(?>[^‘’']|(?<=\w)[’'](?=\w))++)[’'](?!\w)")
QUOTED_UNSPACED = re.compile(r"[「『“][\u3040-\u9fff][^」』”]{7,200}[」』”]")
FEWEST_QUOTED_WORDS = 4  # fewer are a term or a name in quotation marks


@dataclass(frozen=True, slots=True)
class Figure:
    text: str
    value: Decimal  # as written: 93.10% is Decimal("93.10"), and 1.5 million is Decimal("1.5")
    percent: bool
    scale: int = 0  # the power of ten that a word or a letter after it stands for

    @property
    def amount(self) -> Decimal:
        return self.value.scaleb(-2 if self.percent else self.scale)


def _decimal(written: str) -> Decimal:
    plain = unicodedata.normalize("NFKC", written).replace("−", "-").replace("·", ".")
    return Decimal(re.sub(r"[\s,^{}]", "", plain))


def _figure(found: re.Match[str]) -> Figure:
    if found["base"]:
        value = Decimal("1e1" if found["base"] == "10" else 2) ** _decimal(found["alone"])
    else:
        value = _decimal(f"{found['digits']}e{found['e'] or found['power'] or 0}")
    scale = SCALES[found["scale"].strip().lstrip("-")] if found["scale"] else 0
    return Figure(
        found[0], value if found["sign"] in (None, "+") else value.copy_negate(), bool(found["percent"]), scale
    )


def _is_a_number(found: re.Match[str]) -> bool:
    """With two points in it, it is a version or a section."""
    return len(re.findall("[.．·]", found["digits"] or "")) < 2


def _numbers(text: str) -> Iterator[tuple[re.Match[str], str]]:
    """Each number that is no part of a name, a citation or an address, and the text just before it."""
    for found in NUMBER.finditer(ENUMERATOR.sub(" ", CITATION.sub(" ", ADDRESS.sub(" ", DATE.sub(" ", text))))):
        before = found.string[max(0, found.start() - 40) : found.start()]
        is_name = NAME_BEFORE.search(before) or NAME_AFTER.match(found.string, found.end())
        if _is_a_number(found) and (found["percent"] or not is_name):
            yield found, before


def _is_measured(found: re.Match[str], before: str) -> bool:
    if found["percent"] or found["scale"] or COUNTED.match(found.string, found.end()):
        return True
    if PROGRAM_BEFORE.search(before) or RELEASE_AFTER.match(found.string, found.end()):
        return False
    return not LABELLED.search(before) and (not YEAR.fullmatch(found[0]) or "=" in before[-2:])


def measured_figures(text: str) -> list[Figure]:
    return [_figure(found) for found, before in _numbers(text) if _is_measured(found, before)]


def _readings(found: re.Match[str]) -> set[Decimal]:
    """The amounts that a number may stand for. In a table or a range, a percentage goes without its sign."""
    figure, rest = _figure(found), found.string[found.end() : found.end() + 20]
    counts_something = figure.value == figure.value.to_integral_value() and re.match(r"[\s-]?[^\W\d]", rest)
    is_bare = not (figure.percent or figure.scale)
    if is_bare and (RANGE_OF_PERCENT.match(rest) or not counts_something):
        return {figure.amount, replace(figure, percent=True).amount}
    if is_bare and (shared := re.match(r"\s?(?:[-–]|to|and|or)\s?", rest)):  # 2 to 3 million
        upper = NUMBER.match(rest, shared.end())
        return {figure.amount, figure.value.scaleb(_figure(upper).scale if upper and _is_a_number(upper) else 0)}
    return {figure.amount}


def missing_figures(statement: str, passage: str) -> list[str]:
    """The statement's figures that the passage does not give, as the statement spells them."""
    in_digits = SPELLED.sub(lambda word: NUMERALS.get(word[0].lower(), ""), passage)
    given = [
        found
        for version in {in_digits, SPACED_THOUSANDS.sub(",", in_digits)}
        for found, before in _numbers(version)
        if not before.endswith(UNKNOWN)  # it may be a minus
    ]
    stated = [found for found, before in _numbers(statement) if _is_measured(found, before)]
    amounts, readings = {_figure(found).amount for found in given}, set[Decimal]().union(*map(_readings, given))
    qualified = {_figure(found).amount for found in given if found["percent"] or found["scale"]}

    def is_given(found: re.Match[str]) -> bool:
        figure = _figure(found)
        if figure.percent or figure.scale:
            return figure.amount in readings
        return figure.amount in amounts or not qualified.isdisjoint(_readings(found))

    return list(dict.fromkeys(found[0] for found in stated if not is_given(found)))


def parse_figure(typed: str) -> Figure:
    found = NUMBER.fullmatch(typed.strip())
    if not found or not _is_a_number(found):
        raise Refusal("bad_value", f"{typed[:80]!r} is not a number.", "Write it as `0.931`, `93.1%` or `1.2e-3`.")
    return _figure(found)


def rounds_to(metric: float, figure: Figure) -> bool:
    """To the figure's own precision, and either way at a tie. 93.1% may have been reported as 93.1 or as 0.931."""
    measured = Decimal(str(metric))
    return measured.is_finite() and any(
        abs(measured - stated) <= Decimal(5).scaleb(int(stated.as_tuple().exponent) - 1)
        for stated in (figure.value, figure.amount)
    )


def has_direct_quotation(sentence: str) -> bool:
    quoted = ("".join(groups) for groups in QUOTED.findall(sentence))
    return any(len(words.split()) >= FEWEST_QUOTED_WORDS for words in quoted) or bool(QUOTED_UNSPACED.search(sentence))
