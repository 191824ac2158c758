"""How a manuscript, its results and its cited works' PDFs are handed to an operation."""

import binascii
import re
from base64 import b64decode
from collections import ChainMap
from collections.abc import Mapping, Sequence
from typing import Self

from pydantic import Field, field_validator, model_validator
from pydantic.json_schema import SkipJsonSchema

from ledger.manuscripts.archives import Archive
from ledger.manuscripts.parts import Submission
from ledger.numbers.findings import Tracing
from registry.operations.base import Input
from registry_common.errors import Refusal
from registry_common.messages import message as _
from retrieval.formats.bibliography import suffix_of

MOST_FILES = 5000
SHA256 = re.compile("[0-9a-f]{64}")
ON_YOUR_MACHINE = "on your own machine. The command and the DSH bundle turn"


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


class ManuscriptFiles(Input):
    path: str = Field("", description=f"A file, folder or zip {ON_YOUR_MACHINE} it into files.")
    files: list[FileInput] = Field([], max_length=MOST_FILES, description="The manuscript's files, or one zip of them.")
    main: str = Field("", max_length=1000, description="The main file, where more than one could be.")
    results: list[str] = Field([], description=f"Result files or folders {ON_YOUR_MACHINE} them into result_files.")
    result_files: list[FileInput] = Field([], max_length=MOST_FILES, description="Results, or zips of them.")
    library: list[str] = Field([], description=f"PDFs or their folders {ON_YOUR_MACHINE} them into library_files.")
    library_files: list[FileInput] = Field([], max_length=MOST_FILES, description="Cited works' PDFs, or zips of them.")
    offline: bool = Field(False, description="Ask no source: use only the cache and the local index.")
    # The command traces numbers where the results lie, and sends only what matched.
    tracing: SkipJsonSchema[Tracing | None] = None

    @field_validator("tracing")
    @classmethod
    def _rests_on_files(cls, tracing: Tracing | None) -> Tracing | None:
        """It is stored and exported as it is sent, so it must not pass for the registry's own tracing of a run."""
        if tracing is None:
            return None
        for trace in tracing.traces:
            if {evidence.origin for evidence in trace.evidence} != {"imported"}:
                raise ValueError("each trace needs evidence, and all of it from result files")
        if not all(SHA256.fullmatch(digest) for digest in tracing.used.values()):
            raise ValueError("each file that was used needs its SHA-256")
        return tracing

    def submission(self) -> Submission:
        if not self.files or self.results or self.library:
            raise Refusal(
                "files_required",
                "The server never reads a path on your machine.",
                "Send the files' content, or run `research-registry audit PATH` or `gate PATH` where they are.",
            )
        return Submission(_contents(self.files), self.main)

    def uploaded_results(self) -> Mapping[str, bytes]:
        """Results may also come among the manuscript's own files, as in a zip of its repository."""
        return _with_zips_opened([self.result_files, self.files])

    def library_pdfs(self) -> Mapping[str, bytes]:
        return _with_zips_opened([self.library_files])


def _contents(files: Sequence[FileInput]) -> dict[str, bytes]:
    contents = {file.path: file.content() for file in files}
    if len(contents) < len(files):
        raise Refusal("invalid_arguments", _("Two of the files have the same path."))
    return contents


def _with_zips_opened(uploads: Sequence[Sequence[FileInput]]) -> Mapping[str, bytes]:
    """A zip's member is unpacked only when it is read."""
    loose: dict[str, bytes] = {}
    archives: list[Archive] = []
    for upload in uploads:
        for path, content in _contents(upload).items():
            if suffix_of(path) == ".zip":
                archives.append(Archive(path, content))
            else:
                loose.setdefault(path, content)
    return ChainMap(loose, *archives)  # type: ignore[arg-type]  # it is only read
