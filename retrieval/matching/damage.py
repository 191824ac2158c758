"""Text that was damaged on its way into a record: wrongly decoded, or stripped of the letters that ASCII lacks."""

import re

from retrieval.matching.titles import words

# The replacement character, a question mark inside a word, or UTF-8 that was read as Latin-1.
GARBLED = re.compile(r"\ufffd+|(?<=\w)\?+(?=[a-z])|(?:[ÃÂÅÄÎÏ]|â€)[^\x00-\x7f]")
LEFTOVER_MARKUP = re.compile(r"\\[a-zA-Z]{2}|</?[a-zA-Z][\w:]*[ />]|&#?\w+;|\[/\w+\]|[*†‡§☆★⋆]\s*$")
LONGEST_LOSS = len("epsilon")  # one lost character may be spelled out in the entry
MOST_LOSSES = 6


def is_damaged(text: str) -> bool:
    """Whether it shows damage. A letter that was dropped leaves no trace, and is seen only beside the sound text."""
    return bool(GARBLED.search(text) or LEFTOVER_MARKUP.search(text))


def without_accented_letters(text: str) -> str:
    """As a deposit that could hold only ASCII has it: "Sérsic" becomes "Srsic"."""
    return "".join(character for character in text if character.isascii() or not character.isalpha())


def is_damaged_copy(recorded: str, cited: str) -> bool:
    """Whether damage alone can have made the recorded text out of the cited one."""
    pieces = ["".join(words(piece)) for piece in GARBLED.split(recorded)]
    if len(pieces) > MOST_LOSSES + 1 or 2 * len("".join(pieces)) < len("".join(words(cited))):
        return False  # too little is left to tell
    pattern = f".{{0,{LONGEST_LOSS}}}".join(map(re.escape, pieces))
    return any(re.fullmatch(pattern, "".join(words(text))) for text in (cited, without_accented_letters(cited)))


def are_near_spellings(one: str, other: str, most_edits: int = 1) -> bool:
    """An edit adds, drops or changes a letter, or swaps two neighbours."""
    from rapidfuzz.distance import OSA  # only a difference needs it, and most checks have none

    return OSA.distance(one, other, score_cutoff=most_edits) <= most_edits
