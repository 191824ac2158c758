"""When two lists of authors are the same list."""

import re
from collections.abc import Sequence

from retrieval.matching.agreement import Agreement
from retrieval.matching.names import family_name, is_group, is_misspelling, is_one_letter_off, same_person
from retrieval.matching.titles import is_latin, keywords

LONG_LIST = 10  # styles and exporters cut a list this long without saying so
COLLABORATION = 500  # a list this long is different wherever it is printed
NAMESAKE = 0.4  # what a family name alone counts for
NEAR = 3  # how far from its own place a name is looked for first
BETWEEN_NAMES = re.compile(r"\s*(?:[;,&]|\band\b)\s*")


def compare_bylines(
    cited: Sequence[str], recorded: Sequence[str], *, shortened: bool, record_shortened: bool, typed_in: bool = False
) -> Agreement:
    """Every cited name must be there, in order. Names may be missing only from a list that may be shortened.

    `typed_in` is for a record that nobody proofreads, where one long name may be a letter off.
    """
    if not recorded:
        return Agreement.SILENT
    people = [person for name in recorded for person in _people_in(name, cited)]
    record_shortened |= len(people) > len(recorded)  # a name has room for only two of a list
    recorded = people
    places = _places(cited, recorded)
    if typed_in and len(cited) > 1:
        places = _with_one_misprint(cited, recorded, places)
    found = [place for place in places if place is not None]
    if not found:
        return _with_no_name_in_common(cited, recorded)
    # A group is often named on one side only, beside its members or in their place.
    strangers = [name for name, place in zip(cited, places, strict=True) if place is None and not is_group(name)]
    matched = {recorded[place] for place in found}  # by name, since a record may list one twice
    left_out = [name for name in recorded if name not in matched and not is_group(name)]
    if strangers and not (record_shortened and not left_out):
        cannot_tell = all(map(is_group, recorded)) or _in_two_scripts(strangers, left_out)
        is_collaboration = len(recorded) >= COLLABORATION and places[0] is not None
        return Agreement.UNSURE if cannot_tell or is_collaboration else Agreement.DIFFERENT
    order = [place for place in found if not is_group(recorded[place])]
    if order != sorted(order) and not _is_alphabetical(recorded) and len(recorded) < COLLABORATION:
        return Agreement.DIFFERENT
    if not left_out or any(map(is_group, cited)) or len(found) >= LONG_LIST or _ends_at_a_group(recorded, found):
        return Agreement.SAME
    first_person = next(n for n, name in enumerate(recorded) if not is_group(name))
    leads = order[:1] in ([first_person], []) or _is_alphabetical(recorded)
    return Agreement.SAME if shortened and leads else Agreement.DIFFERENT


def unmatched_names(cited: Sequence[str], recorded: Sequence[str]) -> tuple[list[str], list[str]]:
    """The people whom only the entry names, and those whom only the record names."""
    places = _places(cited, recorded)
    taken = set(places)
    ours = [name for name, place in zip(cited, places, strict=True) if place is None and not is_group(name)]
    return ours, [name for n, name in enumerate(recorded) if n not in taken and not is_group(name)]


def strangers_in(cited: Sequence[str], recorded: Sequence[str]) -> list[str]:
    """The cited people whom the record lacks, even allowing for slips of the pen."""
    unmatched, others = unmatched_names(cited, recorded)
    if len(unmatched) > LONG_LIST:
        return unmatched
    strangers = [name for name in unmatched if not any(is_misspelling(name, other) for other in others)]
    # One wrong given name among several right ones is a slip too.
    if len(strangers) == 1 and len(cited) > 2 and family_name(strangers[0]) in map(family_name, others):
        return []
    return strangers


def is_start_of(recorded: Sequence[str], cited: Sequence[str]) -> bool:
    """Whether the record's list is the cited one, cut short."""
    return 0 < len(recorded) < len(cited) and all(map(_same_author, cited, recorded))


def shared_authors(cited: Sequence[str], recorded: Sequence[str]) -> float:
    """The share of the shorter list that is in the longer one. It only picks candidates."""
    ours, theirs = cited[:20], recorded[:20]
    families = set(map(family_name, theirs))
    common = sum(
        any(_same_author(name, other) for other in theirs) or NAMESAKE * (family_name(name) in families)
        for name in ours
    )
    return min(1, common / (min(len(ours), len(theirs)) or 1))


def _places(cited: Sequence[str], recorded: Sequence[str]) -> list[int | None]:
    """Where each cited name stands in the record. No place is given twice."""
    free, places, expected = dict.fromkeys(range(len(recorded))), list[int | None](), 0
    for name in cited:
        nearby = [n for n in range(expected, expected + NEAR) if n in free]
        place = next((n for n in nearby if _same_author(name, recorded[n])), None)
        if place is None and places.count(None) < LONG_LIST:  # two unrelated lists of thousands are not compared
            ahead_first = sorted(free, key=lambda n: n < expected)
            place = next((n for n in ahead_first if _same_author(name, recorded[n])), None)
        if place is not None:
            del free[place]
            expected = place + 1
        places.append(place)
    return places


def _people_in(name: str, cited: Sequence[str]) -> list[str]:
    """A repository may hold several people as one. "García Márquez, Gabriel José" looks the same, and is not."""
    parts = [part for part in BETWEEN_NAMES.split(name) if part]
    if len(parts) < 2 or not all(" " in part for part in parts) or is_group(name):
        return [name]
    return parts if None not in _places(parts[:2], cited[:LONG_LIST]) else [name]


def _with_one_misprint(cited: Sequence[str], recorded: Sequence[str], places: list[int | None]) -> list[int | None]:
    unmatched = [n for n, place in enumerate(places) if place is None and not is_group(cited[n])]
    if len(unmatched) != 1:
        return places
    n, free = unmatched[0], sorted(set(range(len(recorded))) - set(places))
    place = next((place for place in free if is_one_letter_off(cited[n], recorded[place])), None)
    return [*places[:n], place, *places[n + 1 :]]


def _ends_at_a_group(recorded: Sequence[str], found: Sequence[int]) -> bool:
    """Publishers list a group's members after it, and they are not in the byline."""
    return list(found) == list(range(len(found))) and is_group(recorded[len(found)])


def _same_author(one: str, other: str) -> bool:
    if is_group(other) and keywords(one) and keywords(one) <= keywords(other):  # "Planck" for "Planck Collaboration"
        return True
    if is_group(one) and keywords(other) and keywords(other) <= keywords(one):
        return True
    return not (is_group(one) and is_group(other)) and same_person(one, other)


def _with_no_name_in_common(cited: Sequence[str], recorded: Sequence[str]) -> Agreement:
    if all(map(is_group, cited)):
        crowd = len(recorded) >= LONG_LIST and not any(map(is_group, recorded))
        return Agreement.SILENT if crowd else Agreement.DIFFERENT if all(map(is_group, recorded)) else Agreement.UNSURE
    return Agreement.UNSURE if all(map(is_group, recorded)) or _in_two_scripts(cited, recorded) else Agreement.DIFFERENT


def _in_two_scripts(cited: Sequence[str], recorded: Sequence[str]) -> bool:
    """A name can be romanised in too many ways to call it another person's."""
    return bool(recorded) and is_latin(" ".join(cited)) != is_latin(" ".join(recorded))


def _is_alphabetical(names: Sequence[str]) -> bool:
    """Some publishers deposit their authors sorted. A short list is often in that order by chance or by custom."""
    families = list(map(family_name, names))
    return len(names) >= 4 and families == sorted(families)
