"""Writing files whose names come from a server or a passport."""

import os
from pathlib import Path

from registry.instance.disks import writing
from registry_common.errors import Refusal


def inside(folder: Path, relative: str) -> Path:
    """The name must not lead out of the folder, by `..` or by a link."""
    path = folder / relative
    if not relative.isprintable() or folder.resolve() not in path.resolve().parents:
        raise Refusal("path_outside_folder", f"{relative!r} leads out of {folder}.")
    return path


def replace_file(path: Path, content: bytes) -> None:
    """Whole or not at all."""
    draft = path.with_name(f".{path.name}.{os.getpid()}")
    with writing(path):
        path.parent.mkdir(parents=True, exist_ok=True)
        try:
            draft.write_bytes(content)
            draft.replace(path)
        finally:
            draft.unlink(missing_ok=True)
