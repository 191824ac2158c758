"""What programs print: `name: value` and `name=value`, and tables set out with spaces."""

import re
from collections.abc import Iterator

from ledger.results.cells import DIGITS, stored_numbers
from ledger.results.frames import LONGEST_LABEL, PATH, Frame, ResultRow, frames_of
from retrieval.formats.decoding import read_text

COLOUR = re.compile(r"\x1b\[[\d;]*[A-Za-z]")
PREAMBLE = re.compile(  # the time and the level with which a logger begins its lines
    r"^[\[\s]*(?:(?:[\d/-]{8,10}[ T])?\d\d:\d\d:\d\d[.,\d]*Z?[\]\[\s|:-]*)?"
    r"(?:(?:[\w.]+ - )?(?:INFO|DEBUG|WARNING)(?::[\w.]+:)?[\]\s|:-]*)?"
)
WORD = r"[^\W\d][\w@/.%^²+-]{0,40}+"
PAIR = re.compile(
    rf"(?<![\w.])(?P<name>{WORD}(?> (?:{WORD}|\d{{1,3}}|\([^()]{{1,20}}\))){{0,5}}+)['\"]?\s*+[:=]\s*+['\"]?"
    rf"(?:(?:tensor\(|np\.float\d\d\()?(?P<number>(?>-?\d{{1,3}}(?:,\d{{3}})+(?![\d,])|{DIGITS})"
    rf"(?: ?%| ?[mµun]?s\b)?(?: ?(?:±|\+/?-) ?{DIGITS})?)(?![\w:-]|\.\d)"
    rf"|(?P<word>[^\s,;|'\"=:]{{1,40}}+)(?=[,;|'\"]|$| +{WORD}=|\s\s))"
)
RULE = re.compile(r"[\s=*#_+|-]*")
SIGNIFICANCE = re.compile(r"\s(?:\*{1,3}|\.|<)(?=\s|$)|\|")
LONGEST_LINE = 2000
FROM_TEX = re.compile(rb"This is \w*TeX|\\BOOKMARK")


def read_log(name: str, data: bytes) -> list[Frame]:
    if FROM_TEX.match(data):
        return []
    text = COLOUR.sub("", read_text(name, data.replace(b"\r\n", b"\n")))
    lines = [PREAMBLE.sub("", line[:LONGEST_LINE], count=1) for line in text.split("\n")]
    return frames_of(name, _pair_rows(lines)) + frames_of(name, _table_rows(lines))


def _pair_rows(lines: list[str]) -> Iterator[ResultRow]:
    """A line's values are labelled by its words, the last heading, and the latest of each `name: word` above."""
    heading, settings = "", dict[str, str]()
    for number, line in enumerate(lines, 1):
        pairs = list(PAIR.finditer(line)) if ":" in line or "=" in line else []
        if not pairs:
            if not RULE.fullmatch(line) and len(line) <= LONGEST_LABEL:
                heading = line.strip(" =*#-:")
            continue
        settings |= {pair["name"]: pair["word"] for pair in pairs if pair["word"]}
        settings = dict(list(settings.items())[-8:])
        values = {
            pair["name"] + suffix: value
            for pair in pairs
            for suffix, value in stored_numbers(pair["number"] or "").items()
        }
        opening = line[: pairs[0].start()][:LONGEST_LABEL].strip(" []|:-{'\"")
        yield ResultRow(number, {PATH: f"{heading} {opening}".strip(), **settings}, values)


def _table_rows(lines: list[str]) -> Iterator[ResultRow]:
    """Lines that end in two numbers or more, such as R's, Stata's and scikit-learn's, under the last line of words."""
    header = ""
    for number, line in enumerate(lines, 1):
        if RULE.fullmatch(line):
            continue
        words = SIGNIFICANCE.sub(" ", line).split()
        values: list[float] = []
        while words and (stored := stored_numbers(words[-1].removeprefix("<"))):
            values.insert(0, next(iter(stored.values())))
            words.pop()
        if len(values) < 2 or (words and words[-1].endswith((":", "="))):
            header = line
        else:
            names = _column_names(header, len(values))
            yield ResultRow(number, {"row": " ".join(words)[:LONGEST_LABEL]}, dict(zip(names, values, strict=True)))


def _column_names(header: str, count: int) -> list[str]:
    """The names line up with the numbers from the right. A wide gap parts them if any does."""
    header = header.strip("# ").replace("Std. Error", "Std.Error").replace("Std. err.", "Std.err.")
    header = re.sub(r"\b([tzF]) value", r"\1-value", header).replace("[95% conf. interval]", "lower upper")
    for names in (re.split(r"\s{2,}|\t| \| ", header), header.split()):
        if count <= len(names) <= count + 2 and len(set(names[-count:])) == count:
            return names[-count:]
    return [f"#{position + 1}" for position in range(count)]
