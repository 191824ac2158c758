"""Takes the example through the real pipeline, offline. Call it only in the demo's own data folder."""

import json
import shutil
from pathlib import Path

from django.conf import settings

from ledger.services.actors import Actor
from ledger.services.events import locked
from ledger.services.policy import policy_change
from registry.accounts.users import DEFAULT_PROJECT, command_actor
from registry.instance.home import data_folder
from registry.operations.base import Call
from registry.operations.catalogue import operation_named
from retrieval.cache import remember
from retrieval.records import Record

# The examples lie beside the templates, in the wheel as in a checkout.
FOLDER: Path = settings.OUR_TEMPLATES.with_name("examples") / "tidal"
FILES = ("paper.tex", "references.bib", "results/accuracy.csv", "results/timing.json")
NAME = "example"


def example_prepare() -> Actor:
    """The live sources have never heard of the example's works, and must not be asked about them."""
    actor = command_actor(DEFAULT_PROJECT)
    remember([Record.from_json(row) for row in json.loads((FOLDER / "records.json").read_bytes())["records"]])
    if not actor.project.manuscripts.exists():
        with locked(actor.project):
            policy_change(Actor(actor.project, "browser", actor.member), network=False)
    return actor


def example_copy() -> Path:
    """The visitor's own copy of the manuscript, to edit."""
    folder = data_folder() / FOLDER.name
    for name in FILES:
        if not (folder / name).exists():
            (folder / name).parent.mkdir(parents=True, exist_ok=True)
            shutil.copyfile(FOLDER / name, folder / name)
    return folder / FILES[0]


def example_ensure() -> None:
    """Hands the example in once, so that what a visitor then does in the admin is kept."""
    actor = example_prepare()
    if not actor.project.manuscripts.exists():
        files = [{"path": name, "text": (FOLDER / name).read_text(encoding="utf-8")} for name in FILES]
        operation = operation_named("gate_check")
        operation.run(Call(actor), operation.parse({"files": files, "manuscript": NAME}))
