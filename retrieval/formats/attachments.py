"""The PDFs that a reference manager's export names: BibTeX's `file` fields, and RIS's links to files."""

import re
from urllib.parse import unquote

FILE_FIELD = re.compile(r"""[,\n]\s*(?:file|pdf|local-url)\s*=\s*(?:\{((?>[^{}]|\{[^{}]*\})*+)\}|"([^"]*)")""", re.I)
RIS_LINK = re.compile(r"^L[14]  - (.+?)\s*$", re.MULTILINE)
JABREF_FOLDER = re.compile(r"jabref-meta:\s*fileDirectory[^:]*:(.+?);\s*\}")
MENDELEY_BACKSLASH = "$\\backslash$"
BRACED_ESCAPE = re.compile(r"\{(\\[_&%#])\}")
ESCAPE = re.compile(r"\\([\\:;_&%#$ ])")


def attached_pdfs(export: str) -> tuple[list[str], list[str]]:
    """Their paths as written, and the folders besides the export's own in which JabRef looks for them."""
    fields = [braced or quoted for braced, quoted in FILE_FIELD.findall(export)]
    paths = [path for field in fields for file in re.split(r"(?<!\\);", field) for path in _path_in(file)]
    paths += map(_from_address, RIS_LINK.findall(export))
    pdfs = [path for path in paths if path.lower().endswith(".pdf") and "://" not in path]
    return list(dict.fromkeys(pdfs)), [ESCAPE.sub(r"\1", folder) for folder in JABREF_FOLDER.findall(export)]


def _path_in(file: str) -> list[str]:
    """Most managers write description:path:type, and Better BibTeX the bare path."""
    file = BRACED_ESCAPE.sub(r"\1", file.strip().replace(MENDELEY_BACKSLASH, "\\"))
    if file.startswith("file:/"):
        return [_from_address(file)]
    if described := re.fullmatch(r"(?:[^:\\]|\\.)*:(.+?\.pdf):.*", file, re.IGNORECASE):
        file = described[1]
    return [ESCAPE.sub(r"\1", file)]


def _from_address(link: str) -> str:
    if not link.startswith("file:/"):
        return link
    return re.sub(r"^/(?=[A-Za-z]:)", "", unquote(re.sub(r"^file:(?://(?:localhost)?)?", "", link)))
