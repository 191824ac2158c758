"""Harmless respellings never change a verdict. A changed word, author or identifier always does."""

import random
from dataclasses import replace

from anyascii import anyascii

from retrieval.records import Reference
from retrieval.verify import verify

WORDS = """tidal sparse harbour lunar coastal naïve self-tuning β-stable deep-sea modelling optimisation behaviour
    pruning decoders lanterns buoys anchors forecasts currents gulls ferries sonar 3D 16-bit""".split()  # noqa: SIM905
GIVEN = ["Wanda", "Jürgen", "Réka", "Li-Jia", "Łukasz", "Oona", "Tomáš", "Bo"]
FAMILY = ["Example", "Müster", "van der Voorbeeld", "O'Sample", "Exemple-Modèle", "Xu", "Przykład", "Ejemplo"]
FLAGS = ("MISMATCH", "NOT_FOUND")
VENUES = {"Journal of Worked Examples": "J. Worked Ex.", "ICML": "Proc. 38th Int. Conf. on Machine Learning"}


def titled(change):
    return lambda cited, _: replace(cited, title=change(cited.title))


def named(change):
    return lambda cited, _: replace(cited, authors=tuple(change(*name.split(" ", 1)) for name in cited.authors))


def with_another_word(cited, rng):
    words = cited.title.split()
    words[rng.randrange(len(words))] = rng.choice(["not", "robust", "4D", "towards"])
    return replace(cited, title=" ".join(words))


def with_another_author(cited, rng):
    authors = list(cited.authors)
    place = rng.randrange(len(authors))
    authors[place] = rng.choice([f"Zed {authors[place].split(' ', 1)[1]}", f"{authors[place].split()[0]} Nobody"])
    return replace(cited, authors=tuple(authors))


TITLES = [
    titled(str.upper),
    titled(str.title),
    titled(lambda title: title.replace("-", " ") + "."),
    titled(lambda title: title.replace("-", "–").replace("β", "beta").replace("ï", "i")),
    titled(lambda title: title.replace("isation", "ization").replace("our", "or").replace("elling", "eling")),
]
NAMES = [
    named(lambda given, family: f"{family}, {given}"),
    named(lambda given, family: f"{given[0]}. {family}"),
    named(lambda given, family: f"{family.upper()}, {given[0]}."),
    named(lambda given, family: anyascii(f"{given} {family}".replace("ü", "ue"))),
    lambda cited, _: replace(cited, authors=cited.authors[:1], et_al=True),
]
OTHERS = [
    lambda cited, _: replace(cited, venue=VENUES[cited.venue]),
    lambda cited, _: replace(cited, doi=cited.doi and f"https://doi.org/{cited.doi.upper()}"),
    lambda cited, _: replace(cited, doi=""),
]
HARMFUL = [
    with_another_word,
    with_another_author,
    lambda cited, rng: replace(cited, year=cited.year + rng.choice([-1, 1, 7])),
    lambda cited, rng: replace(cited, doi=f"10.5555/{rng.randrange(100, 200)}"),
    lambda cited, _: replace(cited, doi="10.5555/1" if cited.doi != "10.5555/1" else "10.5555/3"),
]


def respelled(cited, rng):
    for changes in (TITLES, NAMES, OTHERS):
        cited = rng.choice(changes)(cited, rng)
    return cited


def test_only_harmful_changes_change_a_verdict(sources):
    rng, right = random.Random(8), []
    for n in range(16):
        names = zip(rng.sample(GIVEN, 3), rng.sample(FAMILY, 3), strict=True)
        work = {"title": " ".join(rng.sample(WORDS, 7)), "authors": tuple(map(" ".join, names)), "year": 2021}
        work |= {"venue": list(VENUES)[1 - n % 2], "doi": f"10.5555/{n}" * (n % 2)}
        sources.add(**work | {"doi": work["doi"] or None})
        right.append(Reference(kind="article", **work))
    harmless = [respelled(cited, rng) for cited in right * 8]
    assert [cited for cited, f in zip(harmless, verify(harmless), strict=True) if f.verdict != "VERIFIED"] == []
    harmful = [rng.choice(TITLES)(change(cited, rng), rng) for cited in right for change in HARMFUL]
    passed = [pair for pair in zip(harmful, verify(harmful), strict=True) if pair[1].verdict not in FLAGS]
    assert not passed, passed[0]
