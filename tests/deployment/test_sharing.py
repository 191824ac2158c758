"""Many processes and projects on one allowance from each source."""

from concurrent.futures import ThreadPoolExecutor

import pytest

from tests.deployment.caller import Caller
from tests.fixtures.instances import wait_until
from tests.fixtures.ledger import WORK


def at_speed(speed, instance, sources):
    sources.standin.speed, instance.env["REGISTRY_SOURCES_SPEED"] = speed, str(speed)
    sources.reset()


def one_of_each_kind(sources, n):
    """A bibliography that needs every source, and shares no question with another."""
    isbn = f"97802620{n:04}"
    isbn += str(-sum(int(digit) * (1, 3)[place % 2] for place, digit in enumerate(isbn)) % 10)
    ids = [{"doi": f"10.1234/share.{n}"}, {"arxiv": f"2001.{n + 1:05}"}, {"pmid": f"{3000 + n}"}, {"isbn": isbn}]
    entries = [
        f"@inproceedings{{x, title={{Glacier {n} Lantern Phonology}}, author={{Test}}, year=2019, booktitle={{ICML}}}}"
    ]
    entries.append(f"@article{{y, title={{Unregistered Study {n}}}, doi={{10.1234/absent.{n}}}}}")
    for known in ids:
        [(kind, value)] = known.items()
        title = f"Study {n} of Tides by {kind}"
        sources.add(title=title, **known)
        field = f"eprint={{{value}}}, archiveprefix={{arXiv}}" if kind == "arxiv" else f"{kind}={{{value}}}"
        form = "book" if kind == "isbn" else "misc"
        entries.append(f"@{form}{{{kind}, title={{{title}}}, author={{Example, Ada}}, year=2020, {field}}}")
    return "\n".join(entries)


@pytest.mark.team
def test_four_workers_and_a_command_break_no_sources_limit(team, sources):
    at_speed(10, team, sources)
    own, *others = (one_of_each_kind(sources, n) for n in range(13))
    (team.folder / "own.bib").write_text(own)
    team.serve_in_parts(workers=4)
    caller = Caller.of(team)
    with ThreadPoolExecutor(13) as pool:
        command = pool.submit(team.run, "check", "own.bib")
        files = [[{"path": "refs.bib", "text": text}] for text in others]
        results = list(pool.map(lambda own: caller.call("manuscript_check", files=own, record=False), files))
    assert command.result().returncode == 1
    assert [row["unasked"] for result in results for row in result["references"] if row["unasked"]] == []
    counted = sources.stats()["sources"]
    limited = ("arxiv", "crossref", "openalex", "s2", "dblp", "datacite", "europepmc", "openlibrary")
    assert {name: (counted[name]["requests"] >= 10, counted[name]["429"]) for name in limited} == dict.fromkeys(
        limited, (True, 0)
    )


@pytest.mark.outside
def test_one_projects_five_thousand_references_do_not_hold_up_anothers_look_up(instance, sources):
    """In more jobs than a worker has threads. At Crossref's real rate, the first of them takes most of a minute."""
    at_speed(1, instance, sources)
    sources.add(**WORK)
    instance.run("project", "create", "other")
    instance.serve_in_parts() if "REGISTRY_REDIS_URL" in instance.env else instance.serve()
    busy, other = Caller.of(instance), Caller.of(instance, "other")
    for job in range(20):
        bib = "\n".join(f"@article{{k{n}, title={{Study {n}}}, doi={{10.1234/{job}.{n}}}}}" for n in range(250))
        busy.start("manuscript_check", files=[{"path": "refs.bib", "text": bib}], record=False)
    wait_until(lambda: len(sources.requests("crossref")) >= 3)

    assert other.call("ref_verify", identifier=WORK["doi"])["verdict"] == "VERIFIED"
    asked = [WORK["doi"] in str(request) for request in sources.requests("crossref")]
    assert asked.index(True) < 20  # of more than a hundred
    assert instance.sql("SELECT tool FROM registry_job WHERE finished_at IS NOT NULL") == [("ref_verify",)]
