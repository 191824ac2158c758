import base64
import json
from xml.sax.saxutils import escape, quoteattr

import pytest

from registry_common.errors import Refusal
from tests.fixtures.reading import keys, problems, read, sentences, zipped
from tests.fixtures.styles import STYLES, TITLE

NAMESPACE = 'xmlns:w="http://schemas.openxmlformats.org/wordprocessingml/2006/main"'
ITEM = {"type": "book", "title": TITLE, "author": [{"family": "Example"}], "issued": {"date-parts": [[2021]]}}
CITATION = json.dumps({"citationItems": [{"itemData": ITEM}]})
ENDNOTE = (
    f"<EndNote><Cite><record><titles><title><style>{TITLE}</style></title></titles><dates><year>2021</year></dates>"
    "<contributors><authors><author>Example, A.</author></authors></contributors></record></Cite></EndNote>"
)


def run(text, properties=""):
    return f"<w:r><w:rPr>{properties}</w:rPr><w:t>{escape(text)}</w:t></w:r>"


def paragraph(*content, properties=""):
    return f"<w:p><w:pPr>{properties}</w:pPr>{''.join(content)}</w:p>"


def field(instruction, shown="", data="", inner=""):
    """Word cuts a long instruction into runs."""
    pieces = (instruction[at : at + 50] for at in range(0, len(instruction), 50))
    return (
        f'<w:r><w:fldChar w:fldCharType="begin"><w:fldData>{data}</w:fldData></w:fldChar></w:r>'
        + "".join(f"<w:r><w:instrText>{escape(piece)}</w:instrText></w:r>" for piece in pieces)
        + f'{inner}<w:r><w:fldChar w:fldCharType="separate"/></w:r>{run(shown)}'
        + '<w:r><w:fldChar w:fldCharType="end"/></w:r>'
    )


def encoded(text):
    return base64.b64encode(text.encode()).decode()


def word(*paragraphs, others=(), **parts):
    files = {"word/document.xml": f"<w:document {NAMESPACE}><w:body>{''.join(paragraphs)}</w:body></w:document>"}
    files |= {f"word/{name}.xml": f"<w:{name} {NAMESPACE}>{xml}</w:{name}>" for name, xml in parts.items()}
    return read({"paper.docx": zipped(files | dict(others))})


ZOTERO = field(f" ADDIN ZOTERO_ITEM CSL_CITATION {CITATION}", "(Example, 2021)")
FIELDS = {
    "Zotero": ZOTERO,
    "Mendeley Desktop": field(f"ADDIN CSL_CITATION {CITATION}", "[1]"),
    "Mendeley Cite": f'<w:sdt><w:sdtPr><w:tag w:val="MENDELEY_CITATION_v3_{encoded(CITATION)}"/></w:sdtPr>'
    f"<w:sdtContent>{run('[1]')}</w:sdtContent></w:sdt>",
    "EndNote": field(f" ADDIN EN.CITE {ENDNOTE}", "[1]"),
    "EndNote, long": field(" ADDIN EN.CITE ", "[1]", inner=field(" ADDIN EN.CITE.DATA ", data=encoded(ENDNOTE))),
}


@pytest.mark.parametrize("manager", FIELDS)
def test_a_field_gives_its_work_once_and_ties_it_to_each_sentence(manager):
    cited = FIELDS[manager]
    reading = word(paragraph(run("Intro")), paragraph(run("It works "), cited, run(". Twice "), cited, run(".")))
    assert [(found.key, found.title, found.line) for found in reading.references] == [("example2021", TITLE, 2)]
    assert sentences(reading)[1:] == [("It works.", "example2021"), ("Twice.", "example2021")]


def test_a_deleted_citation_does_not_count_and_one_in_a_footnote_does():
    deleted = f"<w:del>{ZOTERO.replace('2021', '1999')}</w:del>"
    body = paragraph(run("It works."), deleted, '<w:r><w:footnoteReference w:id="2"/></w:r>')
    reading = word(body, footnotes=f'<w:footnote w:id="2">{paragraph(ZOTERO)}</w:footnote>')
    assert (keys(reading), sentences(reading)) == ("example2021", [("It works.", "example2021")])


def test_a_field_with_no_record_is_reported():
    reading = word(paragraph(ZOTERO), paragraph(field(" ADDIN ZOTERO_ITEM CSL_CITATION {}", "[2]")))
    assert problems(reading) == [("unresolved_citation", "paper.docx", 2)]


def test_a_typed_list_that_word_numbers_is_tied_to_raised_citations():
    raised = run("2", '<w:vertAlign w:val="superscript"/>')
    numbered = '<w:numPr><w:numId w:val="3"/></w:numPr>'
    listed = [paragraph(run(STYLES[style]), properties=numbered) for style in ("Nature", "Vancouver")]
    reading = word(paragraph(run("It works."), raised), paragraph(run("References")), *listed)
    assert (keys(reading), sentences(reading)) == ("12", [("It works.", "2")])


@pytest.mark.parametrize(
    "data",
    [b"not a zip", zipped({"other": ""}), zipped({"word/document.xml": '<!DOCTYPE a [<!ENTITY b "c">]><a>&b;</a>'})],
    ids=["no zip", "no document", "entities"],
)
def test_what_is_no_word_document_is_refused_by_name(data):
    with pytest.raises(Refusal, match=r"paper\.docx"):
        read({"paper.docx": data})


STORED = f"ZOTERO_ITEM CSL_CITATION {escape(CITATION)}"
SOURCE = (
    f"<Sources><Source><Tag>Exa21</Tag><Title>{TITLE}</Title><Year>2021</Year><Author><Author><NameList><Person>"
    "<Last>Example</Last></Person></NameList></Author></Author></Source></Sources>"
)
MENDELEY = quoteattr(json.dumps([json.loads(CITATION) | {"citationID": "MENDELEY_CITATION_1"}]))


@pytest.mark.parametrize(
    ("cited", "others"),
    [
        (
            f'<w:bookmarkStart w:id="0" w:name="ZOTERO_BREF_x"/>{run("(Example)")}<w:bookmarkEnd w:id="0"/>',
            {
                "docProps/custom.xml": f'<p><property name="ZOTERO_BREF_x_2">{STORED[40:]}</property>'
                f'<property name="ZOTERO_BREF_x_1">{STORED[:40]}</property></p>'
            },
        ),
        (
            f'<w:sdt><w:sdtPr><w:tag w:val="MENDELEY_CITATION_1"/></w:sdtPr>{run("[1]")}</w:sdt>',
            {"word/webextensions/webextension1.xml": f'<p><property name="MENDELEY_CITATIONS" value={MENDELEY}/></p>'},
        ),
        (field(r" CITATION Exa21 \l 1033 ", "[1]"), {"customXml/item1.xml": SOURCE}),
    ],
    ids=["Zotero's bookmarks", "Mendeley Cite's settings", "Word's own sources"],
)
def test_records_that_are_kept_outside_the_field_are_found(cited, others):
    reading = word(paragraph(run("It works "), cited, run(".")), others=others)
    assert (sentences(reading), problems(reading)) == ([("It works.", "example2021")], [])


@pytest.mark.parametrize(
    ("instruction", "code"),
    [(" ADDIN ZOTERO_TEMP ", "unresolved_citation"), (" ADDIN RW.CITE{{1}}", "possible_citation")],
)
def test_a_field_whose_work_cannot_be_known_is_never_passed_over(instruction, code):
    assert problems(word(paragraph(ZOTERO), paragraph(field(instruction, "[2]")))) == [(code, "paper.docx", 2)]


def cell(text, properties="", style=""):
    return f"<w:tc><w:tcPr>{properties}</w:tcPr>{paragraph(run(text, style))}</w:tc>"


def table(*rows):
    return "<w:tbl>" + "".join(f"<w:tr>{''.join(row)}</w:tr>" for row in rows) + "</w:tbl>"


def test_a_list_in_a_table_and_references_in_endnotes_are_entries():
    listed = table([cell("[1]"), cell(STYLES["Nature"])])
    reading = word(paragraph(run("It works [1].")), paragraph(run("References")), listed)
    assert (sentences(reading), reading.tables) == ([("It works.", "1")], ())
    body = paragraph(run("It works."), '<w:r><w:endnoteReference w:id="1"/></w:r>')
    reading = word(body, endnotes=f'<w:endnote w:id="1">{paragraph(run(STYLES["Vancouver"]))}</w:endnote>')
    assert sentences(reading) == [("It works.", "example2021")]
