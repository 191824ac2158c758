"""The evidence folder on disk."""

import json
import os
from collections.abc import Mapping
from pathlib import Path

from ledger.rules.bundle import PASSPORT, SCHEMA, Bundle, sha256
from registry_common.errors import Conflict, Refusal
from retrieval.records import Json


def inside(folder: Path, relative: str) -> Path:
    """A path from a passport or a server must not lead out of the folder, by `..` or by a link."""
    path = folder / relative
    if "\0" in relative or folder.resolve() not in path.resolve().parents:
        raise Refusal("path_outside_folder", f"{relative!r} leads out of {folder}.")
    return path


def read_json(path: Path) -> Json:
    try:
        content = json.loads(path.read_bytes())
    except OSError as problem:
        raise Refusal("unreadable", f"{path} cannot be read: {problem.strerror}.") from None
    except (ValueError, RecursionError):
        content = None
    if not isinstance(content, dict):
        raise Refusal("unreadable", f"{path} does not hold a JSON object.")
    return content


def _passport(folder: Path) -> Json:
    passport = read_json(folder / PASSPORT)
    if passport.get("schema") != SCHEMA or not isinstance(passport.get("files"), dict):
        raise Refusal("unknown_passport", f"{folder / PASSPORT} is not a {SCHEMA}.")
    return passport


def bundle_read(folder: Path) -> Bundle:
    passport = _passport(folder)
    paths = {relative: inside(folder, relative) for relative in passport["files"]}
    return Bundle(passport, {relative: path.read_bytes() for relative, path in paths.items() if path.is_file()})


def bundle_write(folder: Path, files: Mapping[str, str]) -> list[str]:
    """Replaces an earlier export of the same project. Files that somebody has edited since are left, and named."""
    earlier = _passport(folder) if (folder / PASSPORT).exists() else None
    if earlier and earlier.get("project") != json.loads(files[PASSPORT])["project"]:
        raise Conflict("other_project", f"{folder} holds project {earlier.get('project')}.", "Choose another folder.")
    exported = earlier["files"] if earlier else {}
    edited, changed = list[str](), list[str]()
    for relative in sorted({*files, *exported} - {PASSPORT}):
        path = inside(folder, relative)
        present = path.read_bytes() if path.exists() else None
        if present is not None and relative in files and present == files[relative].encode():
            continue
        if present is not None and relative not in exported:
            hint = "Move it, or choose another folder."
            raise Conflict("file_in_the_way", f"{path} was not written by an export.", hint)
        is_edited = present is not None and sha256(present) != exported[relative]
        (edited if is_edited else changed).append(relative)
    # The passport goes last, because its hashes are what tell our earlier files from edited ones.
    for relative in [*changed, PASSPORT]:
        _replace(inside(folder, relative), files.get(relative))
    return edited


def _replace(path: Path, text: str | None) -> None:
    if text is None:
        path.unlink(missing_ok=True)
        return
    path.parent.mkdir(parents=True, exist_ok=True)
    draft = path.with_name(f".{path.name}.{os.getpid()}")
    draft.write_bytes(text.encode())
    draft.replace(path)
