"""The tracker of what outside reviewers asked, and of what the authors answer."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

from ledger.models import Claim, Project, ReviewComment, Run
from ledger.review.comments import Review, split_reviews
from ledger.review.headings import Speaker, speaker_in, speaker_named
from ledger.review.letter import ANSWERED, NEEDED, EvidenceLink, TrackerItem
from ledger.review.placeholders import placeholders_in
from ledger.rules.chain import digest
from ledger.services.actors import Actor
from ledger.services.events import Change, events_append, locked
from ledger.services.runs import run_named
from registry_common.errors import Missing, Refusal, TooLarge
from registry_common.messages import message as _

MOST_PIECES = 2000  # in one paste
ANSWER = ("status", "response", "location", "claim_ids", "run_ids")


@dataclass(frozen=True, slots=True)
class Update:
    """None leaves a field as it is."""

    id: str
    status: str | None = None
    response: str | None = None
    location: str | None = None
    claim_ids: Sequence[str] | None = None
    run_ids: Sequence[object] | None = None


def comments_add(actor: Actor, pasted: str, reviewer: str = "") -> None:
    """What the tracker already holds of a reviewer's is not added again, so ids and answers outlast a second paste."""
    reviews = split_reviews(pasted)
    if sum(len(review.pieces) for review in reviews) > MOST_PIECES:
        message = _("That is over the limit of {count} comments in one paste.", count=f"{MOST_PIECES:,}")
        raise TooLarge("too_many_comments", message)
    with locked(actor.project):
        rows = list(actor.project.reviewcomments.order_by("pk"))
        known = len(rows)
        for review in reviews:
            speaker = review.speaker or _unnamed(review, reviewer, rows, is_alone=len(reviews) == 1)
            rows += _new_rows(actor, review, speaker, rows)
        if added := ReviewComment.objects.bulk_create(rows[known:]):
            data = {"ids": [row.public_id for row in added if row.public_id], "sha256": digest(pasted)}
            events_append(actor, Change("review.comments_added", "", data))


def _unnamed(review: Review, given: str, rows: Sequence[ReviewComment], *, is_alone: bool) -> Speaker:
    if given:
        named = speaker_in(given)
        return named[0] if named else speaker_named(given[1:] if given[0] == "R" and given[1:].isdecimal() else given)
    if not is_alone:  # what stands above the first reviewer's name is the covering letter
        return Speaker("E", "Editor", None)
    longest = max((piece.text for piece in review.pieces), key=len)
    if earlier := next((row for row in rows if row.text == longest), None):
        return Speaker(earlier.reviewer[0], earlier.reviewer_name, None)
    return speaker_named(_free_code("R", None, rows)[1:])


def _free_code(letter: str, wanted: int | None, rows: Sequence[ReviewComment]) -> str:
    taken = {row.reviewer for row in rows}
    codes = (f"{letter}{number}" for number in (wanted or 1, *range(1, len(taken) + 2)))
    return next(code for code in codes if code not in taken)


def _new_rows(actor: Actor, review: Review, speaker: Speaker, rows: Sequence[ReviewComment]) -> list[ReviewComment]:
    theirs = [row for row in rows if row.reviewer_name == speaker.name]
    code = theirs[0].reviewer if theirs else _free_code(speaker.letter, speaker.number, rows)
    last = max((row.number for row in theirs if row.number is not None), default=-1)
    known, added = Counter(tuple(row.text.split()) for row in theirs if row.pk), []
    for piece in review.pieces:
        if known[words := tuple(piece.text.split())]:
            known[words] -= 1
            continue
        if piece.role != "remark":
            last = max(last + 1, 0 if piece.role == "general" else 1)
        added.append(
            ReviewComment(
                project=actor.project,
                created_by=actor.name,
                reviewer=code,
                reviewer_name=speaker.name,
                number=None if piece.role == "remark" else last,
                section=piece.section,
                text=piece.text,
                status="NO_RESPONSE_NEEDED" if piece.role == "remark" else NEEDED,
            )
        )
    return added


def no_such_comment(name: str) -> Missing:
    return Missing("comment_not_found", f"The tracker has no comment {name[:40]!r}.", "Ids look like R1.3.")


def comments_update(actor: Actor, updates: Sequence[Update]) -> None:
    with locked(actor.project):
        rows, changes = {row.public_id: row for row in actor.project.reviewcomments.exclude(number=None)}, []
        for update in updates:
            if not (row := rows.get(update.id.strip().upper())):
                raise no_such_comment(update.id)
            before = {name: getattr(row, name) for name in ANSWER}
            _apply(actor.project, row, update)
            if (after := {name: getattr(row, name) for name in ANSWER}) != before:
                row.save(update_fields=ANSWER)
                # An answer often quotes the reviewer, whose words are confidential.
                recorded = {name: after[name] for name in ("status", "claim_ids", "run_ids")} | {
                    "sha256": digest(after)
                }
                changes.append(Change("review.comment_updated", row.public_id, recorded))
        events_append(actor, *changes)


def _apply(project: Project, row: ReviewComment, update: Update) -> None:
    if update.response is not None:
        row.response = update.response.strip()
        if not row.response:
            row.status = row.Status.AUTHOR_INPUT_NEEDED
        elif placeholders_in(row.response):
            row.status = row.Status.IN_PROGRESS
        elif row.status not in ANSWERED:
            row.status = row.Status.ADDRESSED
    row.status = update.status or row.status
    if row.status in ANSWERED and not row.response:
        message = _("{comment} cannot be {status} without a response.", comment=row.public_id, status=row.status)
        raise Refusal("response_required", message, _("Ask the authors what they answer."))
    if update.location is not None:
        row.location = update.location.strip()
    if update.claim_ids is not None:
        row.claim_ids = list(dict.fromkeys(Claim.named(project, name).public_id for name in update.claim_ids))
    if update.run_ids is not None:
        row.run_ids = list(dict.fromkeys(str(run_named(project, str(name)).uid) for name in update.run_ids))


def tracker_items(project: Project) -> list[TrackerItem]:
    """With each link as it stands now: a claim that was verified when it was linked may be so no longer."""
    rows = sorted(project.reviewcomments.all(), key=lambda row: (row.reviewer[0], int(row.reviewer[1:]), row.pk))
    claims = Claim.objects.filter(project=project, pk__in={name[1:] for row in rows for name in row.claim_ids})
    live = set(claims.live().values_list("pk", flat=True))
    runs = project.runs.filter(uid__in={name for row in rows for name in row.run_ids})
    links = {
        link.id: link for link in (*(_claim_link(claim, claim.pk in live) for claim in claims), *map(_run_link, runs))
    }
    return [
        TrackerItem(
            row.public_id,
            row.reviewer_name,
            row.section,
            row.text,
            row.status,
            row.response,
            row.location,
            [links[name] for name in (*row.claim_ids, *row.run_ids)],
        )
        for row in rows
    ]


def _claim_link(claim: Claim, is_live: bool) -> EvidenceLink:
    state = claim.status if is_live else "superseded or retired"
    return EvidenceLink(claim.public_id, claim.statement, "" if state == Claim.Status.VERIFIED else f"is {state}")


def _run_link(run: Run) -> EvidenceLink:
    doubt = f"is {run.status}" if run.exit_code is None else f"failed with exit code {run.exit_code}"
    summary = f"self-reported run {run.uid}" + (f" of commit {run.commit[:12]}" if run.commit else "")
    summary += ", with uncommitted changes" if run.dirty else ""
    return EvidenceLink(str(run.uid), summary, "" if run.exit_code == 0 else doubt)
