"""Files that have numbers and are no results. Above all the registry's own output, which repeats the paper."""

import posixpath
import re
from collections.abc import Mapping

from registry_common.errors import Refusal

HOUSEKEEPING = re.compile(
    r"\..*|~\$.*|(?:package(?:-lock)?|tsconfig|codemeta|tokenizer.*|vocab|wandb-metadata)\.json|debug(?:-\w+)?\.log"
    r"|(?:requirements.*|constraints|licen[cs]e.*|readme.*|merges|vocab|cmakelists|.*prompts?)\.txt"
    r"|(?:(?:conda-)?environment|docker-compose|mkdocs|_quarto|pnpm-lock|meta)\.ya?ml",
    re.IGNORECASE,
)
MANUSCRIPT_SUFFIXES = (".tex", ".md", ".qmd", ".typ", ".docx", ".pdf")
PASSPORT, PASSPORT_MARK = "passport.json", b"research-registry.passport/"
# Each of our reports has all the marks of one of these: an audit, a gate and SARIF as JSON, and the first two as text.
REPORT_MARKS = (
    (b'"number_id"',),
    (b'"receipt"', b'"blockers"'),
    (b'"driver"', b'"research-registry"'),
    (b"  CONFLICT  ",),
    (b"Results used: ",),
    (b"Not accounted for: ",),
)


def is_a_report(data: bytes) -> bool:
    data = data.replace(b"\0", b"")  # PowerShell redirects as UTF-16
    return any(all(mark in data for mark in marks) for marks in REPORT_MARKS)


def possible_results(files: Mapping[str, bytes]) -> list[str]:
    """By their names and their folders."""
    exports = tuple(name.removesuffix(PASSPORT) for name in files if _is_a_passport(name, files))
    return [
        name
        for name in files
        if not HOUSEKEEPING.fullmatch(posixpath.basename(name))
        and not name.startswith(exports)
        and not (name.endswith(".txt") and any(name[:-4] + suffix in files for suffix in MANUSCRIPT_SUFFIXES))
    ]


def _is_a_passport(name: str, files: Mapping[str, bytes]) -> bool:
    try:
        return posixpath.basename(name) == PASSPORT and PASSPORT_MARK in files[name]
    except Refusal:
        return False
