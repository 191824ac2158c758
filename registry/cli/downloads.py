"""Saving the files that a result gives as download addresses."""

import hashlib
import re
from pathlib import Path

from registry.cli.clients import Client
from registry_common.errors import Refusal
from retrieval.records import Json

FILE_FIELDS = ("run_path", "markdown", "json", "bibtex", "ris", "csl", "source", "manifest_path")
# Only the end of an address is used, so the token never follows one to another host, nor a name out of the folder.
ADDRESS = re.compile(
    r"https?://\S+/api/v1/projects/[\w-]+/(searches/[0-9a-f-]{36}/\w[\w.]*|documents/D[0-9]+(?:/manifest)?)"
)


def with_files_saved(client: Client, result: Json, folder: Path) -> Json:
    """The result, with the absolute path of each saved file in place of its address."""
    saved = {}
    for field in FILE_FIELDS:
        if isinstance(result.get(field), str) and (address := ADDRESS.fullmatch(result[field])):
            content = client.download(address[1])
            path = folder.resolve() / _name(address[1], content, result)
            path.parent.mkdir(parents=True, exist_ok=True)
            saved[field] = str(_write_beside_others(path, content))
    return result | saved


def _name(address: str, content: bytes, result: Json) -> str:
    if address.startswith("searches/"):
        return address
    stem = hashlib.sha256(content).hexdigest()
    if address.endswith("/manifest"):
        return f"papers/{re.sub('[^0-9a-f]', '', result.get('sha256', stem))[:16]}.json"
    if stem != result.get("sha256"):
        raise Refusal("hash_mismatch", "The download differs from its SHA-256, and was not saved.", "Try again.")
    return f"papers/{stem[:16]}.pdf"


def _write_beside_others(first: Path, content: bytes) -> Path:
    """A file that somebody has edited since is never overwritten."""
    path, copy = first, 1
    while path.exists() and path.read_bytes() != content:
        copy += 1
        path = first.with_stem(f"{first.stem}-{copy}")
    path.write_bytes(content)
    return path
