"""Saving what a search found, and bringing it to the project's papers."""

import json
from collections.abc import Sequence
from dataclasses import replace
from datetime import timedelta
from uuid import UUID

from django.utils import timezone

from ledger.models import Paper, Project, Search
from ledger.rules.works import WorkIdentity
from ledger.services.actors import Actor
from ledger.services.papers import paper_look_up, papers_for
from ledger.services.references import Answer
from registry_common.errors import Missing
from registry_common.progress import Progress
from retrieval.findings import Finding, Verdict
from retrieval.formats.writing import WRITERS, as_reference
from retrieval.formats.writing.markdown import write_markdown
from retrieval.records import Json, Record, Reference
from retrieval.search.describing import paper_json
from retrieval.search.ranking import Ranked
from retrieval.search.works import work_named
from retrieval.verify import verify

KEPT_FOR = timedelta(days=90)
# By the field of `academic_export` that gives its address: each file's name and media type.
FILES = {
    "json": ("search.json", "application/json"),
    "markdown": ("search.md", "text/markdown"),
    "bibtex": ("references.bib", "application/x-bibtex"),
    "ris": ("references.ris", "application/x-research-info-systems"),
    "csl": ("references.csl.json", "application/vnd.citationstyles.csl+json"),
}


def search_save(actor: Actor, tool: str, about: Json, ranked: Sequence[Ranked]) -> Search:
    """A search is no evidence, so it adds nothing to the chain."""
    return Search.objects.create(
        project=actor.project,
        created_by=actor.name,
        tool=tool,
        result=about | {"papers": list(map(paper_json, ranked))},
        citations=[each.hit.work.citation.as_compact_json() for each in ranked],
    )


def search_named(project: Project, run_id: UUID) -> Search:
    if search := Search.objects.filter(project=project, uid=run_id).first():
        return search
    hint = f"Take a run_id from a search. Searches are kept for {KEPT_FOR.days} days."
    raise Missing("run_not_found", f"This project has saved no search {run_id}.", hint)


def searches_prune() -> None:
    """Papers that were taken in from a search do not depend on it."""
    Search.objects.filter(created_at__lt=timezone.now() - KEPT_FOR).delete()


def citations_of(search: Search, page: slice = slice(None)) -> list[Record]:
    return [Record.from_json(json.loads(stored)) for stored in search.citations[page]]


def papers_holding(project: Project, citations: Sequence[Record]) -> list[Paper | None]:
    """The project's paper for each of these works, as of now."""
    return papers_for(
        project, [WorkIdentity.of(Reference(), Finding(Verdict.VERIFIED, "", record=c)) for c in citations]
    )


def hit_look_up(work_id: str, key: str, progress: Progress) -> tuple[Reference, Answer]:
    """The slow half of taking a hit in. It is verified like any reference, on what its search has already fetched."""
    work = work_named(work_id)
    reference = replace(as_reference(work.citation), key=key, note="")
    [finding] = verify([reference], offline=True)
    if finding.verdict == Verdict.VERIFIED and not finding.unasked and not finding.retracted_by:
        return reference, Answer(finding, abstract=work.with_abstract)
    return reference, paper_look_up(reference, progress)


def search_file(search: Search, name: str) -> tuple[bytes, str]:
    """One of a search's exports, and its media type."""
    kind = next((kind for kind, (own, _) in FILES.items() if own == name), None)
    if kind == "json":
        run = {"run_id": str(search.uid), "tool": search.tool, "created_at": search.created_at.isoformat()}
        text = json.dumps(run | search.result, ensure_ascii=False, indent=2) + "\n"
    elif kind == "markdown":
        text = write_markdown(search.result["subject"], _caveats(search.result), citations_of(search))
    elif kind:
        text = WRITERS[kind](citations_of(search))
    else:
        hint = f"It has: {', '.join(own for own, _ in FILES.values())}."
        raise Missing("file_not_found", f"A search has no file {name!r}.", hint)
    return text.encode(errors="replace"), f"{FILES[kind][1]}; charset=utf-8"


def _caveats(result: Json) -> list[str]:
    return list(dict.fromkeys(row["error"] for row in result.get("source_results", ()) if row.get("error")))
