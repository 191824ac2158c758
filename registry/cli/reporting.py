"""What `check` and `audit` share in reporting a result."""

from pathlib import Path

from registry.cli.console import Exit
from retrieval.formats.bibliography import suffix_of
from retrieval.records import Json


def about_references(problems: list[Json]) -> list[Json]:
    """Without the warning that a table was not read, which matters only to an audit."""
    return [problem for problem in problems if problem["code"] != "table_not_read"]


def exit_code(result: Json) -> Exit:
    rows = result["references"]
    wrong = any(row["verdict"] in ("MISMATCH", "NOT_FOUND") or row["retracted_by"] for row in rows)
    if wrong or any(problem["severity"] == "error" for problem in result["problems"]):
        return Exit.FINDINGS
    return Exit.COULD_NOT_ASK if any(row["unasked"] for row in rows) else Exit.CLEAN


def folder_of(path: Path) -> Path:
    return path if path.is_dir() else path.parent


def path_prefix(path: Path) -> str:
    """The way from the working folder to the manuscript's, since Git and code hosts look for files from there."""
    folder = folder_of(path).resolve()
    if suffix_of(path.name) == ".zip" or not folder.is_relative_to(Path.cwd()):
        return ""
    return "".join(f"{part}/" for part in folder.relative_to(Path.cwd()).parts)


def in_ascii(page: str) -> str:
    """HTML that is right whatever the terminal's encoding."""
    return page.encode("ascii", "xmlcharrefreplace").decode()
