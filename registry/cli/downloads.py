"""Saving the files that a result gives as download addresses."""

import hashlib
from base64 import b64decode
from pathlib import Path

from registry.cli.clients import Client
from registry.cli.disk import inside, replace_file
from registry_common.errors import Refusal
from retrieval.records import Json

FILE_FIELDS = ("run_path", "markdown", "json", "bibtex", "ris", "csl", "source", "manifest_path")


def with_files_saved(client: Client, result: Json, folder: Path) -> Json:
    """The result, with the absolute path of each saved file in place of its address."""
    addresses = {field: result[field] for field in FILE_FIELDS if _is_address(result.get(field))}
    return result | {field: str(_save(client, address, folder.resolve())) for field, address in addresses.items()}


def _is_address(value: object) -> bool:
    return isinstance(value, str) and value.startswith(("http://", "https://")) and "/api/v1/projects/" in value


def _save(client: Client, address: str, folder: Path) -> Path:
    """A file that somebody has edited since is never overwritten."""
    download = client.call("file_download", {"address": address})
    content = b64decode(download["base64"])
    if hashlib.sha256(content).hexdigest() != download["sha256"]:
        raise Refusal("hash_mismatch", "The download differs from its SHA-256, and was not saved.", "Try again.")
    first = inside(folder, download["name"])
    path, copy = first, 1
    while path.exists() and path.read_bytes() != content:
        copy += 1
        path = first.with_stem(f"{first.stem}-{copy}")
    replace_file(path, content)
    return path
