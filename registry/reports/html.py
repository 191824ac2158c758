"""The result of a check as one page that loads nothing, to be kept or sent on."""

from pathlib import Path

from django.template import Context, Engine

from registry.reports.text import SEVERITY
from registry_common.version import VERSION
from retrieval.records import Json

# An engine of its own needs no settings, so a client of a team server does not have to start Django.
TEMPLATE_FOLDERS = [str(folder / "templates") for folder in Path(__file__).parents[1:3]]  # in a wheel; in a checkout


def render(result: Json) -> str:
    rows = sorted(result["references"], key=lambda row: 0 if row["retracted_by"] else SEVERITY[row["verdict"]])
    noted = [row["verdict"] != "VERIFIED" or bool(row["notices"] or row["retracted_by"]) for row in rows]
    counts = {"RETRACTED": sum(bool(row["retracted_by"]) for row in rows)} | result["counts"]
    context = {
        "main": result["main"],
        "total": len(rows),
        "counts": [(name, count) for name, count in counts.items() if count],
        "problems": sorted(result["problems"], key=lambda problem: problem["severity"] != "error"),
        "groups": [
            (heading, [row for row, is_noted in zip(rows, noted, strict=True) if is_noted == shown], shown)
            for heading, shown in (("Findings", True), ("Verified", False))
        ],
        "unasked": sorted({source for row in rows for source in row["unasked"]}),
        "index": result["index"],
        "version": VERSION,
    }
    template = Engine(dirs=[*TEMPLATE_FOLDERS]).get_template("reports/check.html")
    return template.render(Context(context, use_l10n=False, use_tz=False))
