"""Real papers from their files to a signed pass: how many decisions that takes of a person, and how long the gate runs.

Name papers to take only those, and add `--blockers` to list what each decision was about. The stand-in lacks most works
outside computer science, so its references are waived together, and count as one decision.
"""

import json
import os
import resource
import subprocess
import sys
import tempfile
from collections import Counter
from pathlib import Path
from typing import Any

from benchmarks.review import MAINS
from tests.fixtures.rig import COMMAND, running_rig

Json = dict[str, Any]


def papers(samples: Path) -> dict[str, tuple[Path, list[str]]]:
    """Each paper's main file, and the options that name its results."""
    found: dict[str, tuple[Path, list[str]]] = {
        name: (samples / "manuscripts" / name / main, []) for name, main in MAINS.items()
    }
    for case in map(json.loads, (samples / "numbers/cases.jsonl").read_text().splitlines()):
        folder = samples / "numbers" / case["name"]
        found[case["name"]] = folder / case["main"], ["--results", str(folder)]
    return found


def gate(project: str, path: Path, options: list[str]) -> tuple[Json, float]:
    """The command's result, and the processor time that it took."""
    before = sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2])
    command = [str(COMMAND), "gate", str(path), *options, "--format", "json"]
    done = subprocess.run(command, env=os.environ | {"REGISTRY_PROJECT": project}, capture_output=True, text=True)
    assert done.stdout, done.stderr
    return json.loads(done.stdout), sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2]) - before


class Person:
    """An owner in a browser, who settles each blocker in the shortest way that the admin offers."""

    def __init__(self, slug: str) -> None:
        from ledger.services.actors import Actor
        from ledger.services.projects import project_create
        from registry.accounts.users import user_for

        self.actor = Actor.of(project_create(slug, user_for("owner@example.org")).members.get(), "browser")
        self.decisions: Counter[str] = Counter()

    def decide(self, tool: str, **arguments: object) -> None:
        from registry.operations.base import Call
        from registry.operations.catalogue import operation_named

        operation = operation_named(tool)
        operation.run(Call(self.actor), operation.parse(arguments))
        self.decisions[tool] += 1

    def settle(self, result: Json) -> None:
        name, blockers = result["manuscript"], result["blockers"]
        if references := [row["subject"] for row in blockers if row["code"].startswith("reference_")]:
            self.decide("waiver_grant", manuscript=name, subjects=references, reason="Checked by hand.")
            return
        complete = {draft["sentence"] for draft in result["drafts"] if draft["is_complete"]}
        for row, *others in _together(blockers):
            about = {"manuscript": name, "subject": row["subject"]}
            more = [other["subject"] for other in others]
            if "judge_doubt" in row["settled_by"]:
                self.decide("doubt_judge", **about)
            elif "vouch" in row["settled_by"]:
                self.decide("numbers_vouch", **about, others=more)
            elif "accept_draft" in row["settled_by"] and row["sentence"] in complete:
                self.decide("draft_accept", **about)
            elif row["waivable"]:
                self.decide(
                    "waiver_grant", manuscript=name, subjects=[row["subject"], *more], reason="Checked by hand."
                )


def _together(blockers: list[Json]) -> list[list[Json]]:
    """The admin settles with one key the abstract's untraced numbers, and the cited rows of one table."""
    groups: dict[object, list[Json]] = {}
    for row in blockers:
        in_abstract = row["code"] == "number_untraced" and row["table"] is None
        in_table = row["code"] == "claim_needed" and row["table"] is not None
        groups.setdefault((row["code"], row["table"]) if in_abstract or in_table else row["subject"], []).append(row)
    return list(groups.values())


def take_through(name: str, path: Path, options: list[str]) -> None:
    person = Person(name)
    result, first = gate(name, path, options)
    again, references = first, sum(result["references"].values())
    while any(row["settled_by"] for row in result["blockers"]):
        for row in result["blockers"] if "--blockers" in sys.argv else ():
            if not row["code"].startswith("reference_"):
                print(f"  {row['code']} {row['file']}:{row['line']} {row['message']} | {row['sentence'][:200]}")
        person.settle(result)
        result, again = gate(name, path, options)
    if result["status"] == "passed":
        person.decide("gate_sign", gate_id=result["gate_id"])
    left = [row["message"] for row in result["blockers"]]
    print(
        f"{name}: {references} references, {person.decisions.total()} decisions {dict(person.decisions)}; left: {left}"
    )
    print(
        f"  first gate {first:.1f} s of CPU, last {again:.1f} s; {result['citations']} {result['numbers']}", flush=True
    )


def main() -> None:
    every = papers(Path(os.environ["REGISTRY_TEST_SHARED"], "samples"))
    chosen = [name for name in every if name in sys.argv] or list(every)
    with tempfile.TemporaryDirectory() as home, running_rig(1000) as rig:
        os.environ.update(rig.environment(home))
        from registry.cli.startup import start_django

        start_django()
        for name in chosen:
            take_through(name, *every[name])


if __name__ == "__main__":
    main()
