"""The manuscript view in a real browser: in the admin, as a file, on a narrow screen and in Chinese."""

import re

import pytest

from tests.fixtures.browser import choose, give_reason, go_to, key, press, sees, text_of, upload
from tests.fixtures.ledger import WORK
from tests.fixtures.manuscripts import BIB, manuscript_files
from tests.registry.web.admin.test_browser import OTHER, PLAIN, TABLE

pytestmark = pytest.mark.outside

WRONG = r"Tidal pruning removes 16\% of the weights~\cite{tidal}."
BODY = f"{PLAIN}\n\n{WRONG}\n\n{TABLE}"
RESULTS = {"scores.csv": "model,accuracy,f1\ndense,0.913,0.882\npruned,0.924,0.871\n"}


@pytest.fixture(autouse=True)
def _work_is_published(sources):
    sources.add(**WORK)


def chosen(page):
    return text_of(page, ".evidence.chosen")


def test_an_audits_file_shows_each_marks_evidence_and_steps_through_the_doubts(blank_page, embedded, tmp_path):
    folder, page = tmp_path / "paper", blank_page
    folder.mkdir()
    for name, text in (manuscript_files(BODY) | RESULTS).items():
        (folder / name).write_text(text)
    (tmp_path / "audit.html").write_text(embedded.run("audit", folder / "paper.tex", "--format", "html").stdout)
    page.goto((tmp_path / "audit.html").as_uri())

    page.click(".paper >> text=92.4")
    assert re.search(r"Traced to a result .* 0\.924 \S*scores\.csv", chosen(page))
    page.keyboard.press("j")
    assert re.search(r"In conflict .* 89\.7 0\.871", chosen(page))
    page.keyboard.press("j")
    assert "Tidal pruning removes 60% of the weights." in chosen(page)
    page.keyboard.press("k")
    assert (text_of(page, ".position"), text_of(page, ".mark.chosen")) == ("1 / 2", "89.7")
    page.keyboard.press("Escape")
    sees(page, "To look at")
    page.keyboard.press("d")
    assert ("Decoders can be pruned" in text_of(page, ".paper"), "16%" in text_of(page, ".paper")) == (False, True)

    look = """mark => {
        const style = getComputedStyle(mark), sign = getComputedStyle(mark, "::after").content;
        return [style.textDecorationStyle, style.textDecorationThickness, sign].join();
    }"""
    looks = [mark.evaluate(look) for mark in page.locator(".legend .mark").all()]
    assert len(set(looks)) == len(looks) == 5  # they differ with no colour


def test_doubts_are_settled_beside_the_text_and_a_new_version_shows_what_changed(page):
    upload(page, manuscript_files(BODY), result_files=RESULTS)
    count = page.locator(".doubts li").count()
    sees(page, f"{count} things stand in the way.")
    page.keyboard.press("j")
    give_reason(page, "w", "That file is of an older run.")
    assert "Tidal pruning removes 60% of the weights." in chosen(page)  # the next doubt is open already
    page.keyboard.type("what is this", delay=20)  # words that are typed into nothing press no key
    page.wait_for_timeout(1100)
    key(page, "n")
    sees(page, "You have judged the citation wrong.")
    page.click(".paper >> text=89.7")
    assert "Settled by a person That file is of an older run." in chosen(page)

    corrected = BODY.replace("16", "60").replace("89.7", "87.1")
    upload(page, manuscript_files(corrected), link="Upload a new version", result_files=RESULTS)
    page.keyboard.press("c")
    assert [line.inner_text() for line in page.locator("del mark").all()] == ["16", "89", "7"]
    assert "Decoders can be pruned" not in text_of(page, ".paper")
    go_to(page, "Waivers")
    assert ("Ended" in text_of(page, "#result_list"), "Standing" in text_of(page, "#result_list")) == (True, False)


def test_a_refusal_is_shown_on_its_card_with_the_reason_that_was_typed(page):
    upload(page, manuscript_files(OTHER))
    page.keyboard.press("j")
    page.route("**/waive/", lambda route: route.continue_(post_data=route.request.post_data + "&subject=gone"))
    give_reason(page, "w", "A long thought.")
    sees(page, "no longer blocks", ".evidence.chosen")
    assert page.input_value(".evidence.chosen [name=reason]") == "A long thought."


def test_a_number_is_pointed_at_its_source(page):
    upload(page, manuscript_files(f"{PLAIN}\n{TABLE}"), result_files=RESULTS)
    page.keyboard.press("j")
    key(page, "p")
    page.fill("[name=file]", "rerun.json")
    choose(page, "result_files", "results.zip", RESULTS | {"rerun.json": '{"score": 0.897}'})
    press(page, "Point it there")
    page.click(".paper >> text=89.7")
    assert re.search(r"Traced to a result .* rerun\.json", chosen(page))


def test_results_that_are_added_later_account_for_a_table(page):
    upload(page, manuscript_files(f"{PLAIN}\n{TABLE.replace('89.7', '87.1')}"))
    sees(page, "Numbers not traced", ".paper")
    press(page, "Add results or PDFs")
    choose(page, "result_files", "scores.csv", RESULTS["scores.csv"].encode())
    press(page, "Run the gate with these")
    sees(page, "Passed, awaits a signature")


BROKEN_WORDS = """() => {
    const walker = document.createTreeWalker(document.body, NodeFilter.SHOW_TEXT), broken = [];
    while (walker.nextNode()) {
        for (const word of walker.currentNode.data.matchAll(/\\b[A-Za-z]{2,20}\\b/g)) {
            const range = new Range();
            range.setStart(walker.currentNode, word.index);
            range.setEnd(walker.currentNode, word.index + word[0].length);
            if (range.getClientRects().length > 1) broken.push(word[0]);
        }
    }
    return [broken, document.documentElement.scrollWidth];
}"""


def test_on_a_narrow_screen_no_word_is_broken_and_every_page_can_be_reached(page):
    page.set_viewport_size({"width": 390, "height": 800})
    upload(page, manuscript_files(f"{BODY} {OTHER}", BIB.replace("Sample, Bo", "Nobody, Bo")))
    page.click(".doubts a")
    assert page.locator(".evidence.chosen").bounding_box()["y"] < 800
    found = {"Manuscript": page.evaluate(BROKEN_WORDS)}
    for name in ("Review queue", "Overview", "Manuscripts", "Gates", "History", "Jobs", "Settings"):
        go_to(page, name)
        found[name] = page.evaluate(BROKEN_WORDS)
    assert found == {name: [[], 390] for name in found}


def test_in_chinese_a_blocker_is_explained_in_chinese(page):
    upload(page, manuscript_files(f"{WRONG} {OTHER}"))
    press(page, "Report")
    with page.expect_navigation():
        page.get_by_role("button", name="简体中文").click()
    explanations = page.locator(".blockers p:not(.prose, .work)").all_inner_texts()
    assert len(explanations) >= 4
    assert [text for text in explanations if re.search(r"\b(the|is|it|no)\b", text, re.IGNORECASE)] == []
