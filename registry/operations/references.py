"""Verifying one reference."""

from dataclasses import fields, replace
from typing import Annotated, Self

from pydantic import Field, model_validator

from registry.operations.base import Call, Input, Output, operation
from registry.reports.text import reference_lines
from registry_common.errors import Refusal
from registry_common.messages import message as _
from retrieval.findings import Comparison, Finding, Severity, Verdict
from retrieval.matching.identifiers import identify
from retrieval.records import Notice, Record, Reference
from retrieval.verify import verify

SHORTENED = ("others", "et al", "et al.")


class ReferenceInput(Input):
    identifier: str = Field(
        "", max_length=500, description="A DOI, an arXiv id, a link to either, PMID:n, a PMCID or ISBN:n."
    )
    title: str = Field("", max_length=2000)
    authors: list[Annotated[str, Field(max_length=500)]] = Field(
        [], max_length=5000, description='In order, one name each. End with "others" if the list is shortened.'
    )
    year: int | None = Field(None, ge=1, le=9999)
    venue: str = Field("", max_length=1000, description="The journal or the conference.")

    @model_validator(mode="before")
    @classmethod
    def _authors_as_in_bibtex(cls, given: object) -> object:
        if isinstance(given, dict) and isinstance(given.get("authors"), str):
            return given | {"authors": given["authors"].replace(";", " and ").split(" and ")}
        return given

    @model_validator(mode="after")
    def _names_a_work(self) -> Self:
        if not (self.identifier.strip() or self.title.strip()):
            raise ValueError("give an identifier, a title, or both")
        return self

    def reference(self) -> Reference:
        ids = identify(self.identifier) if self.identifier.strip() else {}
        if self.identifier.strip() and not ids:
            message = _("“{text}” is not an identifier that can be checked.", text=self.identifier)
            raise Refusal(
                "invalid_identifier",
                message,
                _("Give a DOI, an arXiv id, PMID:n, a PMCID or ISBN:n, or only the title."),
            )
        names = [name.strip() for name in self.authors if name.strip()]
        authors = tuple(name for name in names if name.lower() not in SHORTENED)
        stated = Reference(
            kind="article" if self.venue else "",
            title=self.title.strip(),
            authors=authors,
            et_al=len(authors) < len(names),
            year=self.year,
            venue=self.venue.strip(),
        )
        return replace(stated, **ids)  # type: ignore[arg-type]


class ReferenceRow(Output):
    key: str
    verdict: Verdict
    severity: Severity | None
    reason: str
    message: str
    remedy: str
    fields: list[Comparison]
    agreed: list[Comparison]
    notices: list[Notice]
    file: str
    line: int | None
    unasked: list[str]
    searched: list[str]
    different_work: bool
    retracted_by: list[str]
    cited: Reference
    record: Record | None

    @classmethod
    def of(cls, reference: Reference, finding: Finding) -> Self:
        found = {field.name: getattr(finding, field.name) for field in fields(finding)}
        found["record"] = finding.record and replace(finding.record, abstract="")
        found["severity"] = finding.severity
        return cls(key=reference.key, file=reference.file, line=reference.line, cited=reference, **found)

    def as_text(self) -> str:
        return "\n".join(reference_lines(self.model_dump(mode="json")))


def ask_sources(call: Call, args: ReferenceInput) -> Finding:
    reference = args.reference()
    call.actor.require_network()
    return verify([reference], progress=call.progress)[0]


@operation(ask=ask_sources)
def ref_verify(call: Call, args: ReferenceInput, finding: Finding) -> ReferenceRow:
    """Check one reference against the scholarly sources. The verdict is VERIFIED, MISMATCH (with the fields that
    differ), NOT_FOUND, or INCONCLUSIVE when it could not be settled. Retractions come as notices. Nothing is stored.
    """
    return ReferenceRow.of(args.reference(), finding)
