"""The slow half of fetching a paper's PDF by its identifier."""

from dataclasses import dataclass
from functools import partial

from ledger.models import Document, Project
from ledger.rules.works import records_of
from ledger.services.documents import document_bytes
from ledger.services.papers import paper_look_up
from ledger.services.references import Answer
from registry_common.errors import Conflict, Missing, Refusal
from registry_common.messages import message as _
from registry_common.progress import Progress, unwatched
from retrieval.formats.pdf import PdfText
from retrieval.fulltext.links import open_links
from retrieval.fulltext.pdfs import ExtractedText, open_pdf, text_of
from retrieval.fulltext.routes import OpenPdf, arxiv_pdf
from retrieval.matching.identifiers import identify, split_arxiv
from retrieval.matching.titles import same_title
from retrieval.records import Record, Reference
from retrieval.search.resolving import WORK_ID
from retrieval.search.sidebyside import watched
from retrieval.search.works import work_named
from retrieval.sources import arxiv


@dataclass(frozen=True, slots=True)
class FetchedPdf:
    record: Record
    reference: Reference
    answer: Answer
    pdf: OpenPdf
    extracted: ExtractedText


def pdf_download(project: Project, identifier: str, expected_title: str, progress: Progress = unwatched) -> FetchedPdf:
    if WORK_ID.fullmatch(identifier.strip()):
        cited = work_named(identifier).citation
        ids = {"arxiv": cited.arxiv, "doi": cited.doi}
    else:
        ids = identify(identifier)
    if ids.get("arxiv"):
        return _from_arxiv(project, ids["arxiv"], expected_title, progress)
    if ids.get("doi"):
        return _by_doi(ids["doi"], expected_title, progress)
    message = _("“{identifier}” is neither an arXiv id nor a DOI.", identifier=identifier)
    raise Refusal("invalid_identifier", message, _("Upload the paper's PDF instead."))


def _from_arxiv(project: Project, arxiv_id: str, expected_title: str, progress: Progress) -> FetchedPdf:
    """A version that the project holds is neither downloaded nor read again."""
    if not (record := arxiv.record_of(*split_arxiv(arxiv_id))):
        raise Missing("not_found", _("arXiv has no paper {id}.", id=arxiv_id), _("Check the id and its version."))
    _require_title(record, f"arXiv:{record.source_id}", expected_title)
    reference = Reference(arxiv=record.arxiv)
    answer = paper_look_up(reference, progress)
    if pinned := project.documents.filter(kind=Document.Kind.ARXIV, manifest__source_id=record.source_id).first():
        extracted = ExtractedText(pinned.sha256, PdfText(pinned.pages, pinned.labels))
        return FetchedPdf(record, reference, answer, arxiv_pdf(record, document_bytes(pinned)), extracted)
    progress(0, 2, "downloading the PDF")
    pdf = arxiv_pdf(record, arxiv.download_pdf(record))
    progress(1, 2, "reading its text")
    return FetchedPdf(record, reference, answer, pdf, text_of(pdf.data))


def _by_doi(doi: str, expected_title: str, progress: Progress) -> FetchedPdf:
    reference = Reference(doi=doi)
    answer = paper_look_up(reference, progress)
    versions = [*records_of(answer.finding), *filter(None, [answer.abstract])]
    if not versions:
        raise Missing("not_found", answer.finding.message, answer.finding.remedy)
    _require_title(versions[0], doi, expected_title)
    if found := watched(partial(open_pdf, versions), partial(progress, 0, 1, "downloading the PDF")):
        return FetchedPdf(versions[0], reference, answer, *found)
    links = " ".join(open_links([versions])[0])
    raise Missing(
        "no_open_text",
        _("Neither arXiv, PubMed Central nor the ACL Anthology has a PDF of {doi}.", doi=doi),
        _("Download it from {links} and upload it.", links=links) if links else _("Upload the paper's PDF instead."),
    )


def _require_title(record: Record, name: str, expected: str) -> None:
    if expected.strip() and not same_title(expected, record.title):
        message = _(
            "{id} is “{title}”, not “{expected}”. Nothing was fetched.", id=name, title=record.title, expected=expected
        )
        raise Conflict("title_mismatch", message, _("Check the identifier. Versions of a paper can differ in title."))
