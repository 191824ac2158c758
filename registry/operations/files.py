"""The files whose addresses a result gives, for a client to save."""

import hashlib
import json
import re
from base64 import b64encode
from uuid import UUID

from pydantic import Field

from ledger.models import Document
from ledger.services.documents import document_bytes
from ledger.services.searches import search_file, search_named
from registry.operations.base import Call, Input, Output, operation
from registry_common.errors import Missing

SEARCH_ADDRESS = re.compile(r"/searches/([0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12})/([\w.]+)$")
DOCUMENT_ADDRESS = re.compile(r"/documents/(D[0-9]+)(/manifest)?$")


class DownloadInput(Input):
    address: str = Field(max_length=2000, description="As a result gave it. Only this project's files are found.")


class Download(Output):
    name: str = Field(description="Where to save it, within the client's folder for downloads.")
    sha256: str
    base64: str

    @classmethod
    def of(cls, name: str, content: bytes, sha256: str = "") -> "Download":
        return cls(name=name, sha256=sha256 or hashlib.sha256(content).hexdigest(), base64=b64encode(content).decode())

    def as_text(self) -> str:
        return self.name


@operation(listed=False)
def file_download(call: Call, args: DownloadInput) -> Download:
    """A search's export, a pinned PDF or its manifest, with the name to give it and the hash that it must have."""
    if match := SEARCH_ADDRESS.search(args.address):
        content, _ = search_file(search_named(call.project, UUID(match[1])), match[2])
        return Download.of(f"searches/{match[1]}/{match[2]}", content)
    if match := DOCUMENT_ADDRESS.search(args.address):
        document = Document.named(call.project, match[1])
        stem = f"papers/{document.sha256[:16]}"
        if match[2]:
            return Download.of(f"{stem}.json", json.dumps(document.manifest).encode())
        return Download.of(f"{stem}.pdf", document_bytes(document), document.sha256)
    raise Missing("file_not_found", "That is not the address of a search's file or of a document.")
