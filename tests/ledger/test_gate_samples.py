"""Manuscripts that the first release passed, and should not have, against the rig's records."""

import json
from base64 import b64encode

import pytest

from tests.fixtures.gates import codes_of
from tests.fixtures.rig import running_rig

pytestmark = pytest.mark.shared

BIB = """
@inproceedings{asn, title = {Abstract Syntax Networks for Code Generation and Semantic Parsing}, year = 2017,
  author = {Maxim Rabinovich and Mitchell Stern and Dan Klein}, booktitle = {ACL}, doi = {10.18653/v1/P17-1105}}
@inproceedings{arc, title = {Arc-swift: A Novel Transition System for Dependency Parsing}, year = 2017,
  author = {Peng Qi and Christopher D. Manning}, booktitle = {ACL}, doi = {10.18653/v1/P17-2018}}
@inproceedings{fake, title = {Quantum Lasagne Decoders Solve Parsing Forever}, year = 2021,
  author = {Zed Nobody and Anne Invented}, booktitle = {ACL}}
"""
ON_A_CITATION = {"claim_needed", "citation_doubt"}


@pytest.fixture(scope="module")
def rig():
    with running_rig(1000) as running:
        yield running


@pytest.fixture(autouse=True)
def _against_the_rig(rig, transactional_db, settings):
    settings.SOURCES_URL, settings.SOURCES_SPEED = rig.url, rig.speed


@pytest.fixture
def upload(call, shared):
    def upload(name):
        content = b64encode((shared / "samples/faults/versions" / name).read_bytes()).decode()
        return call("gate_check", files=[{"path": name, "base64": content}])

    return upload


@pytest.fixture
def waive_all(settle):
    return lambda result: [settle("waiver_grant", blocker) for blocker in result["blockers"]]


def test_no_unseen_citation_passes(call, shared):
    missed = []
    for line in (shared / "samples/faults/latex-unseen.jsonl").read_text().splitlines():
        case = json.loads(line)
        tex = "\n".join(
            [
                r"\documentclass{article}",
                case.get("preamble", ""),
                r"\begin{document}",
                case["body"],
                r"\bibliography{refs}\end{document}",
            ]
        )
        texts = {"paper.tex": tex, "refs.bib": BIB, **case.get("files", {})}
        files = [{"path": path, "text": text} for path, text in texts.items()]
        codes = set(codes_of(call("gate_check", files=files, main="paper.tex", record=False)))
        if not (codes & ON_A_CITATION if "held against" in case["expect"] else codes - ON_A_CITATION):
            missed.append((case["body"], codes))
    assert missed == []


@pytest.mark.parametrize("pair", ["entry", "display"])
def test_a_waiver_ends_with_a_changed_work_or_formula(upload, waive_all, pair):
    waive_all(upload(f"{pair}-1.zip"))
    assert codes_of(upload(f"{pair}-1.zip")) == []
    assert set(codes_of(upload(f"{pair}-2.zip"))) & ON_A_CITATION


def test_waivers_survive_the_renumbering_of_a_word_list(upload, waive_all):
    waive_all(upload("renumber-1.docx"))
    result = upload("renumber-2.docx")
    assert (result["version"], codes_of(result), len(result["waived"])) == (2, [], 2)


def test_a_judgement_ends_with_a_swapped_work(upload, call, auditor, project):
    upload("swap-1.zip")
    paper_id = call("submission_take_in")["paper_ids"][0]
    statement = project.manuscripts.get().latest.sentences[-1]["text"]
    claim = call("claim_add", statement=statement, paper_id=paper_id, locator="p. 1")
    call("claim_judge", actor=auditor, claim_id=claim["claim_id"], outcome="read")
    assert (codes_of(upload("swap-1.zip")), codes_of(upload("swap-2.zip"))) == ([], ["sentence_changed"])


def test_a_rewording_is_settled_in_one_step(upload, settle):
    settle("draft_accept", upload("reword-1.zip")["blockers"][0])
    [blocker] = upload("reword-2.zip")["blockers"]
    assert (blocker["file"], blocker["line"]) == ("sections/intro.tex", 1)
    settle("claim_carry_over", blocker)
    assert codes_of(upload("reword-2.zip")) == []


def test_figures_from_two_works_are_settled_from_their_drafts(upload, settle):
    for _ in range(2):
        settle("draft_accept", upload("two-cites.zip")["blockers"][-1])
    assert codes_of(upload("two-cites.zip")) == ["reference_not_found"]


def test_two_papers_called_main_tex_stay_apart(upload):
    assert [upload(name)["version"] for name in ("dup.zip", "other-paper.zip", "lone-clean.bib")] == [1, 1, 1]
