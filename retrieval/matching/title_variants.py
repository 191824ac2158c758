"""What publishers and exporters put around a title, or in place of its symbols, without making it another title."""

import re

from retrieval.matching.damage import is_damaged_copy
from retrieval.matching.titles import GREEK, keywords, main_titles, same_title, words

CHAPTER = re.compile(r"^(?i:chapter|chap\.|ch\.) ?(?:\d+|[A-Z][A-Za-z]*(?:-[A-Za-z]+)?)\b[\s.:–—-]*")
NUMBERING = re.compile(r"^(?:\[\d+\]|\d+(?:\.\d+)*[.:]?(?= [^a-z])|[IVXLC]+\.)[\s.:–—-]*")  # "[20] ", "12. ", "XIV. "
# A mark that was set as a superscript, and at some publishers the whole footnote after it.
FOOTNOTE = re.compile(r"(?<=[a-z)]{3})(?:(?:[ab]\)?|\d\d?(?:,\d)*|FNx?\d+)$| ?(?:(\d)\1|[*☆†]{2}) ?[A-Z].*)")
# A short name or a note in brackets, unless it numbers a part; or the rest of the entry, run into its title.
REMARK = re.compile(
    r"\s[(\[](?!(?i:part|vol)|[IVX\d]+[)\]])[^\s()\[\]]+(?: [^\s()\[\]]+){0,2}[)\]]\.?$"
    r"|[,.] [Ii]n:? (?:the )?Proc\w*\b.*"
)
# Words that one catalogue keeps and the next one drops.
DISPENSABLE = re.compile(r"\b(?:an?|the|and|(?:part|paper)(?= [ivx\d]+\b))\b")
# How symbols were spelled in the days of plain text.
NOTATION = frozenset(
    {"sub", "sup", "super", "sun", "solar", "odot", "earth", "oplus", "deg", "degree", "degrees", "percent", "pm"}
    | {"approximately", "approx", "about", "sim", "simeq", "equal", "equals", "to", "or", "less", "greater", "than"}
    | {"lt", "gt", "le", "ge", "leq", "geq", "lesssim", "gtrsim", "plus", "minus", "prime", "dot", "hat", "bar"}
    | {"micron", "microns", "mum", "um", "angstrom", "angstroms", "infty", "infinity"}
)
FORMULA = re.compile(r"[\d$^_=<>α-ω⊙☉∞]|\bsu[bp]\b")
ROMAN = {numeral: str(n) for n, numeral in enumerate("i ii iii iv v vi vii viii ix x".split(), 1)}  # noqa: SIM905
SYMBOLS = re.compile("|".join(GREEK.split()))
OWNER_AND_VERSION = re.compile(r"^[\w.-]+/(?=[\w.-]+(?::|$))|[\s:(]+(?:v|version |release )?\d+(?:\.\w+)+\)?$", re.I)
DISTINCTIVE = 4  # keywords, from which two works seldom share a title


def is_variant(cited: str, recorded: str) -> bool:
    """Leaving a subtitle off is a convention. Adding one is an assertion."""
    if same_title(cited, recorded):
        return True
    # Two different remarks may be two works.
    ours = {cited, CHAPTER.sub("", cited), cited if REMARK.search(recorded) else REMARK.sub("", cited)} - {""}
    whole = {recorded, CHAPTER.sub("", recorded), NUMBERING.sub("", recorded), FOOTNOTE.sub("", recorded)}
    theirs = {part for title in whole for part in (title, *main_titles(title))}
    return any(same_title(one, other) or _is_damaged_title(other, one) for one in ours for other in theirs)


def differs_in_notation_alone(cited: str, recorded: str) -> bool:
    """Too loose to tell two works apart, so it is for a record whose volume and page have already done that."""
    theirs = [recorded, *main_titles(recorded)]
    _label, _, rest = recorded.partition(": ")  # as in "Invited review: ..."
    if len(keywords(rest)) >= DISTINCTIVE:
        theirs.append(rest)
    ignored = NOTATION if FORMULA.search(cited + recorded) else frozenset()
    ours = _wording(cited, ignored)
    return bool(ours) and any(_wording(title, ignored) in (ours, SYMBOLS.sub("", ours)) for title in theirs)


def release_name(title: str) -> str:
    """The name in the title of a release, such as "owner/name: v1.2"."""
    return OWNER_AND_VERSION.sub("", title)


def _is_damaged_title(recorded: str, cited: str) -> bool:
    return not (recorded.isascii() and cited.isascii() and "?" not in recorded) and is_damaged_copy(recorded, cited)


def _wording(title: str, ignored: frozenset[str]) -> str:
    said = DISPENSABLE.sub("", " ".join(words(title))).split()
    return "".join(ROMAN.get(word, word) for word in said if word not in ignored).replace("sqrt", "")
