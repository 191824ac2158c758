"""The manuscript view, drawn from audits that are made by hand."""

import json
import re
import subprocess
import sys
from dataclasses import asdict, replace

import pytest

from ledger.manuscripts.parts import Cell, CitationMark, Sentence, Table
from ledger.numbers.findings import NumberEvidence, NumberFinding
from ledger.readings.reading import CitationReading, SourcePassage
from ledger.rules.gate.blocker import Blocker
from registry.operations.references import ReferenceRow
from registry.reports.evidence import render_evidence
from registry.reports.manuscript_view import render_audit, render_view
from retrieval.findings import Finding, Verdict
from retrieval.records import Problem, Reference

MARKUP = "<img src=x onerror=alert(1)>"
SENTENCES = [
    Sentence("Results", "a.tex", 2, kind="heading", level=1, paragraph=1),
    Sentence(
        "Waves help, and lanterns too.",
        "a.tex",
        3,
        ("waves", "lanterns"),
        paragraph=2,
        citations=(CitationMark(10, ("waves",)), CitationMark(28, ("lanterns",))),
    ),
    Sentence("We reach 94.2% on 3 tasks.", "a.tex", 4, paragraph=2),
    Sentence("Scores.", "a.tex", 6, kind="caption", paragraph=3),
]
ROWS = (
    (Cell("Scores", "a.tex", 7, column_span=2, is_header=True),),
    (Cell("Ours", "a.tex", 8, row=1, is_header=True), Cell("92.4", "a.tex", 8, row=1, column=1, emphasis=("bold",))),
)
IN_FILE = NumberEvidence("runs/eval.json", "0.924", place="test.accuracy", origin="imported")
NUMBERS = [
    NumberFinding("a.tex", 4, "94.2%", "conflict", "It is 92.4%.", (IN_FILE,), sentence=2, start=9, end=14),
    NumberFinding("a.tex", 4, "3", "untraced", sentence=2, start=18, end=19),
    NumberFinding("a.tex", 8, "92.4", "untraced", table=0, row=1, column=1, start=0, end=4),
]
PASSAGE = SourcePassage("Waves do not help.", "abstract")
READINGS = [
    CitationReading(
        "a.tex", 3, SENTENCES[1].text, "waves", "conflicts", "says_opposite", passage=PASSAGE, sentence_index=1
    ),
    CitationReading("a.tex", 3, SENTENCES[1].text, "lanterns", "no_doubt", "nothing_stood_out", sentence_index=1),
]


def reference(key, title="", **found):
    finding = Finding(Verdict.VERIFIED, "agrees", **found)
    return ReferenceRow.of(Reference(key, title=title or f"On {key}", file="a.bib", line=1), finding).model_dump(
        mode="json"
    )


def audit(**changed):
    parts = {
        "sentences": SENTENCES,
        "tables": [Table("a.tex", 6, caption="Scores.", paragraph=3, rows=ROWS)],
        "citations": READINGS,
        "numbers": NUMBERS,
        "problems": [],
        "references": [reference("waves"), reference("lanterns")],
    }
    return json.loads(json.dumps({"title": "Tides", "main": "a.tex", **parts, **changed}, default=asdict))


def report(blockers=(), waived=(), decided=()):
    def settled(blockers):
        return [{"blocker": asdict(blocker), "by": "ada (browser)", "reason": "I looked."} for blocker in blockers]

    return {"blockers": [*map(asdict, blockers)], "waived": settled(waived), "decided": settled(decided)}


def words(html):
    return " ".join(re.sub(r"<[^>]*>", "", html).split())


def paper(html):
    return re.search(r'<article class="paper">(.*?)</article>', html, re.DOTALL)[1]


def marks(html):
    """Those of the text and the tables, without the list of references."""
    text = paper(html).partition('<h3 class="heading">References')[0]
    return [(text, mark) for mark, text in re.findall(r'<a class="mark is-(\w+)"[^>]*>(.*?)</a>', text)]


def card(html, marked):
    card_id = re.search(rf'<a class="mark [^>]*href="#([^"]+)"[^>]*>{re.escape(marked)}</a>', html)[1]
    return words(re.search(rf'<section class="evidence" id="{card_id}">(.*?)</section>', html, re.DOTALL)[1])


def doubts(html):
    return [
        words(item) for item in re.findall(r"<b>(.*?)</b>", html.partition('class="doubts"')[2].partition("</ol>")[0])
    ]


def test_the_text_reads_as_written_with_each_citation_and_number_marked():
    html = render_view(audit())
    assert words(paper(html)).startswith(
        "Results Waves help waves, and lanterns too lanterns. We reach 94.2% on 3 tasks."
    )
    assert marks(html) == [
        ("waves", "doubt"),
        ("lanterns", "read"),
        ("94.2%", "error"),
        ("3", "unchecked"),
        ("92.4", "unchecked"),
    ]
    assert '<tr><th colspan="2">Scores</th></tr><tr><th>Ours</th><td class="bold">' in html


def test_maths_has_its_indices_set_and_a_displayed_formula_keeps_its_full_stop():
    text = "In data_set we let d_{i,j} = x^2 + y_t."
    sentence = Sentence(text, "a.tex", 1, displays=((19, len(text) - 1),))
    html = render_view(audit(sentences=[sentence], numbers=[], citations=[]))
    assert 'data_set we let <span class="display">d<sub>i,j</sub> = x<sup>2</sup> + y<sub>t</sub>.</span>' in html


@pytest.mark.parametrize(("reading", "mark"), [("no_doubt", "read"), ("unread", "unchecked")])
def test_a_cited_figure_counts_as_read_only_if_its_work_was(reading, mark):
    number, citation = replace(NUMBERS[1], status="cited"), replace(READINGS[1], reading=reading, sentence_index=2)
    assert ("3", mark) in marks(render_view(audit(numbers=[number], citations=[citation])))


def test_a_mark_leads_to_its_evidence():
    html = render_view(audit())
    assert "a.tex:4 94.2% 0.924 runs/eval.json test.accuracy It is 92.4%." in card(html, "94.2%")
    assert "On waves Waves do not help. Abstract" in card(html, "waves")
    assert "upport" not in card(html, "lanterns")


def test_errors_come_before_doubts_and_a_problem_with_no_place_in_the_text_is_listed():
    problem = Problem("undefined_key", "“x” has no entry.", "Add it.", "a.tex", 9)
    assert doubts(render_view(audit(problems=[problem]))) == ["In conflict", "Error", "Seemingly in conflict"]


def test_a_retracted_work_is_never_shown_as_verified_and_has_a_remedy():
    html = render_view(audit(references=[reference("waves"), reference("lanterns", retracted_by=("crossref",))]))
    assert ("lanterns", "error") in marks(html)
    assert re.match(
        r"Retracted a.bib:1 On lanterns .* according to crossref.* Remove the citation", card(html, "lanterns")
    )


def test_under_a_gate_the_doubts_are_its_blockers_and_what_people_settled_says_so():
    needed = Blocker("claim_needed", "No claim.", "Accept one. Or call `claim_add`.", "a.tex", 3, sentence_index=1)
    doubt = Blocker("citation_doubt", "", "", key="waves", sentence_index=1)
    conflict = Blocker("number_conflict", "", "", sentence_index=2, number_index=0)
    table = Blocker("number_untraced", "", "", table=0)
    html = render_view(audit(), report=report([needed], waived=[conflict], decided=[doubt, table]))
    assert doubts(html) == ["Sentence needs a claim"]
    assert [text for text, mark in marks(html) if mark == "settled"] == [
        "waves",
        "94.2%",
        "Settled by a person",
        "92.4",
    ]
    assert card(html, "Sentence needs a claim").endswith("No claim. Accept one.")
    assert card(html, "waves").endswith("Settled by a person I looked. ada")


def test_an_error_that_blocks_is_still_an_error_and_comes_first():
    doubt = Blocker("citation_doubt", "", "", key="waves", sentence_index=1)
    conflict = Blocker("number_conflict", "", "", sentence_index=2, number_index=0)
    html = render_view(audit(), report=report([doubt, conflict]))
    assert doubts(html) == ["Number conflicts with its source", "Citation in doubt"]
    assert ("94.2%", "error") in marks(html)
    assert re.findall(r'"subject">(.*?)<', html) == ["It is 92.4%.", SENTENCES[1].text]


def test_a_doubt_about_a_row_is_marked_though_the_caption_cites_the_work():
    reading = replace(READINGS[0], sentence_index=None, table=0, row=1)
    assert marks(render_view(audit(citations=[reading])))[-2:] == [("92.4", "unchecked"), ("waves", "doubt")]


def changes(earlier, later):
    html = paper(render_view(later | {"numbers": [], "citations": []}, earlier=earlier))
    added = re.findall(r'<span class="sentence added">(.*?)</span>|<tr class="added">(.*?)</tr>', html)
    return [words(text) for text in re.findall(r"<del>(.*?)</del>", html)], [words("".join(pair)) for pair in added]


def test_a_new_version_shows_the_sentences_and_rows_that_changed():
    sentences = [*SENTENCES[:2], replace(SENTENCES[2], text="We reach 92.4% on 3 tasks.")]
    rows = (ROWS[0], (ROWS[1][0], replace(ROWS[1][1], text="93.0")))
    later = audit(sentences=sentences, tables=[Table("a.tex", 6, paragraph=3, rows=rows)])
    gone, added = changes(audit(), later)
    assert (gone, added) == (["We reach 94.2% on 3 tasks.", "Scores.", "Ours | 92.4"], [sentences[2].text, "Ours93.0"])


@pytest.mark.parametrize(("title", "count"), [("On waves", 0), ("Another work", 1)])
def test_another_key_is_a_change_only_if_it_names_another_work(title, count):
    sentence = replace(SENTENCES[1], keys=("7", "lanterns"), citations=())
    later = audit(
        sentences=[SENTENCES[0], sentence, *SENTENCES[2:]], references=[reference("7", title), reference("lanterns")]
    )
    assert len(changes(audit(), later)[0]) == count


def test_the_file_loads_nothing_and_a_users_text_stays_text():
    html = render_audit(
        audit(
            title=MARKUP,
            sentences=[replace(sentence, text=MARKUP, keys=(MARKUP,)) for sentence in SENTENCES],
            tables=[Table("a.tex", 6, rows=((Cell(MARKUP, MARKUP, 1),),))],
            citations=[
                replace(READINGS[0], message=MARKUP, passage=SourcePassage(MARKUP, MARKUP), links=("javascript:1",))
            ],
            numbers=[replace(NUMBERS[0], message=MARKUP, evidence=(NumberEvidence(MARKUP, MARKUP, place=MARKUP),))],
            references=[reference(MARKUP)],
        )
    )
    assert "<img" not in html
    assert not re.search(r'<link|<script src|url\(|href="[^#]', html)


def test_a_client_draws_it_with_no_settings_and_no_database():
    code = "import json, sys; from registry.reports.manuscript_view import render_audit\n"
    code += "print(render_audit(json.load(sys.stdin)))"
    done = subprocess.run(
        [sys.executable, "-c", code], input=json.dumps(audit()), capture_output=True, text=True, env={}
    )
    assert done.stdout.strip() == render_audit(audit()).strip(), done.stderr


def test_the_evidence_opens_with_the_version_that_was_submitted_and_each_waived_sentence():
    waived = Blocker("claim_needed", "No claim.", "", "a.tex", 3, sentence=SENTENCES[1].text, sentence_index=1)
    gate = {"gate_id": "G1", "status": "passed", "stale": True, "signed_by": "bo (browser)", "receipt": {"at": "May"}}
    first = {"name": "a.tex", "version": 1, "latest": False, "submitted": {"by": "ada (browser)", "at": "June"}}
    first |= {"gate": gate | {"report": report(waived=[waived])}, "audit": audit()}
    second = {"name": "a.tex", "version": 2, "latest": True, "submitted": None, "gate": None, "audit": audit()}
    html = render_evidence({"passport": {"project": "lab"}, "claims": [], "runs": [], "manuscripts": [second, first]})
    assert re.search(
        r"Submitted: version 1 of a.tex Tides Signed by bo\. .* Waves help, and lanterns too\. No claim\."
        r"ada: I looked\..* No gate has been run: version 2",
        words(html),
    )
    ids = re.findall(r' id="([^"]+)"', html)
    assert len(ids) == len(set(ids))
