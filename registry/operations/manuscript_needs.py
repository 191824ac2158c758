"""Telling a client that has none of our readers which of a folder's files to hand in."""

from dataclasses import asdict

from pydantic import Field

from ledger.manuscripts.needs import DistantFolder, Needs, needs
from registry.operations.base import Call, Input, Output, operation
from registry.operations.inputs import FileInput


class NeedsInput(Input):
    main: str = Field("", max_length=1000)
    listing: list[str] = Field([], max_length=50_000, description="The folder's files that a reader might take.")
    files: list[FileInput] = Field([], max_length=5000, description="Those wanted so far.")
    absent: list[str] = Field([], max_length=50_000, description="Those wanted so far that do not exist.")


class Needed(Output):
    wanted: list[str] = Field(description="Send these too, or name them as absent, and ask again.")
    used: list[str] = Field(description="Once none is wanted: the files to give to manuscript_check.")
    main: str


def read_so_far(call: Call, args: NeedsInput) -> Needs:
    sent = {file.path: file.content() for file in args.files}
    return needs(DistantFolder(sent, args.listing, args.absent), args.main)


@operation(ask=read_so_far, listed=False)
def manuscript_needs(call: Call, args: NeedsInput, found: Needs) -> Needed:
    """Which files of a folder its manuscript reads, so that a client sends no others."""
    return Needed(**asdict(found))
