"""Checking a manuscript or a bibliography, and renaming or archiving one."""

from collections.abc import Sequence
from dataclasses import dataclass

from pydantic import Field

from ledger.manuscripts.parts import ParsedManuscript
from ledger.services import manuscript_names
from ledger.services.gate_runs import Examination, examination_keep, examine_upload
from ledger.services.manuscript_names import manuscript_required, name_for
from ledger.services.manuscripts import manuscript_record
from registry.operations.base import Call, Input, Output, operation
from registry.operations.checks import CheckedReferences, read_and_verify_references, read_upload
from registry.operations.gates import GateResult, materials_of, unrecorded_result
from registry.operations.inputs import ManuscriptFiles
from registry.reports.text import check_blocks, within_budget
from retrieval.findings import Finding
from retrieval.verify import verify


class ManuscriptInput(ManuscriptFiles):
    name: str = Field("", max_length=255, description="Its name in the project; by default it is known by its content.")
    record: bool = Field(True, description="Store it as the manuscript's latest version, for gate_check to judge.")
    gate: bool = Field(False, description="Also say what the gate would find. That result is not stored.")


class ManuscriptResult(CheckedReferences):
    manuscript: str
    version: int | None = Field(description="Its number, if it was stored.")
    gate: GateResult | None = None

    def as_text(self) -> str:
        blocks = check_blocks(self.model_dump(mode="json"))
        stored = f" Stored as version {self.version} of {self.manuscript}." if self.version else ""
        text = within_budget([blocks[-1] + stored, *blocks[:-1]], "Mend these, and check again.")
        return f"{text}\n{self.gate.as_text()}" if self.gate else text


@dataclass(frozen=True)
class CheckedUpload:
    upload: ParsedManuscript
    name: str
    findings: Sequence[Finding]
    examined: Examination | None = None


def read_and_verify(call: Call, args: ManuscriptInput) -> CheckedUpload:
    if not (args.record or args.gate):
        upload, findings = read_and_verify_references(call, args)
        return CheckedUpload(upload, args.name or upload.main, findings)
    upload = read_upload(call, args, with_text=True)
    name = args.name or name_for(call.project, upload, may_guess=not args.record)
    # Results and PDFs are used now, since a later gate_check may come without them.
    if args.gate or args.result_files or args.library_files or (args.tracing and args.tracing.files_read):
        examined = examine_upload(call.project, upload, name, materials_of(call, args), call.progress)
        return CheckedUpload(upload, name, examined.findings, examined)
    findings = verify(upload.references, offline=args.offline, for_ledger=True, progress=call.progress)
    return CheckedUpload(upload, name, findings)


@operation(ask=read_and_verify, writes=True)
def manuscript_check(call: Call, args: ManuscriptInput, checked: CheckedUpload) -> ManuscriptResult:
    """Read a manuscript or a bibliography (LaTeX, Markdown, Typst, Word, BibTeX, RIS, CSL-JSON, a pasted list or a
    PDF), verify every reference that it cites, and store it, so that claims can cover its sentences.
    """
    upload, findings, examined = checked.upload, checked.findings, checked.examined
    version = None
    if args.record and examined:
        version = examination_keep(call.actor, examined)
    elif args.record:
        version = manuscript_record(call.actor, checked.name, upload, findings)
    return ManuscriptResult.of(
        upload,
        findings,
        manuscript=checked.name,
        version=version.number if version else None,
        gate=unrecorded_result(call, examined) if args.gate and examined else None,
    )


class RenameInput(Input):
    manuscript: str
    name: str = Field("", max_length=255)


class ArchiveInput(Input):
    manuscript: str
    archived: bool = True


class ManuscriptRow(Output):
    manuscript: str
    archived: bool


@operation(writes=True, listed=False)
def manuscript_rename(call: Call, args: RenameInput) -> ManuscriptRow:
    """Give a manuscript another name. Its versions, claims and gates stay with it."""
    manuscript = manuscript_required(call.project, args.manuscript)
    manuscript_names.manuscript_rename(call.actor, manuscript, args.name)
    return ManuscriptRow(manuscript=manuscript.name, archived=manuscript.archived)


@operation(writes=True, listed=False)
def manuscript_archive(call: Call, args: ArchiveInput) -> ManuscriptRow:
    """Put a manuscript away, or bring it back."""
    manuscript = manuscript_required(call.project, args.manuscript)
    manuscript_names.manuscript_archive(call.actor, manuscript, args.archived)
    return ManuscriptRow(manuscript=manuscript.name, archived=manuscript.archived)
