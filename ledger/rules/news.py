"""What members should hear when the sources' word on a work changes."""

from collections.abc import Iterator
from dataclasses import dataclass, field

from ledger.rules.chain import digest
from ledger.rules.works import records_of
from retrieval.findings import Finding
from retrieval.records import Notice

ONLY_TOLD = {
    "concern": "an expression of concern about it",
    "correction": "a correction to it",
    "reinstatement": "that it has been reinstated",
}
BLOCKS = "A gate blocks on it, and on every claim that rests on it."


@dataclass(frozen=True, slots=True)
class News:
    kind: str
    fingerprint: str  # the same whichever entry, and whichever source, brought it
    message: str = field(compare=False)


def news_between(known: Finding, finding: Finding) -> list[News]:
    old = set(_news(known))
    return [news for news in dict.fromkeys(_news(finding)) if news not in old]


def _news(finding: Finding) -> Iterator[News]:
    if finding.different_work and finding.record:
        fingerprint = digest(["different_work", finding.record.source_id, finding.record.title])
        yield News("different_work", fingerprint, f"Its identifier now names a different work. {BLOCKS}")
    if not (work := work_name(finding)):
        return
    if finding.retracted_by:
        notices = [notice for notice in finding.notices if notice.kind in ("retraction", "withdrawal")]
        what = "withdrawn" if {notice.kind for notice in notices} == {"withdrawal"} else "retracted"
        sources, details = " and ".join(finding.retracted_by), _details(notices[0]) if notices else ""
        # A work that is retracted again after a reinstatement is news again.
        reinstated = sorted({notice.date for notice in finding.notices if notice.kind == "reinstatement"})
        message = f"According to {sources}, it has been {what}{details}. {BLOCKS}"
        yield News("retraction", digest(["retraction", work, reinstated]), message)
    for notice in finding.notices:
        if notice.kind in ONLY_TOLD:
            message = f"{notice.source} reports {ONLY_TOLD[notice.kind]}{_details(notice)}. Read the notice."
            yield News(notice.kind, digest([notice.kind, work, notice.doi or notice.date]), message)


def work_name(finding: Finding) -> str:
    """One name for the work, whichever of its versions an entry cites. Empty if no source describes it."""
    records = records_of(finding)
    for kind in ("doi", "arxiv", "pmid", "title"):
        if names := [name for record in records if (name := getattr(record, kind))]:
            return f"{kind}:{min(names)}"
    return ""


def _details(notice: Notice) -> str:
    given = ", ".join(filter(None, [notice.date, notice.doi and f"doi:{notice.doi}"]))
    return f" ({given})" if given else ""
