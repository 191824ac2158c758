"""When two lists of authors are the same list."""

from collections.abc import Sequence

from retrieval.matching.agreement import Agreement
from retrieval.matching.names import family_name, is_group, same_person
from retrieval.matching.titles import is_latin, keywords

LONG_LIST = 10  # styles and exporters cut a list this long without saying so
NAMESAKE = 0.4  # what a family name alone counts for
NEAR = 3  # how far from its own place a name is looked for first


def compare_bylines(
    cited: Sequence[str], recorded: Sequence[str], *, shortened: bool, record_shortened: bool
) -> Agreement:
    """Every cited name must be there, in order. Names may be missing only from a list that may be shortened."""
    if not recorded:
        return Agreement.SILENT
    places = _places(cited, recorded)
    # A group is often named on one side only, beside its members or in their place.
    strangers = [name for name, place in zip(cited, places, strict=True) if place is None and not is_group(name)]
    found = [place for place in places if place is not None]
    left_out = (
        [name for n, name in enumerate(recorded) if n not in set(found) and not is_group(name)] if found else recorded
    )
    if not found:
        return _with_no_name_in_common(cited, recorded)
    if strangers and not (record_shortened and not left_out):
        only_a_group = all(map(is_group, recorded))
        return Agreement.UNSURE if only_a_group or _in_two_scripts(strangers, left_out) else Agreement.DIFFERENT
    people = [place for place in found if not is_group(recorded[place])]
    if people != sorted(people) and not _is_alphabetical(recorded):
        return Agreement.DIFFERENT
    if not left_out or any(map(is_group, cited)) or len(found) >= LONG_LIST:
        return Agreement.SAME
    first_person = next(n for n, name in enumerate(recorded) if not is_group(name))
    leads = people[:1] == [first_person] or _is_alphabetical(recorded)
    return Agreement.SAME if shortened and leads else Agreement.DIFFERENT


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


def _same_author(one: str, other: str) -> bool:
    if is_group(one) and is_group(other):
        return keywords(one) <= keywords(other) or keywords(other) <= keywords(one)
    return same_person(one, other)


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
