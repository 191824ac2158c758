"""Lists, their CSV, users' text in pages, and the number of queries."""

import csv
import io
import uuid

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext
from django.utils import timezone

from ledger.models import Member, Notification
from ledger.services.actors import Actor
from ledger.services.events import Change, events_append, locked
from ledger.services.projects import project_create
from ledger.services.waivers import waivers_grant
from registry.accounts import users
from registry.models import Job
from registry.web.admin import lists
from tests.fixtures.ledger import WORK
from tests.fixtures.manuscripts import BIB
from tests.registry.web.admin.conftest import BODY, PARAPHRASE
from tests.registry.web.admin.test_walk import addresses, is_action

MARKUP = """<img src=x onerror=alert(1)>"'"""


def listed(client, table, **query):
    return client.get(f"/admin/ledger/{table}/", query).context["cl"]


def exported(client, table, **query):
    text = client.get(f"/admin/ledger/{table}/csv/", query).getvalue().decode("utf-8-sig")
    return list(csv.DictReader(io.StringIO(text, newline="")))


def test_filters_and_search_narrow_a_list_and_its_csv(lab, author, visit, call):
    other = call("claim_add", statement='波浪剪枝, "quoted"\nand broken.', paper_id=lab.paper.public_id)["claim_id"]
    call("claim_retire", claim_id=other, reason="Not needed.")
    client, first = visit(author), lab.claim.public_id
    for query, ids in [
        ({}, [other, first]),
        ({"life": "live"}, [first]),
        ({"life": "retired", "status": "unverified"}, [other]),
        ({"on": "run"}, []),
        ({"q": "剪枝"}, [other]),
        ({"q": first.lower()}, [first]),
    ]:
        assert [claim.public_id for claim in listed(client, "claim", **query).result_list] == ids
        assert [row["id"] for row in exported(client, "claim", **query)] == ids
    assert exported(client, "claim")[0]["statement"] == '波浪剪枝, "quoted"\nand broken.'


@pytest.mark.parametrize("query", [{"status": "best"}, {"statement__regex": "(a+)+"}, {"p": "0"}, {"p": "9" * 30}])
def test_only_the_offered_filters_are_taken(author, visit, query):
    assert visit(author).get("/admin/ledger/claim/", query).status_code == 400


def test_a_long_list_is_paged_without_being_counted(owner, visit, monkeypatch):
    monkeypatch.setattr(lists, "COUNTED_AHEAD", 100)
    with locked(owner.project):
        events_append(owner, *[Change("note.written")] * 119)
    pages = [listed(visit(owner), "event", p=number) for number in (1, 2, 3)]
    assert [event.seq for page in pages for event in page.result_list] == list(range(120, 0, -1))
    assert [(page.result_count, page.has_uncounted, page.has_next) for page in pages[::2]] == [
        (100, True, True),
        (120, False, False),
    ]


@pytest.mark.parametrize("statement", ["=HYPERLINK(1) a", "+1 a", "-1 a", "@SUM(1) a", "＝1 a"])
def test_a_formula_stays_text_in_a_spreadsheet(author, visit, call, paper_id, statement):
    call("claim_add", statement=statement, paper_id=paper_id)
    assert exported(visit(author), "claim")[0]["statement"] == f"'{statement}"


@pytest.mark.parametrize(
    ("table", "words"),
    [
        ("claim", "über"),
        ("claim", "TIDAL decoders"),
        ("claim", "no use for encoders"),
        ("paper", "10.1234/TIDAL"),
        ("paper", "ada example"),
        ("run", "ACCURACY 0.924"),
        ("run", "准确率"),
    ],
)
def test_search_finds_what_a_row_is_about(author, visit, call, paper_id, hand_in, table, words):
    hand_in(PARAPHRASE)
    call("claim_add", statement="Über alles (a+)+.", sentence=PARAPHRASE, paper_id=paper_id)
    report_run(call, metrics={"accuracy": 0.924, "准确率": 1})
    assert [len(listed(visit(author), table, q=query).result_list) for query in (words, f"{words} (x")] == [1, 0]


def report_run(call, exit_code=0, **run):
    run_id, times = uuid.uuid4(), {"started_at": timezone.now(), "finished_at": timezone.now()}
    call("run_report", run_id=run_id, command="python fit.py", status="finished", exit_code=exit_code, **times, **run)
    return run_id


def test_a_waiver_reads_as_ended_once_its_entry_is_gone(lab, author, visit, hand_in):
    assert [row["status"] for row in exported(visit(author), "waiver")] == ["standing"]
    hand_in(PARAPHRASE)
    assert [row.status for row in listed(visit(author), "waiver").result_list] == ["ended"]


def test_a_failed_run_is_not_among_the_finished(author, visit, call):
    runs = {"finished": report_run(call), "failed": report_run(call, exit_code=1)}
    for status, run_id in runs.items():
        assert [run.uid for run in listed(visit(author), "run", status=status).result_list] == [run_id]


def test_the_csv_says_how_a_claim_stands_and_names_its_paper(author, visit, call, paper_id):
    first = call("claim_add", statement="It works.", paper_id=paper_id)["claim_id"]
    call("claim_add", statement="It works well.", paper_id=paper_id, supersedes=first)
    call(
        "claim_add", statement="The slope is -0.52.", run_id=report_run(call, metrics={"slope": -0.52}), metric="slope"
    )
    rows = [(row["standing"], row["paper_name"], row["value"]) for row in exported(visit(author), "claim")]
    assert rows == [("live", "", "-0.52"), ("live", paper_id, ""), ("superseded", paper_id, "")]
    [paper] = exported(visit(author), "paper")
    assert (paper["doi"], paper["authors"], paper["year"]) == (WORK["doi"], "Example, Ada; Sample, Bo", "2021")


def test_markup_stays_text_on_every_page(lab, owner, visit, call, hand_in, sources):
    entries = f"@online{{page, title = {{{MARKUP}}}, url = {{javascript:alert(1)}}}}"
    entries += (
        f"@article{{odd, author = {{{MARKUP}}}, title = {{{MARKUP} x}}, year = 2020, doi = {{10.1234/tidal.2021}}}}"
    )
    hand_in(rf"{MARKUP} gains 5\%~\cite{{tidal,page,odd}}.", BIB + entries, name=MARKUP)
    near = f"Tidal pruning removes 60% of the {MARKUP} weights."
    claim = call("claim_add", statement=MARKUP, paper_id=lab.paper.public_id, locator="abstract", quote=near)
    call("claim_check")
    call("gate_check")
    users.token_create(owner, MARKUP)
    manuscript, client = lab.project.manuscripts.get(name=MARKUP), visit(owner)
    lab.manuscript, lab.version, lab.gate = manuscript, manuscript.latest, lab.project.gates.last()
    lab.claim, lab.citation = lab.project.claims.get(pk=claim["claim_id"][1:]), lab.version.citations.get(key="odd")
    pages = [address for name, address in addresses(lab).items() if not is_action(name) and "csv" not in name]
    pages += [f"/admin/ledger/manuscript/{manuscript.pk}/change/?tab={tab}" for tab in ("references", "sentences")]
    pages += [f"/admin/ledger/citation/{lab.version.citations.get(key='page').pk}/change/"]
    item = client.get("/admin/projects/lab/review/").context["here"]
    while item not in pages:
        pages.append(item)
        item = client.get(item).context["after"]
    bodies = [client.get(address).content for address in pages]
    assert not [page for page, body in zip(pages, bodies, strict=True) if b"<img src=x" in body or b'"javascr' in body]
    assert sum(b"&lt;img src=x" in body for body in bodies) > 10


def test_no_page_asks_more_of_the_database_as_rows_grow(lab, owner, visit, call, hand_in, sources):
    def queries():
        counts = {}
        for name, address in (addresses(lab) | {"every project": "/admin/"}).items():
            if not is_action(name) and name not in ("evidence", "picture"):
                client.get(address)  # it may note the project in the session, or fill a cache
                with CaptureQueriesContext(connection) as captured:
                    assert client.get(address).getvalue()
                counts[name] = len(captured)
        return counts

    client, project = visit(owner), lab.project
    call("claim_add", statement="It has 7 items.", run_id=lab.run.uid, metric="items", value="7")
    before = queries()
    for n in range(3):
        sources.add(title=f"Harbour Lights, Part {n}", doi=f"10.1234/harbour.{n}", venue="Nature")
        call("paper_ingest", identifier=f"10.1234/harbour.{n}")
        for evidence in ({"paper_id": lab.paper.public_id}, {"run_id": lab.run.uid, "metric": "items", "value": "7"}):
            call("claim_add", statement=f"It has 7 items, take {'I' * n}.", **evidence)
        hand_in(BODY, BIB.replace("Tools", f"Tools {n}"), name=f"draft {n}")
        subjects = [row["waivable"] for row in call("gate_check")["blockers"] if row["key"] == "site"]
        waivers_grant(owner, project.manuscripts.get(name=f"draft {n}"), subjects, "A page.")
        call("review_panel")
        member = Member.objects.create(project=project, user=users.user_for(f"{n}@example.org"), role="author")
        users.token_create(Actor.of(member, "browser"))
        Job.objects.create(project=project, member=member, tool="claim_check")
        Notification.objects.create(project=project, kind="concern", fingerprint=n)
        hand_in(BODY, actor=(actor := Actor.of(project_create(f"p{n}", owner.member.user).members.get(), "token")))
        call("gate_check", actor=actor)
    assert {name: (before[name], count) for name, count in queries().items() if count > before[name]} == {}
