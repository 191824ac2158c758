"""What members do in the admin, and what its pages then say."""

import io
import re
import zipfile

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile

from registry.web.admin import uploads
from registry.web.admin.tasks import Task
from tests.fixtures.ledger import VERBATIM, WORK
from tests.fixtures.manuscripts import BIB, CITING, manuscript_files
from tests.registry.web.admin.conftest import PARAPHRASE, PDF

QUEUE = "/admin/projects/lab/review/"


def words(reply):
    return " ".join(re.sub(r"<[^>]*>", " ", reply.text.partition("<main")[2]).split())


def queued(client):
    """The heading of each item."""
    replies = [client.get(QUEUE)]
    while (place := replies[-1].context["queue"])["place"] < place["count"]:
        replies.append(client.get(replies[-1].context["after"]))
    return [re.search(r"<h1>(.*?)<", reply.text, re.DOTALL)[1].strip() for reply in replies]


def send(client, files, **form):
    chosen = [SimpleUploadedFile(name, text.encode()) for name, text in files.items()]
    address = "/admin/projects/lab/upload/"
    return client.post(address, {"files": chosen, **form}, headers={"Referer": address}, follow=True)


@pytest.fixture
def passed(paper_id, hand_in, call):
    hand_in()
    call("claim_add", statement=VERBATIM, paper_id=paper_id, locator="abstract")
    call("claim_check")
    return f"/admin/ledger/gate/{call('gate_check')['gate_id'][1:]}"


def test_the_queue_holds_only_what_the_viewer_can_settle_and_the_overview_counts_it(lab, author, auditor, visit):
    for_all = ["Does the source support this?", "Sentence needs a claim", "Sentence needs a claim"]
    assert queued(visit(author)) == for_all
    assert queued(visit(auditor)) == ["Reference not found", *for_all]  # the web page was waived
    assert "1 claim to judge 2 sentences without evidence Review" in words(visit(author).get("/admin/"))
    assert "1 reference to look at 1 claim to judge 2 sentences without evidence" in words(
        visit(auditor).get("/admin/")
    )


def test_the_queue_brings_errors_first_and_then_the_most_doubtful():
    def task(kind, doubt=0.0):
        return Task(kind, f"{kind} {doubt}", blockers=[{"doubt": doubt}])

    in_order = [task("reference"), task("doubt", 0.9), task("doubt", 0.6), task("warnings"), Task("sign", "sign")]
    assert sorted([in_order[place] for place in (4, 2, 3, 0, 1)], key=lambda task: task.rank) == in_order


def test_the_queue_follows_a_version_that_no_gate_has_judged(lab, auditor, visit, hand_in):
    hand_in(f"{CITING} {PARAPHRASE}")
    assert queued(visit(auditor)) == ["Does the source support this?", "Sentence needs a claim"]


def test_every_count_of_a_manuscript_agrees_once_something_is_settled(lab, owner, visit):
    client, address = visit(owner), f"/admin/ledger/manuscript/{lab.manuscript.pk}/change/"
    subject = next(row["subject"] for row in lab.blockers if row["key"] == "invented")
    client.post(address.replace("change", "waive"), {"subject": subject, "reason": "On my shelf."})
    text, report = client.get(address).text, client.get(address, {"tab": "report"})
    [card] = client.get("/admin/").context["cards"]
    counts = {
        int(re.search(r"(\d+) things stand in the way", text)[1]),
        len(re.findall(r'<li><a class="is-', text)),
        len(report.context["page"]),
        sum(count for _, count in card["manuscripts"][0]["blockers"]),
    }
    assert counts == {len(lab.blockers) - 2}  # the web page was waived before
    assert set(re.findall(r'change/#(\w+)">Open', report.text)) <= set(re.findall(r' id="(\w+)"', text))


def test_a_retracted_reference_has_its_title_and_remedy_and_is_never_called_verified(owner, sources, visit):
    sources.add(**WORK)
    sources.retract(WORK["doi"])
    client = visit(owner)
    address = send(client, manuscript_files(r"It works~\cite{tidal}.")).request["PATH_INFO"]
    citation = f"/admin/ledger/citation/{owner.project.citations.get().pk}/change/"
    for page in (address, f"{address}?tab=report", f"{address}?tab=references", citation, QUEUE):
        shown = words(client.get(page))
        assert (WORK["title"] in shown, "Remove the citation" in shown) == (True, True), page
        assert not re.search(r"Verified|1 verified", shown), page


def test_entries_that_an_outage_left_unchecked_are_not_offered_to_be_waived_together(owner, sources, visit):
    for source in ("arxiv", "crossref", "openalex", "s2", "datacite", "doi", "dblp"):
        sources.fault(source, "outage")
    preprint = "@misc{pre, author={Ada Example}, title={On Waves}, year=2021, url={https://arxiv.org/abs/2101.00001}}"
    client = visit(owner)
    send(client, manuscript_files(r"See~\cite{pre,site}.", BIB + preprint))
    first = client.get(QUEUE)
    items = {reply.context["kind"]: reply for reply in (first, client.get(first.context["after"]))}
    assert ("On Waves" in items["unasked"].text, "checkbox" in items["unasked"].text) == (True, False)
    assert all("On Waves" not in reply.text for kind, reply in items.items() if kind != "unasked")


@pytest.mark.parametrize(
    ("address", "form", "told"),
    [
        ("papers/add/", {"year": "2020"}, "Give an identifier, a title, or both."),
        ("claims/add/", {"statement": "It works.", "run_id": "seven"}, "“Run” is not valid."),
        ("claims/add/", {"statement": "It works.", "paper_id": "P999"}, "P999"),
        ("stage/", {"stage": "submitted"}, "blocked"),
    ],
)
def test_a_refusal_names_no_tool_and_no_argument(lab, owner, visit, address, form, told):
    shown = words(visit(owner).post(f"/admin/projects/lab/{address}", form, follow=True))
    assert told in shown
    assert not re.search(r"`|Value error|arguments|[a-z]_[a-z]", shown)


def test_a_verified_claim_is_marked_on_its_sentence_with_its_passage(passed, author, visit):
    claim = author.project.claims.get()
    text = visit(author).get(f"/admin/ledger/manuscript/{claim.manuscript_id}/change/").text
    assert re.search(rf'class="mark is-checked"[^>]*>{claim.public_id}<', text)
    assert f"<mark>{claim.anchor['passage']}</mark>" in text


def test_a_signed_pass_stops_reading_as_ready_once_the_evidence_changes(passed, auditor, visit, hand_in):
    client = visit(auditor)
    assert (queued(client), "Ready to submit" in words(client.get("/admin/"))) == (["May this go out?"], False)
    client.post(f"{passed}/sign/")
    assert "Ready to submit Signed by auditor@example.org" in words(client.get("/admin/"))
    hand_in(f"{CITING} And more.")
    for address in ("/admin/", f"{passed}/change/"):
        assert ("Out of date" in words(reply := client.get(address)), "Ready" in words(reply)) == (True, False)


def test_a_page_that_has_gone_stale_cannot_sign_and_says_why(passed, auditor, visit, hand_in):
    hand_in(f"{CITING} And more.")
    reply = visit(auditor).post(
        f"{passed}/sign/", headers={"Referer": f"http://testserver{passed}/change/"}, follow=True
    )
    assert (reply.request["PATH_INFO"], "Run the gate again." in words(reply)) == (f"{passed}/change/", True)
    assert not auditor.project.signatures.exists()


def test_running_the_gate_asks_again_after_an_outage(owner, sources, visit):
    sources.add(**WORK)
    for source in ("crossref", "openalex", "s2", "datacite", "doi", "dblp"):
        sources.fault(source, "outage")
    client = visit(owner)
    assert "Reference could not be checked" in words(send(client, manuscript_files()))
    sources.reset()
    assert "1 verified" in words(client.post("/admin/projects/lab/gate/", follow=True))


def test_a_bibliography_alone_is_checked_and_its_works_taken_in(owner, sources, visit):
    sources.add(**WORK)
    client = visit(owner)
    report = send(client, {"refs.bib": BIB})
    assert "1 verified 1 inconclusive 1 not found" in words(report)
    papers = client.post(report.request["PATH_INFO"].replace("change", "take-in"), follow=True)
    assert [paper.key for paper in papers.context["cl"].result_list] == ["tidal"]


@pytest.mark.parametrize(
    ("files", "told"),
    [({}, "Choose at least one file"), ({"a.zip": "PK\3\4 no zip"}, "zip"), ({"big.bib": "x" * 200}, "at most")],
)
def test_a_bad_upload_is_explained_above_its_form(owner, sources, visit, monkeypatch, files, told):
    monkeypatch.setattr(uploads, "MOST_BYTES", 100)
    reply = send(visit(owner), files, name="My paper")
    assert told in re.search(r'role="alert">(.*?)</p>', reply.text)[1]
    assert ("Check it" in words(reply), owner.project.manuscripts.exists()) == (True, False)


def test_a_refused_claim_keeps_what_was_typed(lab, author, visit):
    form = {"statement": "A long thought.", "paper_id": lab.paper.public_id, "locator": "somewhere"}
    reply = visit(author).post("/admin/projects/lab/claims/add/", form)
    assert ("A long thought." in reply.text, "somewhere" in reply.context["form"].errors["__all__"][0]) == (True, True)


def test_a_draft_that_does_not_hold_is_shown_and_can_be_corrected(lab, author, visit):
    client, add = visit(author), "/admin/projects/lab/claims/add/"
    draft = {"statement": "Waves cut 60% of all weights.", "paper_id": lab.paper.public_id, "locator": "abstract"}
    reply = client.post(add, draft | {"quote": "We prune decoders in waves."}, follow=True)
    assert "A figure is not in the quotation" in words(reply)
    form = client.get(add, {"supersedes": reply.context["claim"].public_id}).context["form"]
    reply = client.post(add, {field.name: field.value() for field in form} | {"quote": VERBATIM}, follow=True)
    assert (reply.context["claim"].reason, reply.context["claim"].sentence) == ("needs_judgement", draft["statement"])


def test_a_claims_history_names_its_judge(lab, author, visit):
    reply = visit(author).post(f"/admin/ledger/claim/{lab.claim.pk}/judge/", {"outcome": "supports"}, follow=True)
    assert re.search(
        r"Verified Judged by a person.*Judged · The passage supports it author@.*Added owner@", words(reply)
    )


def test_an_action_goes_on_only_to_the_admin(lab, author, visit):
    form = {"outcome": "supports", "next": "//example.net/admin/"}
    assert visit(author).post(f"/admin/ledger/claim/{lab.claim.pk}/judge/", form).url.startswith("/admin/")


def test_a_paper_lists_the_sentences_that_cite_it_or_rest_on_it(lab, author, visit):
    reply = visit(author).get(f"/admin/ledger/paper/{lab.paper.pk}/change/")
    assert [row["text"] for row in reply.context["citing"]] == [VERBATIM, "Waves cut 60% of all weights.", PARAPHRASE]


def test_an_agents_pdf_is_confirmed_in_the_queue(lab, author, visit, call):
    on_page = {"paper_id": lab.paper.public_id, "locator": "p. 2"}
    claim_id = call("claim_add", statement="Decoders keep their accuracy after nine waves.", **on_page)["claim_id"]
    call("claim_check")
    client = visit(author)
    assert "Is this PDF the paper?" in client.get(QUEUE, {"at": claim_id}).text
    client.post(f"/admin/ledger/document/{lab.document.pk}/confirm/")
    assert lab.project.claims.get(pk=claim_id[1:]).status == "verified"


def test_a_file_that_is_no_pdf_is_refused(lab, author, visit):
    form = {"file": SimpleUploadedFile("paper.pdf", b"<html>Sign in</html>")}
    assert "not a PDF" in visit(author).post(f"/admin/ledger/paper/{lab.paper.pk}/upload/", form).text


def test_differences_are_marked_word_by_word(owner, paper_id, hand_in, visit):
    hand_in(bib=BIB.replace("Sample, Bo", "Nobody, Bo").replace("2021}, doi", "2016}, doi"))
    reply = visit(owner).get(f"/admin/ledger/citation/{owner.project.citations.get().pk}/change/")
    assert re.findall(r"<mark>(.*?)</mark>", reply.text) == ["Nobody", "Sample", "2016", "2021"]


def test_news_stays_on_the_overview_until_each_member_has_read_it(lab, owner, author, visit):
    visit(owner).post(f"/admin/ledger/notification/{lab.notification.pk}/dismiss/")
    assert ["Correction" in words(visit(actor).get("/admin/")) for actor in (owner, author)] == [False, True]


def test_the_evidence_is_one_zip(lab, author, visit, call):
    archive = zipfile.ZipFile(io.BytesIO(visit(author).get("/admin/projects/lab/evidence/").content))
    assert archive.namelist() == [f"lab-evidence/{path}" for path in call("evidence_export")["files"]]


def test_a_paper_is_taken_in_by_its_link_fetched_and_searched(author, sources, visit):
    sources.add(title=WORK["title"], arxiv="2101.00001", year=2021)
    sources.pdf("2101.00001", PDF)
    client, form = visit(author), {"identifier": "https://arxiv.org/abs/2101.00001"}
    paper = client.post("/admin/projects/lab/papers/add/", form, follow=True)
    assert "Fetch its PDF from arXiv" in paper.text
    address = paper.request["PATH_INFO"]
    assert "Fetched from arXiv" in client.post(address.replace("change", "fetch"), follow=True).text
    assert "after nine waves. p. 2 Quote this" in words(client.get(address, {"find": "Accuracy survives nine waves."}))


def test_whoever_has_read_the_page_can_verify_a_claim_with_no_text(author, sources, visit, call):
    sources.add(**WORK | {"abstract": ""})
    paper_id = call("paper_ingest", identifier=WORK["doi"])["paper_id"]
    call("claim_add", statement=VERBATIM, paper_id=paper_id, locator="p. 7")
    call("claim_check")
    client = visit(author)
    item = client.get(QUEUE)
    assert re.findall(r'<button[^>]* name="outcome" value="(\w+)"', item.text) == ["read", "unsupported"]
    client.post(f"/admin/ledger/claim/{item.context['claim'].pk}/judge/", {"outcome": "read"})
    assert author.project.claims.get().basis == "person_read"


def test_a_plan_and_a_round_of_review_are_shown(lab, author, visit):
    client = visit(author)
    assert "High risk" in client.get(f"/admin/ledger/reproplan/{lab.reproplan.pk}/change/").text
    assert "Sentence needs a claim" in client.get(f"/admin/ledger/reviewround/{lab.reviewround.pk}/change/").text
