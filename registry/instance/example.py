"""Takes the example through the real pipeline, offline. Call it only in the demo's own data folder."""

import json
import uuid
from pathlib import Path

from django.conf import settings
from django.utils import timezone

from ledger.manuscripts.parts import Submission
from ledger.manuscripts.reading import read_submission
from ledger.services.actors import Actor
from ledger.services.checks import claims_assess
from ledger.services.events import locked
from ledger.services.manuscripts import manuscript_record
from ledger.services.papers import paper_ingest
from ledger.services.projects import policy_change
from ledger.services.references import Answer
from registry.accounts.users import DEFAULT_PROJECT, owner_of
from registry.operations.base import Call
from registry.operations.catalogue import operation_named
from retrieval.cache import remember
from retrieval.records import Json, Record
from retrieval.verify import verify

# The examples lie beside the templates, in the wheel as in a checkout.
FOLDER: Path = settings.OUR_TEMPLATES.with_name("examples") / "tidal"


def example_ensure() -> Actor:
    """Builds the example once, so that what a visitor then does in the admin is kept."""
    actor = Actor.of(owner_of(DEFAULT_PROJECT), "command")
    if actor.project.manuscripts.exists():
        return actor
    remember([Record.from_json(row) for row in json.loads((FOLDER / "records.json").read_bytes())["records"]])
    reading = read_submission(
        Submission({name: (FOLDER / name).read_bytes() for name in ("paper.tex", "references.bib")})
    )
    findings = verify(reading.references, offline=True)
    with locked(actor.project):
        # The live sources have never heard of these works, and must not be asked about them.
        policy_change(Actor(actor.project, "browser", actor.member), network=False)
        manuscript_record(actor, "example", reading, findings)
        papers = {
            reference.key: paper_ingest(actor, reference, Answer(finding))[0].public_id
            for reference, finding in zip(reading.references, findings, strict=True)
        }
        _claims_add(actor, papers)
        claims_assess(actor, actor.project.claims.all())
        _call(actor, "gate_check")
    return actor


def _call(actor: Actor, tool: str, **arguments: object) -> Json:
    operation = operation_named(tool)
    return operation.run(Call(actor), operation.parse(arguments))


def _claims_add(actor: Actor, papers: dict[str, str]) -> None:
    verbatim = "Tidal pruning removes 60% of a decoder's weights with no loss in accuracy."
    _call(actor, "claim_add", statement=verbatim, paper_id=papers["tidal"], locator="abstract", quote=verbatim)
    _call(
        actor,
        "claim_add",
        statement="Pruned decoders answer 3.1 times faster on one core.",
        paper_id=papers["latency"],
        locator="abstract",
        quote="they answer 3.1 times faster on one core",  # clipped, as whoever judges it will see
    )
    # The figure is written down while the run is still going, and the run then produces another.
    run = {"run_id": str(uuid.uuid4()), "command": "python train.py  # an example", "started_at": timezone.now()}
    _call(actor, "run_report", **run, status="running")
    _call(
        actor,
        "claim_add",
        statement="Our pruned model reaches 94.2% accuracy.",
        run_id=run["run_id"],
        metric="accuracy",
    )
    ended = {"status": "finished", "exit_code": 0, "finished_at": timezone.now(), "metrics": {"accuracy": 0.924}}
    _call(actor, "run_report", **run, **ended)
