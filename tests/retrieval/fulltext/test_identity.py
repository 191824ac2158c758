import pytest

from retrieval.formats.attachments import attached_pdfs
from retrieval.formats.pdf import PdfText
from retrieval.fulltext.identity import Likeness, likeness
from retrieval.records import Record

SHORT = Record("crossref", "Deep learning", authors=("Example, Ada", "Li, Bo", "Test, Cy"), doi="10.1234/deep")
LONG = Record("crossref", "Tidal Pruning of Very Sparse Decoders", authors=SHORT.authors, doi="10.1234/tidal")
BYLINE = "Ada Example¹, Bo Li² & Cy Test"


@pytest.mark.parametrize(
    ("work", "page", "expected"),
    [
        (SHORT, f"Deep learning\n\n{BYLINE}", Likeness.SAME),
        (SHORT, f"REVIEW doi:10.1234/deep\n\nDEEP\nLEARNING\n\n{BYLINE}", Likeness.SAME_WITH_IDENTIFIER),
        (SHORT, "Deep learning\n\nDee Other and Eve Lister", Likeness.TITLE_ONLY),
        (SHORT, f"Deep learning for cats\n\n{BYLINE}", Likeness.NONE),
        (SHORT, f"Deep learning\nfor cats\n\n{BYLINE}", Likeness.NONE),
        (SHORT, f"Cats\n\n{BYLINE}\n\nDeep learning has changed much (10.1234/deep).", Likeness.NONE),
        (LONG, f"Research article: {LONG.title}\n{BYLINE}", Likeness.SAME),
        (LONG, f"Correction: {LONG.title}\n{BYLINE}\ndoi:10.1234/tidal.c1", Likeness.NONE),
        (LONG, f"Comment on “{LONG.title}”\nDee Other", Likeness.TITLE_ONLY),
    ],
)
def test_a_pdf_is_a_work_by_its_title_its_authors_and_its_identifier(work, page, expected):
    assert likeness(PdfText(["A library's cover sheet.", page], []), [work]) == expected


@pytest.mark.parametrize(
    ("export", "paths"),
    [
        (
            r"@a{k, file = {Full Text:files/12/A - 2020.pdf:application/pdf;Snapshot:files/13/a.html:text/html}}",
            ["files/12/A - 2020.pdf"],
        ),
        (r"@a{k, file = {PDF:C\:\\Users\\ada\\a.pdf:application/pdf}}", [r"C:\Users\ada\a.pdf"]),
        ("@a{k,\n  file = {/home/ada/a.pdf;/home/ada/b.PDF},\n}", ["/home/ada/a.pdf", "/home/ada/b.PDF"]),
        (r"@a{k, file = {:papers/a\;b.pdf:PDF;:https\://example.org/a.pdf:PDF}}", ["papers/a;b.pdf"]),
        (r"@a{k, file = {:C$\backslash$:/Users/ada/a{\_}b.pdf:pdf}}", ["C:/Users/ada/a_b.pdf"]),
        (
            "TY  - JOUR\r\nL1  - file:///home/ada/a%20b.pdf\r\nL1  - files/3/c.pdf\r\nER  - ",
            ["/home/ada/a b.pdf", "files/3/c.pdf"],
        ),
    ],
)
def test_the_pdfs_that_an_export_names(export, paths):
    assert attached_pdfs(export)[0] == paths
