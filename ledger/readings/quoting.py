"""The direct quotations of a sentence, and finding them in a source."""

import re

from ledger.manuscripts.parts import Sentence
from ledger.quotations.quotes import Anchor, find_quote
from ledger.quotations.texts import Text

QUOTED = re.compile(r"[“„«\"]([^“”„«»\"]+)[”“»\"]|``([^`]+?)''|(?<!\w)[‘'](\w(?>[^‘’']|(?<=\w)[’'](?=\w))++)[’'](?!\w)")
QUOTED_UNSPACED = re.compile(r"[「『“]([\u3040-\u9fff][^」』”]{7,200})[」』”]")
FEWEST_QUOTED_WORDS = 4  # fewer are a term or a name in quotation marks
CAPITAL_IN_BRACKETS = re.compile(r"\[([^\W\d])\](?=\w)")  # "[T]he"
OMISSION = re.compile(r"\[[^\]]*\]|\(?(?:…|\.\s?\.\s?\.)\)?")


def quotations_in(sentence: Sentence) -> list[str]:
    return [sentence.text] if sentence.kind == "quotation" else quoted_in(sentence.text)


def find_quotation(text: Text, quotation: str) -> Anchor:
    """The anchor of its longest piece, or of the first piece that is missing.

    A quotation with omissions or insertions is looked for piece by piece.
    """
    anchors = [find_quote(text, piece, None) for piece in _pieces(quotation)]
    missing = [anchor for anchor in anchors if not anchor.found]
    return missing[0] if missing else max(anchors, key=lambda anchor: len(anchor.passage), default=Anchor(found=False))


def is_unabridged(quotation: str) -> bool:
    """Only then does finding it settle it, since an omission may have taken a "not" with it."""
    return len(_pieces(quotation)) == 1 and not re.search(r"\[[^\]]{2,}\]", quotation)


def _pieces(quotation: str) -> list[str]:
    pieces = OMISSION.split(CAPITAL_IN_BRACKETS.sub(r"\1", quotation))
    return [piece.strip() for piece in pieces if re.search(r"\w", piece)]


def quoted_in(text: str) -> list[str]:
    quoted = ["".join(groups) for groups in QUOTED.findall(text)]
    long_enough = [words for words in quoted if len(words.split()) >= FEWEST_QUOTED_WORDS]
    return list(dict.fromkeys(long_enough + QUOTED_UNSPACED.findall(text)))
