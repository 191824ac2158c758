"""From an upload to a submission, and the review queue, in a real browser."""

import re

import pytest

from tests.fixtures.browser import choose, give_reason, go_to, key, press, sees, text_of, upload
from tests.fixtures.ledger import WORK
from tests.fixtures.manuscripts import BIB, CITING, manuscript_files
from tests.fixtures.pdfs import make_pdf
from tests.registry.web.admin.conftest import LAB_BIB

pytestmark = pytest.mark.outside

FINDING = "After nine waves, accuracy falls by only 0.4 points."
TITLE_PAGE = f"{WORK['title']}\nAda Example and Bo Sample"
PDF = make_pdf(TITLE_PAGE, f"Results\n\nWe pruned twelve decoders. {FINDING}")
TABLE = r"""
\begin{table}\caption{Scores.}\begin{tabular}{lcc}
Model & Accuracy & F1 \\ \hline
Dense & 91.3 & 88.2 \\
Pruned & 92.4 & 89.7 \\
\end{tabular}\end{table}"""
BODY = rf"""{CITING}
Accuracy drops by just 0.4 points after nine waves~\cite{{tidal}}.
We used two tools~\cite{{site,kit}}. Lanterns have a phonology~\cite{{invented}}.
{TABLE}"""
KIT = "@software{kit, author = {{Example Org}}, title = {Wave Kit}, url = {https://example.org/kit}, year = {2022}}"
PLAIN = r"Decoders can be pruned~\cite{tidal}. This paper looks at what that does to small ones."
OTHER = r"Glaciers are slow, and lanterns are bright~\cite{invented}. Nobody has yet compared the two."


@pytest.fixture(autouse=True)
def _work_is_published(sources):
    sources.add(**WORK)


def test_from_a_zip_and_its_pdfs_to_a_signed_pass_with_no_terminal(page, embedded):
    library = {"Example 2021.pdf": PDF, "recipes.pdf": make_pdf("Ten Ways With Lentils\nA. Cook")}
    upload(page, manuscript_files(BODY, LAB_BIB + KIT), library_files=library)
    sees(page, "recipes.pdf was not used.")
    sees(page, "6 things stand in the way.")
    press(page, "Review")

    sees(page, "Reference not found")
    give_reason(page, "w", "On my shelf.")
    sees(page, "Sentence needs a claim")
    key(page, "1")
    sees(page, FINDING)
    key(page, "1")
    sees(page, "Numbers not traced")
    key(page, "v")
    sees(page, "References with warnings")
    give_reason(page, "w", "Seen: just tools, and known to us.")
    sees(page, "2 blockers are waived.")

    sees(page, "Nothing waits for your judgement")
    key(page, "g")
    sees(page, "Passed, awaits a signature")
    key(page, "S")
    sees(page, "Ready to submit")
    press(page, "Mark as submitted")
    sees(page, "Version 1 was submitted on the signature of owner.")
    go_to(page, "Overview")
    assert "Ready to submit" not in text_of(page)

    status = embedded.call("project_status")
    assert (status["stage"], status["claims"]) == ("submitted", {"verified": 2})

    upload(page, manuscript_files(f"{BODY} One more sentence.", LAB_BIB + KIT))
    embedded.run("export", "evidence")
    report = page.context.browser.new_page()
    report.goto((embedded.folder / "evidence/report.html").as_uri())
    assert re.match(r"Submitted: version 1 of paper\.tex Signed by owner\.", text_of(report, ".verdict"))
    sees(report, "On my shelf.")


def test_a_doubt_is_judged_in_the_queue_beside_its_paragraph_and_passage(page):
    upload(page, manuscript_files(f"{PLAIN} {CITING.replace('60', '16')}"))
    press(page, "Review")
    sees(page, "This paper looks at what that does to small ones.", ".paper")
    sees(page, "Tidal pruning removes 60% of the weights.", ".evidence.chosen")
    key(page, "s")
    sees(page, "You have judged the citation right.")


def test_a_whole_abstract_and_a_whole_table_each_take_one_decision(page):
    abstract = r"\begin{abstract}We reach 92.4\% accuracy. It takes 3.5 hours. We save 17\% of memory.\end{abstract}"
    cited = TABLE.replace("Dense", r"Dense~\cite{tidal}").replace("Pruned", r"Pruned~\cite{tidal}")
    upload(page, manuscript_files(f"{abstract} {PLAIN} {cited.replace('92.4', '90.1')}"))
    press(page, "Review")
    give_reason(page, "W", "Copied from their Table 2.")
    sees(page, "2 blockers are waived.")
    key(page, "V")
    press(page, "paper.tex")
    assert text_of(page, ".abstract").count("Settled by a person") == 3


def test_an_old_tab_cannot_mark_a_later_version_as_submitted(page, embedded):
    upload(page, manuscript_files(PLAIN))
    key(page, "S")
    files = [{"path": path, "text": text} for path, text in manuscript_files(f"{PLAIN} {OTHER}").items()]
    assert embedded.call("gate_check", files=files, manuscript="paper.tex")["status"] == "blocked"
    press(page, "Mark as submitted")
    assert page.get_by_role("alert").is_visible()
    assert (text_of(page, ".verdict h2"), embedded.call("project_status")["stage"]) == ("Blocked", "scoping")


def test_a_changed_sentence_has_a_place_and_one_key_settles_it(page):
    upload(page, manuscript_files(f"{PLAIN} {CITING}"))
    page.keyboard.press("j")
    key(page, "1")
    reworded = CITING.replace("removes", "takes out")
    upload(page, manuscript_files(f"{PLAIN} {reworded}"), link="Upload a new version")
    press(page, "Review")
    assert "Sentence changed paper.tex:3 Tidal pruning takes out 60% of the weights." in text_of(page)
    key(page, "s")
    key(page, "g")
    sees(page, "Passed, awaits a signature")


def test_the_links_of_one_manuscript_never_lead_to_another(page):
    upload(page, manuscript_files(OTHER))
    go_to(page, "Overview")
    second = manuscript_files(CITING)
    upload(page, {"second.tex": second["paper.tex"], "refs.bib": BIB})
    press(page, "Review")
    assert (text_of(page, "h1"), "1 / 1" in text_of(page)) == ("Sentence needs a claim second.tex", True)
    press(page, "Upload a corrected version")
    assert page.input_value("[name=name]") == "second.tex"


def test_an_upload_asks_for_its_main_file_and_which_manuscript_it_is_without_being_sent_again(page, embedded):
    upload(page, manuscript_files(PLAIN))
    go_to(page, "Overview")
    files = manuscript_files(OTHER)
    upload(page, files | {"letter.tex": files["paper.tex"].replace("slow", "cold")})
    sees(page, "Which is the main file?")
    with page.expect_navigation():
        page.click("[name=main][value='paper.tex']")
    sees(page, "Which manuscript is this?")
    page.fill("[name=new_name]", "paper.tex")
    press(page, "Another manuscript")
    assert (page.get_by_role("alert").is_visible(), page.input_value("[name=new_name]")) == (True, "paper.tex")
    page.fill("[name=new_name]", "Glaciers")
    press(page, "Another manuscript")
    sees(page, "Glaciers · version 1")
    assert embedded.sql("SELECT count(*) FROM registry_job WHERE arguments != '{}'") == [(0,)]

    press(page, "Versions and name")
    page.fill("[name=name]", "Lanterns")
    press(page, "Rename")
    press(page, "Archive")
    go_to(page, "Overview")
    assert ("Lanterns" in text_of(page), "paper.tex" in text_of(page)) == (False, True)


def test_a_refused_upload_comes_back_to_its_form_with_what_was_typed(page):
    press(page, "Upload a manuscript")
    page.fill("[name=name]", "My thesis")
    choose(page, "files", "thesis.doc", b"\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1" + bytes(600))
    press(page, "Check it")
    assert (".docx" in page.get_by_role("alert").inner_text(), page.input_value("[name=name]")) == (True, "My thesis")


def test_a_slow_check_shows_its_progress_and_can_be_cancelled(page, embedded, sources):
    sources.fault("crossref", "hang")
    upload(page, manuscript_files(), waits=False)
    sees(page, "Checking the manuscript")
    page.wait_for_selector("progress[max]")
    press(page, "Cancel")
    sees(page, "Cancelled")
    assert embedded.call("project_status")["manuscripts"] == []


def add_claims(embedded, *statements, **evidence):
    paper_id = embedded.call("paper_ingest", identifier=WORK["doi"])["paper_id"]
    evidence = {"locator": "abstract", "quote": "It does not help encoders."} | evidence
    for statement in statements:
        embedded.call("claim_add", statement=statement, paper_id=paper_id, **evidence)
    embedded.call("claim_check")


def test_keys_move_through_the_queue_and_a_held_key_judges_once(page, embedded):
    add_claims(embedded, "Only decoders profit.", "Encoders gain a lot.", "It is not for encoders.")
    page.reload()
    sees(page, "3 claims to judge")
    press(page, "Review")
    sees(page, "Covers no sentence")
    key(page, "j")
    sees(page, "Encoders gain a lot.")
    give_reason(page, "x", "It says just the opposite.")
    sees(page, "It is not for encoders.")
    with page.expect_navigation():
        page.keyboard.down("s")
    sees(page, "Only decoders profit.")
    page.keyboard.down("s")  # a repeat, since it was never let go
    page.keyboard.up("s")
    key(page, "j")
    sees(page, "This claim is contradicted")
    reasons = [claim["reason"] for claim in embedded.call("claim_check")["claims"]]
    assert reasons == ["needs_judgement", "ruled_contradicted", "supported"]
    give_reason(page, "e", "The sentence is gone.")
    key(page, "n")  # on the last item
    sees(page, "Nothing waits for your judgement")


def test_a_retired_contradiction_that_comes_back_is_shown_with_its_ruling(page, embedded):
    add_claims(embedded, "Encoders gain a lot.")
    go_to(page, "Review queue")
    give_reason(page, "x", "It says just the opposite.")
    give_reason(page, "e", "The sentence is gone.")
    add_claims(embedded, "Encoders gain a lot.", quote="It does not help encoders")
    page.reload()
    sees(page, "Awaits an owner or an auditor")
    sees(page, "It says just the opposite.")


def test_a_pdf_is_shown_rejected_and_removed_and_then_its_paper(page, embedded):
    add_claims(embedded)
    go_to(page, "Papers")
    press(page, WORK["title"])
    choose(page, "file", "tidal.pdf", make_pdf("Some Other Title", FINDING))
    press(page, "Upload its PDF")
    with page.expect_navigation():
        page.get_by_role("link", name="tidal.pdf").click()
    assert (
        page.get_by_alt_text("Page 1 of the PDF").evaluate(
            "picture => picture.decode().then(() => picture.naturalWidth)"
        )
        > 500
    )
    key(page, "p")
    press(page, "Take the confirmation back")
    key(page, "n")
    sees(page, "Rejected by")
    press(page, "Remove the PDF")
    assert "tidal.pdf" not in text_of(page)
    press(page, "Remove the paper")
    sees(page, "No paper has been taken in yet.")


def test_an_owner_erases_the_output_of_a_run(page, embedded):
    assert embedded.run("run", "--", "echo", "patient 17").returncode == 0
    go_to(page, "Runs")
    with page.expect_navigation():
        page.locator("#result_list tbody a").first.click()
    sees(page, "The end of its output")
    press(page, "Erase the output")
    sees(page, "Its output has been erased.")
    assert embedded.sql("SELECT log_tail FROM ledger_run") == [("",)]
