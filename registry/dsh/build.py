"""The bundle as DSH installs it: the JavaScript in bundle/, and a catalogue made now from the operations."""

import json
import sys
from dataclasses import asdict
from pathlib import Path

from registry.dsh.schemas import in_subset
from registry.dsh.skills import skills
from registry_common.errors import Conflict
from registry_common.version import VERSION
from retrieval.formats.pdf import MAX_PDF_BYTES
from retrieval.records import Json

SOURCES = Path(__file__).with_name("bundle")
CATALOGUE = "catalogue.json"
GENERATOR = "research-registry dsh bundle"


def bundle_files(tools: list[Json], base_url: str) -> dict[str, bytes]:
    catalogue = {
        "generator": GENERATOR,
        "baseUrl": base_url,
        "recorder": [sys.executable, "-P", "-m", "registry"],  # -P: a project may have a `registry` of its own
        "tools": [tool | {"parameters": in_subset(tool["parameters"])} for tool in tools],
        "skills": [asdict(skill) for skill in skills()],
        "limits": {"pdfBytes": MAX_PDF_BYTES},
    }
    files = {file.name: file.read_bytes() for file in sorted(SOURCES.iterdir()) if file.is_file()}
    package = json.loads(files["package.json"]) | {"version": VERSION}
    return {CATALOGUE: _document(catalogue)} | files | {"package.json": _document(package)}


def _document(value: Json) -> bytes:
    return json.dumps(value, indent=1).encode() + b"\n"


def catalogue_in(folder: Path) -> Json | None:
    """The catalogue of the bundle that was written here, if one was."""
    try:
        catalogue = json.loads((folder / CATALOGUE).read_bytes())
    except (OSError, ValueError):
        return None
    return catalogue if isinstance(catalogue, dict) and catalogue.get("generator") == GENERATOR else None


def bundle_install(folder: Path, files: dict[str, bytes]) -> None:
    folder.mkdir(parents=True, exist_ok=True)
    if any(folder.iterdir()) and not catalogue_in(folder):
        raise Conflict("folder_in_use", f"{folder} holds files, and no bundle of ours.", "Choose an empty folder.")
    for name, content in files.items():
        (folder / name).write_bytes(content)


def bundle_is_current(folder: Path, files: dict[str, bytes]) -> bool:
    return all((folder / name).is_file() and (folder / name).read_bytes() == content for name, content in files.items())
