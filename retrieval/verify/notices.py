"""What has happened to the cited version of a work since it appeared."""

from collections.abc import Sequence

from registry_common.messages import message as _
from retrieval.matching.titles import without_notice_label
from retrieval.records import Notice, Record


def notices_on(
    cited: Record, versions: Sequence[Record], published: Sequence[Record], watched: Sequence[Notice] = ()
) -> tuple[Notice, ...]:
    """`watched` are Retraction Watch's notices, which Crossref may have passed on already."""
    same = [record for record in (cited, *versions) if _is_same_version(record, cited)]
    # A withdrawal is a version of its own, and a later one undoes it.
    newest = max(record.arxiv_version or 0 for record in same)
    notices = [notice for record in same if record.arxiv_version in (None, newest) for notice in record.notices]
    told = {(notice.kind, notice.date) for notice in notices}
    notices += [notice for notice in watched if (notice.kind, notice.date) not in told]
    if cited.origin == "crossref" and without_notice_label(cited.title) != cited.title and not retracted_by(notices):
        kind = "retraction" if "retracted" in cited.title[:20].lower() else "withdrawal"
        notices.append(Notice(kind, cited.source, detail=_("Its publisher says so in the title.")))  # type: ignore[arg-type]
    if cited.kind == "preprint" and not any(notice.kind == "since_published" for notice in notices):
        later = [record for record in (*versions, *published) if record.kind != "preprint" and record.venue]
        notices += [
            Notice("since_published", record.source, doi=record.doi, detail=record.venue) for record in later[:1]
        ]
    return tuple(dict.fromkeys(notices))


def retracted_by(notices: Sequence[Notice]) -> tuple[str, ...]:
    """The sources that hold it retracted or withdrawn, unless it has been reinstated since."""
    reinstated = max((notice.date or "9" for notice in notices if notice.kind == "reinstatement"), default=None)
    standing = [
        notice.source
        for notice in notices
        if notice.kind in ("retraction", "withdrawal") and (reinstated is None or notice.date > reinstated)
    ]
    return tuple(dict.fromkeys(standing))


def _is_same_version(record: Record, cited: Record) -> bool:
    if record == cited or (cited.doi and record.doi == cited.doi):
        return True
    return record.kind == cited.kind == "preprint" and bool(cited.arxiv) and record.arxiv == cited.arxiv
