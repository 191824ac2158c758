"""What the database refuses, tried by every route that reaches it."""

import uuid

import pytest
from django.core.management import CommandError, call_command
from django.db import IntegrityError, connection, models, transaction
from django.utils import timezone

from ledger import guards
from ledger.guards.rules import KEPT
from ledger.models import Claim, Document, Event, Gate, Paper, Project, Retirement, Run, Signature
from registry_common.errors import Refusal

ON_SQLITE = connection.vendor == "sqlite"


def refused(action):
    with pytest.raises(IntegrityError), transaction.atomic():
        action()


def sql(statement):
    with connection.cursor() as cursor:
        cursor.execute(statement)


def new_paper(project, level="record"):
    return Paper.objects.create(project=project, evidence_level=level, verdict="VERIFIED", checked_at=timezone.now())


def new_run(project, **fields):
    now = timezone.now()
    return Run.objects.create(project=project, uid=uuid.uuid4(), started_at=now, heard_at=now, **fields)


@pytest.fixture
def paper(project):
    return new_paper(project)


@pytest.fixture
def claim(project, paper):
    return Claim.objects.create(project=project, paper=paper, statement="Open.", quote="q", locator="p. 1")


@pytest.fixture
def contradicted(project, paper):
    return Claim.objects.create(project=project, paper=paper, statement="Wrong.", status="contradicted")


def revived(claim):
    claim.status = "unverified"
    return claim


def columns(**replaced):
    return ", ".join(replaced.get(field.column, f'"{field.column}"') for field in Claim._meta.concrete_fields)


COPY = "INTO ledger_claim ({}) SELECT {} FROM ledger_claim WHERE id = {{id}}".format(
    columns(), columns(status="'unverified'")
)
ORM_ROUTES = {
    "save": lambda claim: revived(claim).save(),
    "update": lambda claim: Claim.objects.filter(pk=claim.pk).update(status="unverified"),
    "update of a harmless column": lambda claim: Claim.objects.filter(pk=claim.pk).update(message="x"),
    "bulk_update": lambda claim: Claim.objects.bulk_update([revived(claim)], ["status"]),
    "upsert": lambda claim: Claim.objects.bulk_create(
        [revived(claim)], update_conflicts=True, update_fields=["status"], unique_fields=["id"]
    ),
    "delete": lambda claim: claim.delete(),
    "delete of its paper": lambda claim: claim.paper.delete(),
    "delete of its project": lambda claim: claim.project.delete(),
}
SQL_ROUTES = [
    "UPDATE ledger_claim SET status = 'unverified' WHERE id = {id}",
    "DELETE FROM ledger_claim",
    "DELETE FROM ledger_paper",
    f"INSERT {COPY} ON CONFLICT (id) DO UPDATE SET status = 'unverified'",
    *(
        [
            f"INSERT OR REPLACE {COPY}",
            f"REPLACE {COPY}",
            "UPDATE OR REPLACE ledger_claim SET id = {id} WHERE id <> {id}",
            "UPDATE OR REPLACE ledger_claim SET rowid = {id} WHERE id <> {id}",
        ]
        if ON_SQLITE
        else [
            "SET CONSTRAINTS ALL IMMEDIATE; TRUNCATE ledger_claim CASCADE",
            "SET CONSTRAINTS ALL IMMEDIATE; TRUNCATE ledger_project CASCADE",
            "SET LOCAL session_replication_role = replica; DELETE FROM ledger_claim WHERE id = {id}",
            "MERGE INTO ledger_claim c USING (SELECT {id} AS id) s ON c.id = s.id "
            "WHEN MATCHED THEN UPDATE SET status = 'unverified'",
        ]
    ),
]


@pytest.mark.parametrize("route", ORM_ROUTES)
def test_contradicted_is_terminal_through_the_orm(contradicted, route):
    number = contradicted.pk
    refused(lambda: ORM_ROUTES[route](contradicted))
    assert Claim.objects.get(pk=number).status == "contradicted"


@pytest.mark.parametrize("statement", SQL_ROUTES, ids=lambda statement: statement[:40])
def test_contradicted_is_terminal_through_sql(contradicted, claim, statement):
    refused(lambda: sql(statement.format(id=contradicted.pk)))
    assert Claim.objects.get(pk=contradicted.pk).status == "contradicted"


def test_flush_is_refused(transactional_db, contradicted):
    with pytest.raises(CommandError):
        call_command("flush", interactive=False, verbosity=0)
    assert Claim.objects.get().status == "contradicted"


@pytest.mark.parametrize(
    "change",
    [
        {"status": "plausible"},
        {"status": "verified"},
        {"status": "verified", "checker": "tool@1"},
        {"status": "verified", "checked_at": "2027-01-01T00:00Z"},
        {"statement": "Other."},
        {"sentence": "Other."},
        {"quote": ""},
        {"locator": "p. 2"},
        {"value": "1"},
        {"paper": None},
    ],
    ids=str,
)
def test_an_open_claim_refuses(claim, change):
    refused(lambda: Claim.objects.update(**change))


def test_an_open_claim_takes_a_proper_status_and_is_tied_once(claim):
    assert Claim.objects.update(status="verified", checked_at=timezone.now(), checker="tool@1")
    assert Claim.objects.update(sentence=claim.statement)
    refused(lambda: Claim.objects.update(sentence=""))
    refused(claim.delete)


def test_no_claim_rests_on_a_metadata_only_paper(project, claim):
    bare = new_paper(project, "metadata_only")
    refused(lambda: Claim.objects.create(project=project, paper=bare, statement="s"))
    refused(lambda: Paper.objects.update(evidence_level="metadata_only"))


def test_evidence_stays_in_its_project(project, claim, outsider):
    theirs = new_paper(outsider.project)
    document = Document.objects.create(project=outsider.project, paper=theirs, sha256="0")
    refused(lambda: Claim.objects.create(project=project, paper=theirs))
    refused(lambda: Claim.objects.create(project=project, run=new_run(outsider.project, status="running")))
    refused(lambda: Claim.objects.create(project=outsider.project, paper=theirs, supersedes=claim))
    refused(lambda: Claim.objects.update(document=document))
    refused(lambda: Paper.objects.filter(pk=theirs.pk).update(project=project))


def test_runs(project):
    refused(lambda: new_run(project, status="cancelled", cancelled=True, exit_code=0))
    refused(lambda: new_run(project, status="finished", cancelled=True, exit_code=0))
    run = new_run(project, status="running")
    assert Run.objects.update(status="finished", exit_code=1)
    refused(lambda: Run.objects.update(exit_code=0))
    refused(lambda: Run.objects.update(metrics={"accuracy": 1}))
    refused(run.delete)


def test_gates_and_events_are_append_only(project):
    gate = Gate.objects.create(project=project, status="blocked", seq=1)
    for model, change in ((Gate, {"status": "passed"}), (Event, {"kind": "x"})):
        refused(lambda: model.objects.update(**change))  # noqa: B023
        refused(lambda: sql(f"DELETE FROM {model._meta.db_table}"))  # noqa: B023
    refused(lambda: Signature.objects.create(project=project, gate=gate))


def test_an_event_cannot_be_replaced_by_its_place_in_the_chain(project):
    verb = "INSERT OR REPLACE" if ON_SQLITE else "INSERT"
    fields = "project_id, seq, at, actor, kind, subject, data, previous, hash"
    refused(lambda: sql(f"{verb} INTO ledger_event ({fields}) SELECT {fields} FROM ledger_event"))


def test_only_a_person_retires_a_contradicted_claim(project, contradicted):
    refused(lambda: Retirement.objects.create(project=project, claim=contradicted, by_person=False))


def test_a_stage_moves_back_only_with_a_new_reason(project):
    assert Project.objects.update(stage="review")
    refused(lambda: Project.objects.update(stage="drafting"))
    assert Project.objects.update(stage="drafting", stage_reason="A figure was wrong.")
    refused(lambda: Project.objects.update(stage="reading"))
    refused(lambda: Project.objects.update(stage="published"))


def test_a_missing_guard_is_noticed_and_migrating_restores_it(transactional_db, contradicted):
    sql(
        "DROP TRIGGER guard_claim_terminal"
        if ON_SQLITE
        else "ALTER TABLE ledger_claim DISABLE TRIGGER guard_claim_terminal"
    )
    with pytest.raises(Refusal, match="guard_claim_terminal"):
        guards.require()
    call_command("migrate", verbosity=0)
    guards.require()
    refused(lambda: Claim.objects.update(status="unverified"))


def test_the_guards_outlive_a_migration_that_remakes_their_tables(transactional_db, contradicted):
    from django.apps import apps
    from django.db.models.signals import pre_migrate

    old, wider = Claim._meta.get_field("status"), models.CharField(max_length=30, default="unverified")
    wider.set_attributes_from_name("status")
    pre_migrate.send(apps.get_app_config("ledger"), plan=["a migration"])
    with connection.schema_editor() as editor:
        editor.alter_field(Claim, old, wider)
        editor.alter_field(Claim, wider, old)
    call_command("migrate", verbosity=0)
    refused(lambda: Claim.objects.update(status="unverified"))


def test_every_writable_column_exists():
    for model, writable in KEPT.items():
        assert set(writable.split()) <= {field.column for field in model._meta.concrete_fields}


def test_the_migrations_match_the_models(db):
    call_command("makemigrations", check=True, dry_run=True, verbosity=0)
