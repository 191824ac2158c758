"""A tool's arguments as a person or an agent gives them, with paths on this machine."""

import json
from collections.abc import Sequence
from pathlib import Path

from registry_common.errors import Refusal
from retrieval.records import Json

TAKE_A_PATH = ("manuscript_audit", "manuscript_check", "gate_check")


def parse_arguments(text: str | bytes) -> Json:
    try:
        arguments = json.loads(text)
    except (ValueError, RecursionError) as problem:
        raise Refusal("invalid_json", f"The arguments are not JSON: {problem}.") from None
    if not isinstance(arguments, dict):
        raise Refusal("invalid_arguments", "The arguments must be a JSON object.")
    return arguments


def with_paths_read(arguments: Json, pins: Sequence[Json]) -> Json:
    """The same arguments, with what `path`, `results` and `library` name in their place."""
    from registry.cli.audit_arguments import audit_arguments  # the readers are slow to import

    rest = {name: value for name, value in arguments.items() if value is not None}
    path, main = rest.pop("path", None), rest.pop("main", "")
    if not isinstance(path, str) or not isinstance(main, str) or rest.pop("files", None):
        raise Refusal("invalid_arguments", "Give either path or files. A path and main are text.")
    results, library = _paths(rest.pop("results", [])), _paths(rest.pop("library", []))
    return rest | audit_arguments(Path(path), main, results, library, pins, rest.get("only"))


def _paths(given: object) -> list[Path]:
    if not isinstance(given, list) or not all(isinstance(path, str) for path in given):
        raise Refusal("invalid_arguments", "results and library are lists of paths.")
    return [Path(path) for path in given]
