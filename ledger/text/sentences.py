"""Where sentences begin and end, in manuscripts and in the texts that they quote."""

import re

CLOSERS = "\"'”’»)\\]」』）】》"
BOUNDARY = re.compile(
    rf"(?P<wide>[。！？]++[{CLOSERS}]*+)"
    rf"|(?<![.!?])(?P<stop>[.!?]++)[{CLOSERS}]*+(?=\s++(?P<next>\S\S?))"
    r"|\n[^\S\n]*+\n"
)
LAST_WORD = re.compile(r"[^\s(\[“‘\"']*\Z")
LONGEST_ABBREVIATION = 12
NEVER_LAST = re.compile(
    r"(?i:e\.g|i\.e|cf|vs|viz|approx|resp|incl|w\.r\.t|a\.k\.a|figs?|eqs?|eqns?|refs?|suppl?|thm|prop|defn?)"
    r"|Dr|Mr|Mrs|Ms|Prof|St|Mt|Tab|Secs?|Sect|Alg|Lem|Cor|App|Proc|Dept|Univ"
)
BEFORE_A_NUMBER = re.compile(
    r"(?i:nos?|pp?|vols?|ch|chap|sec|sect|tab|ca|ver|v|eds?|art|al|etc|max|min|avg|std|s\.d|s\.e|inc|ltd|jr"
    r"|jan|feb|mar|apr|jun|jul|aug|sept?|oct|nov|dec)"
)
INITIALS = re.compile(r"(?:[^\W\d_]\.-?)*[^\W\d_]")
OPENING_WORD = re.compile(
    r"\s+(?:The|This|These|That|Those|There|Then|Thus|Hence|We|Our|It|Its|They|In|On|For|If|As|An?|To|By|At|Let|Here"
    r"|However|Therefore|Moreover|Furthermore|Finally|Since|When|While|Although|Each|All|Both|But|Note|Now)[\s,]"
)


def sentence_spans(text: str) -> list[tuple[int, int]]:
    """The start and end of each sentence, without the white space between them. A blank line ends a sentence."""
    ends = [found.end() for found in BOUNDARY.finditer(text) if not found["stop"] or _ends_sentence(found)]
    spans = []
    for start, end in zip([0, *ends], [*ends, len(text)], strict=True):
        piece = text[start:end]
        if piece.strip():
            spans.append((end - len(piece.lstrip()), start + len(piece.rstrip())))
    return spans


def _ends_sentence(found: re.Match[str]) -> bool:
    following = found["next"]
    # "mRNA" and "iPhone" open sentences, and other words in lower case do not.
    if following[0] in ",;:.)" or (following[0].islower() and not following[1:].isupper()):
        return False
    if found["stop"] != ".":
        return True
    last = LAST_WORD.search(found.string[max(0, found.start() - LONGEST_ABBREVIATION) : found.start()])
    word = last[0] if last else ""
    if NEVER_LAST.fullmatch(word):
        return False
    if BEFORE_A_NUMBER.fullmatch(word) and not following[0].isalpha():
        return False
    if INITIALS.fullmatch(word) and (word.isupper() or "." in word):
        return bool(OPENING_WORD.match(found.string, found.end()))
    return True
