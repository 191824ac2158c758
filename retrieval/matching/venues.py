"""When two names of a journal or a conference are the same venue."""

import re
from functools import cache, lru_cache
from typing import NamedTuple

from retrieval.formats.bibtex.journals import JOURNAL_MACROS
from retrieval.matching.agreement import Agreement
from retrieval.matching.conferences import PRINTED_IN, VENUES, Venue
from retrieval.matching.damage import is_damaged_copy
from retrieval.matching.titles import american, is_latin, words

PREPRINT_SERVER = re.compile(r"rxiv|\bcorr\b|\bssrn\b|\bpre-?prints?\b|\be-?prints?\b|research square", re.I)
SERIES = re.compile(
    r"^\W*(?:lect(?:ure|\.)? notes|ln(?:cs|ai)\b|pmlr\b|proc\w*\.? (?:of )?mach\w*\.? learn\w*\.? res|openreview"
    r"|jmlr\W+(?:workshop|w ?& ?cp|proc)|ceur|lipics|communications in computer and information|springer proc)",
    re.I,
)
WORKSHOP = re.compile(
    r"\bworkshops?\b|\bwkshps?\b|@|\btiny papers\b|\bblog ?posts?\b|\b(?:spring|fall) symposi|\b(?:cvpr|iccv|eccv)w\b",
    re.I,
)
BREAK = re.compile(r"[,;:(\[]|\s[-–—]+\s|[–—]|--|\sand the\s")
NUMBER = re.compile(
    r"\d+(?:st|nd|rd|th|d)?|[xvi]{2,}|(?:twen|thir|for|fif|six)(?:ty|tieth)"
    r"|(?:twenty|thirty|forty)?(?:first|second|third|(?:four|fif|six|seven|eigh|nin|ten|eleven|twelf|\w+teen)th)"
)
SMALL = frozenset("and at de der des die du et for fur in la of on the und".split())  # noqa: SIM905
FILLER_WORDS = frozenset("acm cvf ieee no poster oral pp proc proceedings rsj spotlight usa usenix vol volume".split())  # noqa: SIM905
MEETING = frozenset({"conf", "conference", "congress", "meet", "meeting", "symp", "symposium"})
PERIODICAL = frozenset("bull bulletin explor explorations forum j journal magazine newsletter rec record".split())  # noqa: SIM905
SCOPE = frozenset({"annu", "annual", "int", "intl", "internat", "international", "joint"})
ASIDES = re.compile(
    r"\b(?:computer society|comput soc|(?:united states(?: of)? america|u s a)$|sig[a-z]{2,4}(?= )|newsl(?:etter)?$"
    r"|(?:ser(?:ies)?|part|sect(?:ion)?)(?= \w\b)"
    r"|(?<=soc )lond|(?<=society )of london|(?:datasets and benchmarks|main|industry|\w+ papers?)(?: track)?$)\b"
)
MACRO_FOR = {"a&a": "aap", "a&as": "aaps", "a&arv": "aapr", "ara&a": "araa", "ap&ss": "apss", "p&ss": "planss"}


class VenueName(NamedTuple):
    core: tuple[str, ...]  # the words that tell it from other venues
    is_meeting: bool  # it says that it is a conference
    initials: frozenset[str]
    is_dotted: bool  # it has a full stop, as an abbreviation may


def is_preprint_server(venue: str) -> bool:
    return bool(PREPRINT_SERVER.search(venue))


def is_series(venue: str) -> bool:
    """A series prints the proceedings of many conferences."""
    return bool(SERIES.search(venue))


def is_conference(venue: str) -> bool:
    return _whole(venue).is_meeting or is_workshop(venue) or any(known.month for known in well_known(venue))


def is_workshop(venue: str) -> bool:
    return bool(WORKSHOP.search(venue)) and not is_series(venue)


def is_bare_workshop(venue: str) -> bool:
    """Named by its topic alone: with no host, number, year or acronym by which anyone could find it."""
    return bool(re.fullmatch(r"(?:International )?Workshop on(?: [A-Za-z][a-z]*(?:-[A-Za-z][a-z]*)*| AI)+", venue))


@lru_cache(maxsize=8192)
def well_known(venue: str) -> frozenset[Venue]:
    """The listed venues that it names. A joint meeting names two."""
    spelled = {known for name in _parts(venue) for known, own in _listed_names() if _is_listed_name(name, own)}
    said = set(words(re.sub(r"(?<=[A-Za-z]{3})['’]?(?=\d)|https?://\S+|www\.\S+", " ", venue)))
    lettered = {known for known in VENUES if not said.isdisjoint(known.acronyms)}
    if not said.isdisjoint(PERIODICAL) and said.isdisjoint({*MEETING, "proc", "proceedings"}):
        lettered = {known for known in lettered if not known.month}  # the VLDB Journal is not the conference
    # "Findings of the Association for Computational Linguistics: EMNLP" belongs to EMNLP alone.
    return frozenset(lettered if "findings" in said else spelled or lettered)


@lru_cache(maxsize=65536)
def compare_venues(cited: str, recorded: str) -> Agreement:
    if words(cited) == words(recorded) or is_damaged_copy(recorded, cited):
        return Agreement.SAME
    if (spelled_out := _by_acronym(cited)) and compare_venues(spelled_out, recorded) == Agreement.SAME:
        return Agreement.SAME
    if is_preprint_server(cited) or is_preprint_server(recorded):
        return Agreement.SAME if is_preprint_server(cited) and is_preprint_server(recorded) else Agreement.DIFFERENT
    if is_series(cited) or is_series(recorded):
        return _beside_a_series(*sorted((cited, recorded), key=is_series))
    ours, theirs = well_known(cited), well_known(recorded)
    if ours and theirs:
        same = not ours.isdisjoint(theirs) and is_workshop(cited) == is_workshop(recorded)
        return Agreement.SAME if same else Agreement.DIFFERENT
    if _are_spellings(cited, recorded) and (
        not (ours or theirs) or _whole(cited).is_meeting == _whole(recorded).is_meeting
    ):
        return Agreement.SAME
    if ours or theirs:
        # A listed venue has its names in the table, so only a name that holds all of one can still be it.
        other = recorded if ours else cited
        within = any(_is_within(_whole(name).core, _whole(other).core, 3) for v in ours | theirs for name in v.names)
        return Agreement.UNSURE if within else Agreement.DIFFERENT
    return Agreement.UNSURE if _resemble(cited, recorded) else Agreement.DIFFERENT


def _by_acronym(venue: str) -> str:
    """Astronomers and physicists write ApJS or A&A, which are not made of initials alone."""
    letters = re.sub(r"[\s.]", "", venue).lower()
    is_acronym = sum(map(str.isupper, venue)) >= 2
    return JOURNAL_MACROS.get(MACRO_FOR.get(letters, letters), "") if is_acronym else ""


def _beside_a_series(venue: str, series: str) -> Agreement:
    """A series agrees with the conferences that it prints. Of most conferences we do not know where they print."""
    if is_series(venue):
        return Agreement.SAME if _are_spellings(venue, series) else Agreement.SILENT
    known = {acronym for listed in well_known(venue) for acronym in listed.acronyms}
    printed = next((acronyms for name, acronyms in PRINTED_IN.items() if re.search(name, series, re.I)), None)
    if known and printed:
        return Agreement.SAME if known & printed else Agreement.DIFFERENT
    return Agreement.DIFFERENT if re.search(r"\b(?:journal|j\.|trans)", venue, re.I) else Agreement.SILENT


def _are_spellings(one: str, other: str) -> bool:
    """One may add a subtitle, a place or an acronym. Two different subtitles are two journals."""
    for short, long in ((one, other), (other, one)):
        bare = (_whole(short), _whole(short.partition("(")[0]))
        if any(_same(name, start) for name in bare for start in _starts(long)):
            return True
        # A long name, or one that ends in its section's letter, is plain before it is over.
        plain = (name.core for name in _starts(short) if name.core and (name in bare or _is_section(name.core)))
        core = _whole(long).core
        if any((len(words) >= 4 or _is_section(words)) and _aligned(words, core[: len(words)]) for words in plain):
            return True
        if _acronyms(short) & (_acronyms(long) | _initials(long)):
            return True
    return False


def _resemble(one: str, other: str) -> bool:
    short, long = sorted((one, other), key=lambda venue: len(_whole(venue).core))
    few, many = _whole(short).core, _whole(long).core
    if not few or is_latin(one) != is_latin(other):
        return True
    if len(few) == 1:  # perhaps an acronym that is not made of initials alone
        return bool(_acronyms(short)) and len(many) > 1 and few[0] not in many
    if _is_another_section(few, many) or _is_another_section(many, few):
        return False
    shared = sum(any(_abbreviates(word, theirs) for theirs in many) for word in few)
    return shared >= min(max(len(few), 3), 4) and shared >= 0.75 * len(few)


def _is_section(core: tuple[str, ...]) -> bool:
    return len(core) >= 2 and core[-1] in "abcdefg" and len(core[-1]) == 1


def _is_another_section(section: tuple[str, ...], other: tuple[str, ...]) -> bool:
    """Whether the other has another letter, or a word that only begins with this one."""
    if not _is_section(section) or section[-1] in other:
        return False
    return _is_section(other) or any(word.startswith(section[-1]) for word in other[len(section) - 1 :])


def _same(one: VenueName, other: VenueName) -> bool:
    if len(one.core) == len(other.core) == 1:  # a name of one word is written out: Cell is not Cells
        short, long = sorted((one, other), key=lambda name: len(name.core[0]))
        is_cut = short.is_dotted and len(long.core[0]) > len(short.core[0]) + 1
        return short.core == long.core or (is_cut and _aligned(one.core, other.core))
    return bool(one.core) and _aligned(one.core, other.core)


def _is_listed_name(name: VenueName, listed: VenueName) -> bool:
    """The journal Machine Learning is not the conference. A long name is plain enough without that word."""
    return _same(name, listed) and (
        name.is_meeting == listed.is_meeting or (listed.is_meeting and len(listed.core) >= 3)
    )


def _aligned(first: tuple[str, ...], second: tuple[str, ...]) -> bool:
    if len(first) != len(second):
        return False
    is_spelled_out = any(len(word) > 1 for word in first) and any(len(word) > 1 for word in second)
    if is_spelled_out and (_is_section(first) or _is_section(second)):
        # The A of Physical Review A is not short for Applied.
        return first[-1] == second[-1] and all(map(_abbreviates, first, second))
    return all(map(_abbreviates, first, second))


def _is_within(short: tuple[str, ...], long: tuple[str, ...], least: int) -> bool:
    return len(short) >= least and any(_aligned(short, long[n : n + len(short)]) for n in range(len(long)))


def _abbreviates(one: str, other: str) -> bool:
    """By cutting a word short, as in "Phys", or by dropping letters, as in "Natl"."""
    if one[0] != other[0]:
        return False
    short, long = sorted((one, other), key=len)
    if long.startswith(short):
        is_whole_word = len(short) >= 5 and short[-1] in "ey"
        return long in (short, f"{short}s") or not is_whole_word
    letters = iter(long)
    is_contraction = 3 <= len(short) <= 5 and short[-1] == long[-1] and short[-2] not in "aeiou"
    return is_contraction and all(letter in letters for letter in short)


@lru_cache(maxsize=8192)
def _whole(venue: str) -> VenueName:
    said = [word for word in ASIDES.sub("", " ".join(words(venue))).split() if not NUMBER.fullmatch(word)]
    named = [word for word in said if word not in SMALL]
    bare = [word for word in named if word not in FILLER_WORDS] or named
    is_meeting = not MEETING.isdisjoint(bare)
    core = [word for word in bare if word not in MEETING and not (is_meeting and word in SCOPE)]
    unscoped = [word for word in bare if word not in SCOPE]
    initials = {"".join(word[0] for word in chosen) for chosen in (named, bare, unscoped, core)}
    initials.add("".join(word[0] for word in said if word not in FILLER_WORDS))
    return VenueName(tuple(map(american, core)), is_meeting, frozenset(initials), "." in venue)


def _starts(venue: str) -> list[VenueName]:
    return [*(_whole(venue[: found.start()]) for found in BREAK.finditer(venue)), _whole(venue)]


def _parts(venue: str) -> list[VenueName]:
    return [*_starts(venue), *map(_whole, BREAK.split(venue))]


def _initials(venue: str) -> set[str]:
    return {letters for name in _starts(venue) for letters in name.initials}


def _acronyms(venue: str) -> set[str]:
    """Those that stand alone in the name or in a part of it. "SIAM Review" has none."""
    capitals = {word.lower() for word in re.findall(r"[A-Za-z]{2,}", venue) if sum(map(str.isupper, word)) >= 2}
    return {name.core[0] for name in _parts(venue) if len(name.core) == 1} & capitals


@cache
def _listed_names() -> list[tuple[Venue, VenueName]]:
    return [(venue, _whole(name)) for venue in VENUES for name in venue.names]
