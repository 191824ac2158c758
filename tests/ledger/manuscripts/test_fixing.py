"""Corrections change what the record says is wrong, and not a byte more."""

import json
from dataclasses import replace

import pytest
from hypothesis import given
from hypothesis import strategies as st

from ledger.manuscripts.fixing import fixed_files
from ledger.manuscripts.reading import read_submission
from retrieval.findings import Comparison, Finding, Verdict
from retrieval.matching.damage import is_damaged
from retrieval.records import Record
from tests.fixtures.reading import read, submission

RECORD = Record(
    "crossref",
    "Tidal Pruning",
    kind="article",
    authors=("Müller, Ada", "Li, Bo"),
    years=(2021,),
    venues=("Journal of Examples",),
    doi="10.1234/right",
)
BIB = """% Müller's file
@Article{a,
\tAuthor = "Ada Müller",
\tTitle  = {Tidal Pruning}, % keep
\tdoi    = {10.1234/wrong},
\tJournal = {J. Ex.},
\tYear   = 2019
}
"""
RIS = "TY  - JOUR\nAU  - Müller, Ada\nTI  - Tidal Pruning\nJO  - J. Ex.\nPY  - 2019\nDO  - 10.1234/wrong\nER  - \n"
ITEM = {"id": "a", "title": "Tidal Pruning", "author": [{"family": "Müller"}], "container-title": "J. Ex."}
CSL = json.dumps([ITEM | {"issued": {"date-parts": [[2019]]}, "DOI": "10.1234/wrong"}], indent=2, ensure_ascii=False)
FILES = {"refs.bib": BIB, "refs.ris": RIS, "refs.json": CSL}


def finding(*differing, record=RECORD, agreeing=("title", "authors", "doi"), **more):
    def compared(names):
        return tuple(Comparison(name, "", "", record.source) for name in names)

    agreed = compared(name for name in agreeing if name not in differing)
    return Finding(Verdict.MISMATCH, "", fields=compared(differing), agreed=agreed, record=record, **more)


def fixed(name, data, found, **options):
    """The file after its last entry is corrected."""
    handed_in = submission({name: data})
    reference = read_submission(handed_in).references[-1]
    return fixed_files(handed_in, [(reference, found)], **options).get(name, handed_in.files[name])


@pytest.mark.parametrize("line_end", ["\n", "\r\n", "\r"])
@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252", "gbk"])
@pytest.mark.parametrize("name", ["refs.bib", "refs.ris"])
def test_encoding_line_ends_and_layout_stay(name, encoding, line_end):
    remark = "% 本文研究了稀疏解码器的剪枝方法，并在三个数据集上进行了实验。\n" * 5 if encoding == "gbk" else ""
    text = (FILES[name] + remark).replace("\n", line_end)
    assert fixed(name, text.encode(encoding), finding("year")) == text.replace("2019", "2021").encode(encoding)


@pytest.mark.parametrize("name", FILES)
@pytest.mark.parametrize(
    ("field", "value"),
    [("year", 2021), ("venue", RECORD.venue), ("doi", RECORD.doi), ("title", "Lunar Pruning")],
)
def test_each_field_is_corrected_alone(name, field, value):
    record = replace(RECORD, title=value) if field == "title" else RECORD
    after = fixed(name, FILES[name], finding(field, record=record))
    assert read({name: after}).references == (replace(read({name: FILES[name]}).references[0], **{field: value}),)


@pytest.mark.parametrize("name", FILES)
def test_a_missing_author_is_added_and_the_others_keep_their_spelling(name):
    before = read({name: FILES[name]}).references[0]
    after = read({name: fixed(name, FILES[name], finding("authors"))}).references[0]
    assert after == replace(before, authors=(*before.authors, "Li, Bo"))


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("refs.bib", "@article{a, title={T}, volume={9}, pages={90--99}}"),
        ("refs.ris", "TY  - JOUR\nTI  - T\nVL  - 9\nSP  - 90\nEP  - 99\nER  - \n"),
        ("refs.json", '[{"id": "a", "title": "T", "volume": "9", "page": "90-99"}]'),
    ],
)
def test_the_volume_and_the_pages_are_corrected_together(name, text):
    record = replace(RECORD, volume="4", pages="40-44")
    assert fixed(name, text, finding("volume", "pages", record=record)).decode() == text.replace("9", "4")
    assert fixed(name, text, finding("pages", record=record)).decode() == text


def test_an_identifier_that_was_never_issued_is_removed():
    after = fixed("refs.bib", BIB, finding("doi", record=replace(RECORD, doi="")))
    assert after.decode() == BIB.replace("doi    = {10.1234/wrong},", "")


def test_the_kind_of_entry_goes_with_its_new_venue():
    preprint = replace(RECORD, kind="preprint", arxiv="2101.00001")
    after = fixed("refs.bib", "@InProceedings{a, title={T}, booktitle={ICML}}", finding("venue", record=preprint))
    assert after == b"@article{a, title={T}, journal={arXiv preprint arXiv:2101.00001}}"


def test_an_inherited_value_is_corrected_in_the_child_and_a_repeated_key_in_its_own_entry():
    parent = "@book{p, title={P}, year=2019}\n"
    assert fixed("refs.bib", parent + "@inbook{a, crossref={p}}", finding("year")).decode() == (
        parent + "@inbook{a, crossref={p}, year = {2021}}"
    )
    assert fixed("refs.bib", parent * 2, finding("year")).decode() == parent + parent.replace("2019", "2021")


@pytest.mark.parametrize(
    "found", [finding("title", agreeing=["authors"]), finding("title", "authors", different_work=True)]
)
def test_the_cited_work_changes_only_when_asked(found):
    found = replace(found, record=replace(RECORD, title="Another Work"))
    assert fixed("refs.bib", BIB, found) == BIB.encode()
    assert b"{Another Work}" in fixed("refs.bib", BIB, found, change_work=True)


@pytest.mark.parametrize(
    "found",
    [
        Finding(Verdict.NOT_FOUND, ""),
        replace(finding("year"), verdict=Verdict.INCONCLUSIVE),
        finding("year", record=replace(RECORD, source="openalex")),
    ],
)
def test_nothing_is_written_without_a_trusted_record(found):
    assert fixed("refs.bib", BIB, found, change_work=True) == BIB.encode()


@given(st.lists(st.sampled_from([*"{}%&#_^~\\@,=ü ", "BERT", "a", "\\input{x}", "\n@misc{x,"]), max_size=12))
def test_a_records_title_stays_text_in_bibtex(pieces):
    title = " ".join(f"On {''.join(pieces)} it".split())
    record = replace(RECORD, source="dblp", title=title)
    reading = read({"refs.bib": fixed("refs.bib", BIB, finding("title", record=record))})
    expected = RECORD.title if is_damaged(title) else title
    assert ([reference.title for reference in reading.references], reading.problems) == ([expected], ())
