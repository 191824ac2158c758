import hashlib
from base64 import b64encode

import bibtexparser
import pytest
from django.db import IntegrityError, transaction

from ledger.models import Document, StoredFile
from registry_common.errors import Refusal
from retrieval.models import CachedAnswer
from tests.fixtures.ledger import WORK
from tests.fixtures.pdfs import SCAN, make_pdf

FINDING = "Waves of three halve the training time."
HEAD = f"{WORK['title']}\n\nAda Example and Bo Sample"
PDF = make_pdf(f"{HEAD}\n\nAbstract\n\nWe prune.\n\n1 Introduction\n\nDecoders are large.", f"2 Results\n\n{FINDING}")
ARXIV = "2101.00001"


@pytest.fixture
def upload(call, paper_id):
    return lambda data=PDF, **more: call("document_upload", paper_id=paper_id, base64=b64encode(data).decode(), **more)


@pytest.fixture
def standing(call, paper_id):
    """The status of a claim that quotes the PDF's second page, and why."""
    call("claim_add", statement=FINDING, paper_id=paper_id, locator="p. 2", quote=FINDING)
    call("claim_check")

    def read():
        claim = Document.objects.earliest("pk").project.claims.get()
        return claim.status, claim.basis or claim.reason

    return read


@pytest.fixture
def preprint(sources):
    sources.add(title=WORK["title"], arxiv=ARXIV, year=2021, abstract="We prune.")
    sources.pdf(ARXIV, PDF)


def refused(act):
    with pytest.raises(Refusal) as raised:
        act()
    return raised.value.code


def test_a_tokens_upload_verifies_nothing_until_a_person_confirms_it(call, upload, standing, author, outsider):
    assert standing() == ("unverified", "quote_not_found")
    pinned = upload()
    assert (pinned["trusted"], pinned["sha256"]) == (False, hashlib.sha256(PDF).hexdigest())
    assert standing() == ("unverified", "document_unconfirmed")
    confirm = {"document_id": pinned["document_id"]}
    assert refused(lambda: call("document_confirm", **confirm)) == "person_required"
    assert refused(lambda: call("document_confirm", actor=outsider, **confirm)) == "document_not_found"
    assert call("document_confirm", actor=author, **confirm)["trusted"]
    assert standing() == ("verified", "verbatim")
    assert author.project.events.filter(kind="document.confirmed", actor=author.name).count() == 1


def test_a_persons_upload_is_trusted_if_it_opens_with_the_title(upload, standing, author):
    citing = make_pdf("Another Paper", FINDING, "More.", f"References\n{WORK['title']}")
    assert "title" in upload(citing, actor=author)["doubt"]
    assert standing() == ("unverified", "document_unconfirmed")
    assert upload(actor=author)["evidence_level"] == "full_text"
    assert standing() == ("verified", "verbatim")


def test_the_same_file_twice_is_one_document_and_a_persons_copy_confirms_it(upload, author):
    first, second, third = upload(), upload(), upload(actor=author)
    assert first["document_id"] == second["document_id"] == third["document_id"]
    assert (second["trusted"], third["trusted"], StoredFile.objects.count()) == (False, True, 1)


def test_a_doubted_upload_neither_unsettles_a_claim_nor_becomes_the_text_that_is_read(
    call, upload, standing, author, paper_id
):
    trusted, forged = upload(actor=author), upload(make_pdf(WORK["title"], "Waves cure everything."))
    assert standing() == ("verified", "verbatim")
    assert call("paper_passages", paper_id=paper_id)["document_id"] == trusted["document_id"]
    assert not call("paper_passages", paper_id=paper_id, document_id=forged["document_id"])["trusted"]


def test_a_pdf_that_cannot_be_read_pins_nothing(call, upload, paper_id):
    assert refused(lambda: upload(make_pdf(SCAN))) == "pdf_scanned"
    assert refused(lambda: call("document_upload", paper_id=paper_id, base64="né")) == "invalid_arguments"
    assert not StoredFile.objects.exists()


def test_a_fetch_pins_one_version_once_and_claims_can_rest_on_it(call, sources, preprint):
    fetched = call("academic_fetch", identifier=f"https://arxiv.org/abs/{ARXIV}", expected_title=WORK["title"].upper())
    assert (fetched["arxiv_version"], fetched["bytes"], fetched["trusted"]) == (1, len(PDF), True)
    assert (fetched["paper"]["ids"]["arxiv"], fetched["paper"]["paper_id"]) == (ARXIV, fetched["paper_id"])
    assert call("academic_fetch", identifier=fetched["paper"]["work_id"])["document_id"] == fetched["document_id"]
    assert [request.path for request in sources.requests("arxiv") if "pdf" in request.path] == [f"/pdf/{ARXIV}v1"]

    following = fetched["reader_next"]
    best = call(following["tool"], **following["arguments"], statement="Training takes half the time.")["passages"][0]
    call("claim_add", statement=FINDING, paper_id=fetched["paper_id"], locator=best["locator"], quote=best["text"])
    assert [(row["status"], row["page"]) for row in call("claim_check")["claims"]] == [("verified", 2)]


def test_a_fetch_confirms_an_upload_of_the_same_bytes(call, preprint):
    paper_id = call("paper_ingest", identifier=ARXIV)["paper_id"]
    uploaded = call("document_upload", paper_id=paper_id, base64=b64encode(PDF).decode())
    fetched = call("academic_fetch", identifier=ARXIV)
    assert (fetched["document_id"], fetched["trusted"]) == (uploaded["document_id"], True)


@pytest.mark.parametrize(
    ("arguments", "code"),
    [
        ({"identifier": ARXIV, "expected_title": "Tidal Pruning of Dense Decoders"}, "title_mismatch"),
        ({"identifier": "Tidal Pruning"}, "invalid_identifier"),
        ({"identifier": f"{ARXIV}v9"}, "not_found"),
    ],
)
def test_a_refused_fetch_leaves_nothing(call, project, preprint, arguments, code):
    assert refused(lambda: call("academic_fetch", **arguments)) == code
    assert not project.papers.exists()


def test_a_fetch_that_could_not_be_made_says_so(call, project, sources, preprint):
    sources.pdf(ARXIV, b"The PDF is being built.")
    assert refused(lambda: call("academic_fetch", identifier=ARXIV)) == "invalid_response"
    sources.fault("arxiv", "outage")
    assert refused(lambda: call("academic_fetch", identifier="2101.00002")) == "http_error"
    project.network = False
    assert refused(lambda: call("academic_fetch", identifier=ARXIV)) == "network_off"
    assert not project.documents.exists()


def test_a_paper_is_read_whole_by_section_or_as_its_abstract(call, upload, paper_id, author, outsider):
    def read(**arguments):
        return call("paper_passages", paper_id=paper_id, **arguments)

    assert [(row["locator"], row["text"]) for row in read()["passages"]] == [("abstract", WORK["abstract"])]
    assert refused(lambda: read(locator="p. 1")) == "locator_not_found"
    unconfirmed = upload()["document_id"]
    assert (read()["passages"][0]["locator"], read()["unconfirmed"]) == ("abstract", [unconfirmed])
    assert (read(locator="p. 2")["document_id"], read(locator="p. 2")["trusted"]) == (unconfirmed, False)
    upload(actor=author)
    assert read()["sections"][-2:] == ["§1 Introduction", "§2 Results"]
    assert [row["text"] for row in read(locator="§2")["passages"]] == [f"2 Results\n\n{FINDING}"]
    assert refused(lambda: read(actor=outsider)) == "paper_not_found"


def test_a_long_paper_is_read_in_parts(call, upload, paper_id):
    long = upload(make_pdf(*[f"Part {n} begins. " + "Waves come and go. " * 200 for n in range(12)]))
    first = call("paper_passages", paper_id=paper_id, document_id=long["document_id"])
    second = call("paper_passages", paper_id=paper_id, locator=first["next_locator"])
    assert [row["page"] for row in first["passages"] + second["passages"]] == list(range(1, 13))
    assert second["passages"] and not second["next_locator"]


def test_a_draft_offers_passages_from_the_trusted_pdf(call, upload, author, hand_in):
    upload(actor=author)
    upload(make_pdf("Waves of 3 make training take 50% less time."))
    hand_in(r"Waves make training take 50\% less time~\cite{tidal}.")
    [draft] = call("gate_check")["drafts"]
    assert (draft["passages"][0]["text"], draft["passages"][0]["locator"]) == (FINDING, "p. 2")


def test_a_notes_answers_are_anchored_as_claims_are(call, upload, author, paper_id):
    upload(actor=author)
    note = call(
        "note_read",
        paper_id=paper_id,
        problem={"answer": "Size.", "locator": "§1", "quote": "Decoders are large"},
        method={"answer": "Waves.", "locator": "abstract", "quote": "We prune decoders in waves."},
        evidence={"answer": "Speed.", "locator": "p. 1", "quote": FINDING},
        limits={"answer": "None.", "locator": "p. 2", "quote": FINDING.replace("three", "four")},
    )
    assert [row["reason"] for row in note["answers"]] == ["anchored", "anchored", "quote_elsewhere", "quote_not_found"]
    assert "[-four-]{+three+}" in note["answers"][3]["message"] and not note["anchored"]


@pytest.mark.parametrize(
    ("deed", "reason"),
    [
        ("document_unconfirm", "document_unconfirmed"),
        ("document_reject", "quote_not_found"),
        ("document_remove", "quote_not_found"),
    ],
)
def test_a_person_can_take_trust_away_and_the_claims_are_checked_again(call, upload, standing, author, deed, reason):
    pdf = {"document_id": upload(actor=author)["document_id"]}
    assert refused(lambda: call(deed, **pdf)) == "person_required"
    assert standing() == ("verified", "verbatim")
    call(deed, actor=author, **pdf)
    assert standing() == ("unverified", reason)
    assert author.project.papers.get().evidence_level == "abstract"
    again = upload(actor=author)
    assert again["trusted"] == (deed == "document_remove")
    call("document_confirm", actor=author, document_id=again["document_id"])
    assert standing() == ("verified", "verbatim")


def test_a_removed_pdf_leaves_neither_its_bytes_nor_its_text(call, upload, author):
    pdf = {"document_id": upload()["document_id"]}
    for rows, erased in (
        (StoredFile.objects, {"content": b""}),
        (Document.objects.filter(kind="upload"), {"pages": []}),
    ):
        with pytest.raises(IntegrityError, match="never changes"), transaction.atomic():
            rows.update(**erased)
    call("document_remove", actor=author, **pdf)
    assert (bytes(StoredFile.objects.get().content), Document._base_manager.get(kind="upload").pages) == (b"", [])
    assert not CachedAnswer.objects.filter(body__contains=FINDING).exists()
    assert refused(lambda: call("document_confirm", actor=author, **pdf)) == "document_not_found"


def test_a_paper_without_claims_can_be_removed_and_taken_in_anew(call, upload, paper_id, author):
    upload()
    assert refused(lambda: call("paper_remove", paper_id=paper_id)) == "person_required"
    call("paper_remove", actor=author, paper_id=paper_id)
    assert not author.project.papers.exists() and bytes(StoredFile.objects.get().content) == b""
    again = call("paper_ingest", identifier=WORK["doi"])
    assert again["created"] and again["paper_id"] != paper_id
    call("claim_add", statement=FINDING, paper_id=again["paper_id"], locator="p. 2", quote=FINDING)
    assert refused(lambda: call("paper_remove", actor=author, paper_id=again["paper_id"])) == "paper_in_use"


def test_a_doi_is_fetched_from_an_open_archive(call, sources):
    sources.add(**WORK | {"doi": "10.18653/v1/2021.acl-long.7"})
    sources.add(title="Glacier Retreat in Patagonia", doi="10.1234/closed")
    sources.pdf("2021.acl-long.7", PDF)
    fetched = call("academic_fetch", identifier="10.18653/v1/2021.acl-long.7")
    assert (fetched["trusted"], fetched["licence"], fetched["arxiv_version"]) == (True, "CC BY 4.0", None)
    assert refused(lambda: call("academic_fetch", identifier="10.1234/closed")) == "no_open_text"


def test_several_papers_are_taken_in_read_and_written_as_bibtex_in_three_calls(call, sources):
    names = ["Amber", "Basalt", "Chalk"]
    for name in names:
        sources.add(
            title=f"Tides of {name} Bay", doi=f"10.1234/{name.lower()}", venue="Nature", abstract=f"{name} floods."
        )
    works = [{"identifier": f"10.1234/{name.lower()}"} for name in names]
    *taken, failed = call("paper_ingest", papers=[works[0] | {"key": "amber"}, *works[1:], {"identifier": "?"}])[
        "papers"
    ]
    assert (failed["item"], failed["error"]["code"]) == (4, "invalid_identifier")
    queries = [{"paper_id": row["paper_id"], "statement": "It floods."} for row in taken]
    *found, absent = call("paper_passages", queries=[*queries, {"paper_id": "P999"}])["results"]
    assert [row["passages"][0]["text"] for row in found] == [f"{name} floods." for name in names]
    assert absent["error"]["code"] == "paper_not_found"
    written = call("paper_bibtex")
    entries = bibtexparser.parse_string(written["bibtex"]).entries
    assert [entry.key for entry in entries] == ["amber", "example2020tides-2", "example2020tides-3"]
    assert [entry["doi"] for entry in entries] == [work["identifier"] for work in works]
    assert refused(lambda: call("paper_ingest", papers=works, title="Tides")) == "invalid_arguments"
