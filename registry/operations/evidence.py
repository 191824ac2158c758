"""The evidence folder, for a client to write."""

from pydantic import Field

from ledger.evidence.updating import Step, steps_for
from ledger.services.exports import evidence_files
from registry.operations.base import Call, Input, Output, operation
from registry.reports.evidence import render_evidence


class ExportInput(Input):
    with_reviews: bool = Field(False, description="Add the reviewers' comments and the letter, which are confidential.")
    earlier_passport: str | None = Field(None, description="The text of the passport.json that the folder has now.")


class Evidence(Output):
    files: dict[str, str]
    steps: list[Step] = Field(description="How to bring the folder up to date without losing anybody's work.")

    def as_text(self) -> str:
        return f"The evidence folder has {len(self.files)} files."


@operation(listed=False)
def evidence_export(call: Call, args: ExportInput) -> Evidence:
    """Every file of the project's evidence folder, by its relative path. No PDF is among them."""
    files = evidence_files(call.project, render_evidence, with_reviews=args.with_reviews)
    return Evidence(files=files, steps=steps_for(files, args.earlier_passport))
