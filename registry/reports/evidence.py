"""The evidence report: an export as one page that loads nothing. The same export always gives the same bytes."""

from django.utils import translation

from registry.reports.manuscript_view import render_view, settled_in
from registry.reports.rendering import render_file, use_default_settings
from retrieval.records import Json


def render_evidence(evidence: Json) -> str:
    """`evidence` has an export's `passport`, `claims` and `runs`, and in `manuscripts` each version that is shown.

    It is always in English, since `verify` draws it again and compares.
    """
    use_default_settings()
    versions = sorted(evidence["manuscripts"], key=lambda version: (not version["submitted"], not _signer(version)))
    # In a template, `metrics.items` would find a metric that is named "items".
    runs = [run | {"metric_values": sorted(run["metrics"].items())} for run in evidence["runs"]]
    with translation.override(None):
        shown = [_version(version, f"m{number}-") for number, version in enumerate(versions)]
        return render_file(
            "evidence", passport=evidence["passport"], versions=shown, claims=evidence["claims"], runs=runs
        )


def _signer(version: Json) -> str:
    return str(version["gate"]["signed_by"]) if version["gate"] else ""


def _version(version: Json, prefix: str) -> Json:
    report = version["gate"] and version["gate"]["report"]
    view = version["audit"] and render_view(version["audit"], report=report, prefix=prefix)
    return version | {"view": view, "settled": settled_in(report) if report else []}
