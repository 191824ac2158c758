"""A check or a screening as one page that loads nothing, to be kept or sent on."""

from collections import Counter
from collections.abc import Iterator, Sequence

from django.utils.safestring import SafeString

from registry.reports import rendering
from registry.reports.screening import CAUTION, PaperLoader, Score, problems_of, rows_of, summary
from registry.reports.template_tags import reference_state
from retrieval.records import Json

PAPERS_GO_HERE = SafeString("<!-- papers -->")


def render(result: Json) -> str:
    rows = result["references"]
    return rendering.render_file(
        "check",
        main=result["main"],
        counts=Counter(map(reference_state, rows)),
        index=result["index"],
        groups=_groups(result),
        verified=[row for row in rows if not row["severity"]],
        for_the_author=True,
    )


def screening_pieces(scores: Sequence[Score], load: PaperLoader) -> Iterator[str]:
    page = rendering.render_file(
        "screening", scores=scores, summary=summary(scores), caution=CAUTION, papers=PAPERS_GO_HERE
    )
    before, _, after = page.partition(PAPERS_GO_HERE)
    yield before
    for number, score in enumerate(scores, 1):
        if score.errors or score.warnings:
            yield rendering.render("check/paper", number=number, score=score, groups=_groups(load(score.path)))
    yield after


def _groups(result: Json) -> list[Json]:
    groups = (
        {"severity": severity, "problems": problems_of(result, severity), "rows": rows_of(result, severity)}
        for severity in ("error", "warning")
    )
    return [group | {"count": count} for group in groups if (count := len(group["problems"]) + len(group["rows"]))]
