"""Keeping what a researcher's machine reports of a run. Nothing here executes anything."""

from datetime import timedelta
from uuid import UUID

from django.db import connection, transaction
from django.utils import timezone

from ledger.models import Project, Run
from ledger.models.runs import OUTCOME
from ledger.rules.chain import sha256
from ledger.services.actors import OWNERS, Actor
from ledger.services.checks import claims_assess
from ledger.services.events import Change, events_append, locked
from registry_common.errors import Conflict, Missing
from registry_common.messages import message as _
from retrieval.records import Json

LOST_AFTER = timedelta(minutes=10)  # a running command reports every minute


def run_named(project: Project, run_id: UUID | str) -> Run:
    if run := project.runs.filter(uid=run_id).first():
        return run
    raise Missing(
        "run_not_found", _("This project has no run {run}.", run=run_id), "`research-registry run` records one."
    )


def run_report(actor: Actor, uid: UUID, fields: Json) -> Run:
    """Every report holds the whole record, so reports may be lost, repeated or overtaken and the run is kept once."""
    with locked(actor.project):
        reported = Run(project=actor.project, uid=uid, created_by=actor.name, heard_at=timezone.now(), **fields)
        reported.cancelled = reported.status == Run.Status.CANCELLED
        reported.log_sha256 = sha256(reported.log_tail) if reported.log_tail else ""
        run = actor.project.runs.filter(uid=uid).first()
        if run is None:
            reported.save()
            _announce(actor, reported)
            return reported
        if (run.command, run.started_at) != (reported.command, reported.started_at):
            raise Conflict("run_differs", f"Run {uid} has another command or start.", "Give each run an id of its own.")
        if run.is_over:
            if reported.is_over and any(getattr(run, name) != getattr(reported, name) for name in OUTCOME):
                raise Conflict("run_over", f"Run {uid} is {run.status}, and its record never changes.", "Run it again.")
            return run
        changes = run.status != reported.status
        written = [*OUTCOME, "log_tail", "finished_at", "heard_at"] if changes else ["heard_at"]
        for name in written:
            setattr(run, name, getattr(reported, name))
        run.save(update_fields=written)
        if changes:
            _announce(actor, run)
    return run


def _announce(actor: Actor, run: Run) -> None:
    # A result may differ from an earlier run of the same command, and then it blocks.
    has_results = run.status == Run.Status.FINISHED and bool(run.metrics)
    change = Change(f"run.{run.status}", str(run.uid), run.as_json())
    events_append(actor, change, outdates=actor.project if has_results else None)
    claims_assess(actor, actor.project.claims.filter(run=run))


def run_log_erase(actor: Actor, uid: UUID) -> Run:
    """The log's hash stays, and so does everything that a claim can rest on."""
    actor.require_person("erase a run's log", OWNERS)
    with locked(actor.project):
        run = run_named(actor.project, uid)
        if run.log_tail:
            run.log_tail = ""
            if connection.vendor == "sqlite":  # which would leave the text in its free pages, and in its own log
                connection.cursor().execute("PRAGMA secure_delete = ON")
                transaction.on_commit(lambda: connection.cursor().execute("PRAGMA wal_checkpoint(TRUNCATE)"))
            run.save(update_fields=["log_tail"])
            events_append(actor, Change("run.log_erased", str(run.uid), {"log_sha256": run.log_sha256}))
    return run


def runs_mark_lost() -> int:
    """Gives up on the runs that have gone silent, in every project, and counts them."""
    silent = Run.objects.filter(status=Run.Status.RUNNING, heard_at__lt=timezone.now() - LOST_AFTER)
    count = 0
    for project in Project.objects.filter(pk__in=silent.values("project")):
        with locked(project):
            for run in silent.filter(project=project).order_by("pk"):
                run.status = Run.Status.LOST
                run.save(update_fields=["status"])
                _announce(Actor(project, "schedule"), run)
                count += 1
    return count
