"""The evidence folder, for a client to write."""

from ledger.services.exports import evidence_files
from registry.operations.base import Call, Input, Output, operation


class Evidence(Output):
    files: dict[str, str]

    def as_text(self) -> str:
        return f"The evidence folder has {len(self.files)} files."


@operation(listed=False)
def evidence_export(call: Call, args: Input) -> Evidence:
    """Every file of the project's evidence folder, by its relative path. No PDF is among them."""
    return Evidence(files=evidence_files(call.project))
