"""The admin in a real browser, against a real server and its worker."""

import shutil
import zipfile

import pytest

from tests.fixtures.ledger import WORK
from tests.fixtures.manuscripts import BIB, CITING, manuscript_files
from tests.fixtures.pdfs import make_pdf

pytestmark = pytest.mark.outside

FINDING = "After nine waves, accuracy falls by only 0.4 points."
PDF = make_pdf(f"{WORK['title']}\nAda Example and Bo Sample", f"Results\n\nWe pruned twelve decoders. {FINDING}")
BODY = rf"""{CITING}
Accuracy drops by just 0.4 points after nine waves~\cite{{tidal}}.
We used two tools~\cite{{site,kit}}. Lanterns have a phonology~\cite{{invented}}."""
KIT = "@software{kit, author = {{Example Org}}, title = {Wave Kit}, url = {https://example.org/kit}, year = {2022}}"


@pytest.fixture
def page(embedded, tmp_path):
    """Signed in as the local owner. Whatever the page logs, or asks of another host, fails the test."""
    from playwright.sync_api import expect, sync_playwright

    embedded.serve()
    expect.set_options(timeout=30_000)
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
        page, faults = browser.new_page(viewport={"width": 1280, "height": 800}), []
        page.on("console", lambda message: faults.append(message.text))
        page.on("pageerror", lambda error: faults.append(str(error)))
        page.on("request", lambda request: request.url.startswith(embedded.url) or faults.append(request.url))
        page.goto(embedded.link)
        yield page
        page.screenshot(path=tmp_path / "last.png")
        browser.close()
    assert faults == []


def sees(page, text):
    from playwright.sync_api import expect

    expect(page.locator("main").get_by_text(text).first).to_be_visible()


def key(page, name):
    """Presses a key that leads to another page."""
    page.wait_for_load_state()
    with page.expect_navigation():
        page.keyboard.press(name)


def press(page, name):
    main = page.locator("main")
    with page.expect_navigation():
        main.get_by_role("button", name=name, exact=True).or_(
            main.get_by_role("link", name=name, exact=True)
        ).first.click()


def give_reason(page, opener, reason):
    page.keyboard.press(opener)
    page.keyboard.type(reason)  # it holds letters that are keys, which must now be only letters
    key(page, "Enter")


def upload(page, folder, body):
    with zipfile.ZipFile(folder / "overleaf.zip", "w") as archive:
        for name, text in manuscript_files(body, BIB + KIT).items():
            archive.writestr(name, text)
    press(page, "Upload a manuscript")
    page.set_input_files("[name=files]", folder / "overleaf.zip")
    press(page, "Check it")


def test_from_a_zip_to_a_signed_pass_with_no_terminal(page, embedded, sources, tmp_path):
    sources.add(**WORK)
    upload(page, tmp_path, BODY)
    sees(page, "6 things stand in the way.")
    press(page, "Review")

    sees(page, "No scholarly source lists works of this kind.")
    give_reason(page, "w", "Seen: just tools, and known to us.")
    sees(page, "2 blockers are waived.")
    sees(page, "Reference not found")
    give_reason(page, "w", "On my shelf.")

    sees(page, "Sentence needs a claim")
    key(page, "t")
    sees(page, "Quote this")
    key(page, "1")
    sees(page, "Accuracy drops by just 0.4 points")  # the first claim was word for word, and needed no judge
    page.set_input_files("[name=file]", {"name": "tidal.pdf", "mimeType": "application/pdf", "buffer": PDF})
    press(page, "Upload its PDF")
    sees(page, FINDING)
    key(page, "1")

    sees(page, "Does the source support this?")
    assert FINDING.rstrip(".") in page.inner_text("blockquote mark")
    page.wait_for_load_state()
    assert page.get_by_alt_text("Page 2 of the PDF").evaluate("picture => picture.naturalWidth") > 500
    key(page, "s")
    sees(page, "C2 · Verified · Judged by a person")

    sees(page, "Nothing waits for you")
    press(page, "Run the gate")
    sees(page, "Passed, awaits a signature")
    sees(page, "On my shelf.")
    press(page, "Sign")
    sees(page, "Ready to submit")
    press(page, "Mark as submitted")
    sees(page, "The stage is now: Submitted.")

    status = embedded.call("project_status")
    assert (status["stage"], status["claims"]) == ("submitted", {"verified": 2})
    assert (status["gate"]["status"], status["gate"]["signed_by"]) == ("passed", "owner (browser)")


def test_a_slow_check_shows_its_progress_and_can_be_cancelled(page, embedded, sources, tmp_path):
    sources.fault("crossref", "hang")
    upload(page, tmp_path, CITING)
    sees(page, "Checking the manuscript")
    page.wait_for_selector("progress[max]")
    press(page, "Cancel")
    sees(page, "Cancelled")
    assert embedded.call("project_status")["manuscripts"] == []


def test_keys_move_through_the_queue_and_a_held_key_judges_once(page, embedded, sources):
    sources.add(**WORK)
    on_paper = {"paper_id": embedded.call("paper_ingest", identifier=WORK["doi"])["paper_id"], "locator": "abstract"}
    for statement in ("Encoders gain nothing.", "Encoders gain a lot.", "It is not for encoders."):
        embedded.call("claim_add", statement=statement, quote="It does not help encoders.", **on_paper)
    embedded.call("claim_check")
    page.reload()
    sees(page, "3 claims to judge")
    press(page, "Review")
    key(page, "j")
    sees(page, "Encoders gain a lot.")
    give_reason(page, "x", "It says just the opposite.")
    sees(page, "It is not for encoders.")
    with page.expect_navigation():
        page.keyboard.down("s")
    sees(page, "Encoders gain nothing.")
    page.keyboard.down("s")  # a repeat, since it was never let go
    page.keyboard.up("s")
    key(page, "n")
    sees(page, "This claim is contradicted")
    reasons = [claim["reason"] for claim in embedded.call("claim_check")["claims"]]
    assert reasons == ["judged_unsupported", "ruled_contradicted", "supported"]
