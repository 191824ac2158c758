"""Checking a manuscript or a bibliography."""

import binascii
from base64 import b64decode
from collections import Counter
from typing import Self

from pydantic import Field, model_validator

from ledger.manuscripts.parts import ParsedManuscript, Submission
from ledger.manuscripts.reading import read_submission
from ledger.services.events import locked
from ledger.services.gate_state import passing_state
from ledger.services.manuscripts import manuscript_record
from registry.operations.base import Call, Input, Output, operation
from registry.operations.gates import GateResult
from registry.operations.references import ReferenceRow
from registry.reports.text import check_blocks, within_budget
from registry_common.errors import Refusal
from retrieval.findings import Finding, Verdict
from retrieval.models import Dump
from retrieval.records import Problem
from retrieval.verify import verify


class FileInput(Input):
    path: str = Field(min_length=1, max_length=1000, description="Relative to the manuscript's folder.")
    text: str | None = Field(None, description="Its content, if that is text.")
    base64: str | None = Field(None, description="Or its bytes.")

    @model_validator(mode="after")
    def _has_one_content(self) -> Self:
        if (self.text is None) == (self.base64 is None):
            raise ValueError("give either text or base64")
        return self

    def content(self) -> bytes:
        try:
            return self.text.encode() if self.text is not None else b64decode(self.base64 or "", validate=True)
        except (binascii.Error, ValueError):
            raise Refusal("invalid_arguments", f"The content of {self.path} is not base64.") from None


class ManuscriptInput(Input):
    path: str = Field(
        "", description="A file, folder or zip on your own machine. The command and the DSH bundle turn it into files."
    )
    files: list[FileInput] = Field([], max_length=5000, description="The manuscript's files, or one zip of them.")
    main: str = Field("", max_length=1000, description="The main file, where more than one could be.")
    name: str = Field("", max_length=255, description="The manuscript's name in the project; by default its main file.")
    record: bool = Field(True, description="Store it as the manuscript's latest version, for gate_check to judge.")
    gate: bool = Field(False, description="Also say what the gate would find. That result is not stored.")
    offline: bool = Field(False, description="Ask no source: use only the cache and the local index.")

    def submission(self) -> Submission:
        if not self.files:
            raise Refusal(
                "files_required",
                "The server never reads a path on your machine.",
                "Send `files`, or run `research-registry gate PATH` where the manuscript is.",
            )
        files = {file.path: file.content() for file in self.files}
        if len(files) < len(self.files):
            raise Refusal("invalid_arguments", "Two of the files have the same path.")
        return Submission(files, self.main)


class ManuscriptResult(Output):
    references: list[ReferenceRow]
    problems: list[Problem]
    counts: dict[str, int]
    index: list[str] = Field(description="The dumps in the local index, each with its date.")
    main: str
    manuscript: str
    version: int | None = Field(description="Its number, if it was stored.")
    gate: GateResult | None = None

    def as_text(self) -> str:
        blocks = check_blocks(self.model_dump(mode="json"))
        stored = f" Stored as version {self.version} of {self.manuscript}." if self.version else ""
        text = within_budget([blocks[-1] + stored, *blocks[:-1]], "Mend these, and check again.")
        return f"{text}\n{self.gate.as_text()}" if self.gate else text


def read_and_verify(call: Call, args: ManuscriptInput) -> tuple[ParsedManuscript, list[Finding]]:
    submission = args.submission()
    if not args.offline:
        call.actor.require_network()
    call.progress(0, 0, "reading")
    reading = read_submission(submission)
    for_ledger = args.record or args.gate
    return reading, verify(reading.references, offline=args.offline, for_ledger=for_ledger, progress=call.progress)


@operation(ask=read_and_verify, writes=True)
def manuscript_check(
    call: Call, args: ManuscriptInput, read: tuple[ParsedManuscript, list[Finding]]
) -> ManuscriptResult:
    """Read a manuscript or a bibliography (LaTeX, Markdown, Typst, Word, BibTeX, RIS, CSL-JSON, a pasted list or a
    PDF) and verify every reference that it cites. Call it again after each edit, before gate_check.
    """
    reading, findings = read
    name = args.name or reading.main[-255:]
    version = manuscript_record(call.actor, name, reading, findings) if args.record else None
    gate = None
    if args.gate:
        with locked(call.project):
            gate = GateResult.unrecorded(call, name, passing_state(call.project, name, reading, findings))
    counts = Counter(finding.verdict for finding in findings)
    return ManuscriptResult(
        references=[ReferenceRow.of(*pair) for pair in zip(reading.references, findings, strict=True)],
        problems=list(reading.problems),
        counts={verdict: counts[verdict] for verdict in Verdict},
        index=list(map(str, Dump.in_use())),
        main=reading.main,
        manuscript=name,
        version=version.number if version else None,
        gate=gate,
    )
