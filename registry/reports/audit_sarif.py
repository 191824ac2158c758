"""An audit as SARIF: what `check` reports, and the numbers that conflict and the citations in doubt."""

from registry.reports import sarif
from registry.reports.audit import citation_details, conflicting_numbers, doubted_citations, number_details
from retrieval.records import Json

RULES = {
    "number_conflict": "The number's own source gives another.",
    "citation_doubt": "The cited work seems to be about something else, or to say something else.",
}


def render(result: Json, folder: str = "") -> str:
    numbers = [_conflict(row, folder) for row in conflicting_numbers(result)]
    citations = [_doubt(row, folder) for row in doubted_citations(result)]
    return sarif.render(result, folder, more=[*numbers, *citations], rules=RULES)


def _conflict(row: Json, folder: str) -> Json:
    text = "\n".join(number_details(row))
    return sarif.sarif_result("number_conflict", "error", text, folder + row["file"], row["line"], row["number_id"])


def _doubt(row: Json, folder: str) -> Json:
    """A doubt may rest on a model's word, so it is only a warning."""
    text, identity = "\n".join([row["key"], *citation_details(row)]), f"{row['key']} {row['sentence']}"
    return sarif.sarif_result("citation_doubt", "warning", text, folder + row["file"], row["line"], identity)
