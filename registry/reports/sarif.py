"""The result of a check as SARIF 2.1.0, which code hosts and editors show at the file and line."""

import json
from collections.abc import Iterable, Iterator, Mapping
from hashlib import sha256
from urllib.parse import quote

from registry.reports.text import reference_lines
from registry_common.version import VERSION
from retrieval.records import Json

SCHEMA = "https://docs.oasis-open.org/sarif/sarif/v2.1.0/errata01/os/schemas/sarif-schema-2.1.0.json"
RULES = {
    "RETRACTED": "The cited work is retracted or withdrawn.",
    "NOT_FOUND": "No source that should hold the work has it.",
    "MISMATCH": "The entry differs from the work's record.",
    "INCONCLUSIVE": "The entry could be neither confirmed nor refuted.",
    "VERIFIED": "The entry is right, and there is a notice about the work.",
}
LEVELS = ("error", "warning", "note")


def render(result: Json, folder: str = "", more: Iterable[Json] = (), rules: Mapping[str, str] = RULES) -> str:
    """`folder`, with its closing slash, is put before each file's name. `rules` describes those of `more` results."""
    found = [*_references(result, folder), *_problems(result, folder), *more]
    found.sort(key=lambda item: LEVELS.index(item["level"]))
    described = {item["ruleId"]: _rule(item["ruleId"], RULES | dict(rules)) for item in found}
    driver = {"name": "research-registry", "version": VERSION, "rules": list(described.values())}
    return json.dumps(
        {"$schema": SCHEMA, "version": "2.1.0", "runs": [{"tool": {"driver": driver}, "results": found}]}, indent=2
    )


def _rule(name: str, rules: Mapping[str, str]) -> Json:
    text = rules.get(name, f"A problem in the files: {name.replace('_', ' ')}.")
    return {"id": name, "shortDescription": {"text": text}}


def _references(result: Json, folder: str) -> Iterator[Json]:
    for row in result["references"]:
        if row["severity"] or row["notices"]:
            rule = "RETRACTED" if row["retracted_by"] else row["verdict"]
            details = "\n".join(line.strip() for line in list(reference_lines(row))[1:])
            file = folder + (row["file"] or result["main"])
            level = row["severity"] or "note"
            yield sarif_result(rule, level, f"{row['key']}: {details}", file, row["line"], row["key"])


def _problems(result: Json, folder: str) -> Iterator[Json]:
    for problem in result["problems"]:
        text = f"{problem['message']} {problem['remedy']}".strip()
        file = folder + (problem["file"] or result["main"])
        yield sarif_result(problem["code"], problem["severity"], text, file, problem["line"], problem["message"])


def _literal(text: str) -> str:
    """SARIF would read "[words](address)" as a link, and "{0}" as a placeholder."""
    return text.replace("](", "] (").replace("{", "{{").replace("}", "}}")


def sarif_result(rule: str, level: str, text: str, file: str, line: int | None, identity: str) -> Json:
    location = {"artifactLocation": {"uri": quote(file)}, "region": {"startLine": line or 1}}
    return {
        "ruleId": rule,
        "level": level,
        "message": {"text": _literal(text)},
        "locations": [{"physicalLocation": location}],
        # The same finding keeps its identity when lines move.
        "partialFingerprints": {"finding/v1": sha256(f"{rule}\n{file}\n{identity}".encode()).hexdigest()},
    }
