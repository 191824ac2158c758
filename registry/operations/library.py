"""Taking in many PDFs at once."""

from pydantic import Field

from ledger.services.library import MatchedLibrary, library_keep, library_match
from ledger.services.manuscript_names import manuscript_named
from registry.operations.base import Call, Input, Output, operation
from registry.operations.documents import DocumentRow
from registry.operations.inputs import MOST_FILES, FileInput, ManuscriptFiles
from registry_common.errors import Missing, Refusal
from registry_common.messages import message as _


class LibraryInput(Input):
    manuscript: str = Field("", description="Its name. By default, the one that was last handed in.")
    files: list[FileInput] = Field(min_length=1, max_length=MOST_FILES, description="PDFs, or zips of them.")


class MatchedPdf(DocumentRow):
    name: str
    key: str


class LibraryResult(Output):
    matched: list[MatchedPdf]
    unmatched: dict[str, str] = Field(description="Why each of the other files was passed over.")


def match_pdfs(call: Call, args: LibraryInput) -> MatchedLibrary:
    manuscript = manuscript_named(call.project, args.manuscript)
    if manuscript is None or manuscript.latest is None:
        raise Missing("no_manuscript", _("Upload a manuscript first, so that the PDFs can be matched to its entries."))
    cited = list(manuscript.latest.citations.order_by("pk"))
    references, findings = [entry.reference for entry in cited], [entry.finding for entry in cited]
    pdfs = ManuscriptFiles.model_validate({"library_files": args.files}).library_pdfs()
    library = library_match(references, findings, pdfs, call.progress)
    if not library.matches and not library.unmatched:
        raise Refusal("not_a_pdf", _("There is no PDF among these files."))
    return library


@operation(ask=match_pdfs, writes=True, listed=False)
def library_add(call: Call, args: LibraryInput, library: MatchedLibrary) -> LibraryResult:
    """Match each PDF to an entry of a manuscript by its identifier, title and authors, and pin it to that work."""
    kept = library_keep(call.actor, library.matches)
    matched = [MatchedPdf.of(document, name=match.name, key=match.reference.key) for match, document in kept]
    incomplete = {match.name for match in library.matches} - {row.name for row in matched}
    why = _("Its entry lacks a title, authors or a year.")
    return LibraryResult(matched=matched, unmatched=library.unmatched | dict.fromkeys(sorted(incomplete), why))
