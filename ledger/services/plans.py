"""Plans to reproduce a paper's results, or the team's own."""

from dataclasses import asdict

from ledger.models import Paper, Project, ReproPlan
from ledger.reproduction.delta import Target, Tolerance, delta
from ledger.reproduction.risks import Fact, risks
from ledger.rules.chain import digest
from ledger.services.actors import Actor
from ledger.services.events import Change, events_append, locked
from ledger.services.runs import run_named
from ledger.services.texts import pinned_texts
from retrieval.records import Json

BLANK: Json = {"facts": [], "figures": [], "run_ids": [], "tolerance": 0.01, "tolerance_kind": "relative"}


def repro_plan(actor: Actor, paper: Paper | None, stated: Json) -> ReproPlan:
    """`stated` is laid over the paper's last plan: facts topic by topic, and the other parts of BLANK whole."""
    project = actor.project
    with locked(project):
        earlier = project.reproplans.filter(paper=paper).order_by("pk").last()
        before = earlier.brief if earlier else BLANK
        facts = {fact["topic"]: fact for fact in (*before["facts"], *stated.get("facts", ()))}
        brief = before | stated | {"facts": [fact for _, fact in sorted(facts.items()) if fact["value"].strip()]}
        report = _report(project, paper, brief)
        if earlier and (earlier.brief, earlier.report) == (brief, report):
            return earlier
        events_append(actor, Change("plan.written", paper.public_id if paper else "", {"report": digest(report)}))
        return project.reproplans.create(paper=paper, brief=brief, report=report, created_by=actor.name)


def _report(project: Project, paper: Paper | None, brief: Json) -> Json:
    targets = [Target(**figure) for figure in brief["figures"]]
    run_ids = dict.fromkeys([*brief["run_ids"], *(target.run_id for target in targets if target.run_id)])
    runs = [run_named(project, run_id).as_json() for run_id in run_ids]
    facts = {fact["topic"]: Fact(**fact) for fact in brief["facts"]}
    texts = pinned_texts([paper.pk])[paper.pk] if paper else []
    sound = [run for run in runs if run["exit_code"] == 0]
    tolerance = Tolerance(brief["tolerance"], brief["tolerance_kind"])
    return {
        "title": paper.title if paper else f"the results of project {project.slug}",
        "paper_id": paper.public_id if paper else "",
        "risks": [asdict(risk) for risk in risks(facts, sound, texts, is_own_work=paper is None)],
        "delta": [asdict(row) for row in delta(targets, runs, tolerance)],
        "tolerance": str(tolerance),
    }
