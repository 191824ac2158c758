"""What a client may do to a folder that holds an earlier export. The rule is here, so that clients need none."""

import json
from dataclasses import dataclass

from ledger.evidence.folder import PASSPORT, PRIVATE
from ledger.evidence.verification import SCHEMAS
from ledger.rules.chain import sha256
from registry_common.errors import Conflict
from retrieval.records import Json


@dataclass(frozen=True, slots=True)
class Step:
    """Write this file, or remove it if the export no longer has it."""

    path: str
    replaces: list[str]  # the hashes of the contents that may be lost
    # Any other content is somebody's own. It is left as it is, or stops the export before anything is written.
    is_ours: bool


def steps_for(files: dict[str, str], earlier_passport: str | None) -> list[Step]:
    """In order. The passport is last, because its hashes are what tell our earlier files from edited ones."""
    earlier = {}
    if earlier_passport is not None:
        earlier = _hashes_in(earlier_passport, json.loads(files[PASSPORT])["project"])
        earlier[PASSPORT] = sha256(earlier_passport)
    steps = []
    for path in sorted(files.keys() | earlier.keys(), key=lambda path: (path == PASSPORT, path)):
        replaces = [earlier[path]] if path in earlier else []
        if path in files:
            replaces.append(sha256(files[path]))
        steps.append(Step(path, replaces, is_ours=path in earlier or path in PRIVATE))
    return steps


def _hashes_in(text: str, project: str) -> dict[str, str]:
    try:
        passport: Json = json.loads(text)
        hashes = {path: str(value) for path, value in (passport["files"] | passport.get("private_files", {})).items()}
    except (AttributeError, LookupError, RecursionError, TypeError, ValueError):
        passport, hashes = {}, {}
    if passport.get("schema") not in SCHEMAS:
        hint = "Move it, or choose another folder."
        raise Conflict("file_in_the_way", f"The folder's {PASSPORT} was not written by an export.", hint)
    if passport.get("project") != project:
        raise Conflict(
            "other_project", f"The folder holds project {passport.get('project')}.", "Choose another folder."
        )
    return hashes
