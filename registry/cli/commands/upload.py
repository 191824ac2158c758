"""Pin a PDF of a paper that the project holds, so that claims can quote it."""

from argparse import ArgumentParser, Namespace
from base64 import b64encode
from pathlib import Path

from registry.cli.clients import connect
from registry.cli.console import Exit, say
from registry_common.errors import Refusal
from retrieval.formats.pdf import MAX_PDF_BYTES, check_pdf


def configure(parser: ArgumentParser) -> None:
    parser.add_argument("paper_id", metavar="PAPER_ID", help="as paper_ingest gave it, such as P12")
    parser.add_argument("file", type=Path, metavar="FILE")


def run(options: Namespace) -> int:
    try:
        with options.file.open("rb") as stream:
            data = stream.read(MAX_PDF_BYTES + 1)
    except OSError as error:
        raise Refusal("unreadable_path", f"Cannot read {options.file}: {error.strerror}.") from error
    check_pdf(data)
    name = options.file.name.encode(errors="replace").decode()
    arguments = {"paper_id": options.paper_id, "name": name, "base64": b64encode(data).decode()}
    pinned = connect().call("document_upload", arguments)
    say("Pinned {document_id} for {paper_id}: {pages} pages, SHA-256 {sha256}.".format_map(pinned))
    if not pinned["trusted"]:
        say("{doubt} It verifies nothing until a member confirms it: {link}".format_map(pinned))
    return Exit.CLEAN
