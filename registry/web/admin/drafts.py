"""From a sentence of the manuscript to a claim."""

from typing import Any

from django.http import Http404, HttpRequest, HttpResponse

from ledger.manuscripts.parts import Sentence
from ledger.models import Claim, ManuscriptVersion
from ledger.rules.gate.state import Cited, GateState
from ledger.services.actors import Actor
from ledger.services.drafts import drafts_for
from registry.web.admin.access import own_row
from registry.web.admin.pages import page


def sentence_view(actor: Actor, version: ManuscriptVersion, number: int) -> dict[str, Any]:
    sentence = Sentence.from_json(version.sentences[number])
    cited = [Cited(row.reference, row.finding) for row in version.citations.filter(key__in=sentence.keys)]
    drafts = drafts_for(actor.project, GateState(claims=(), sentences=[sentence], cited=cited), [sentence.text])
    numbers = [draft.paper_id[1:] for draft in drafts if draft.paper_id]
    papers = {paper.public_id: paper for paper in actor.project.papers.filter(pk__in=numbers)}
    paired = [(draft, papers.get(draft.paper_id)) for draft in drafts]
    return {"manuscript": version.manuscript, "sentence": sentence, "drafts": paired}


def sentence_page(request: HttpRequest, pk: int, number: int) -> HttpResponse:
    actor, version = own_row(request, ManuscriptVersion.objects.select_related("manuscript"), pk)
    if number >= len(version.sentences):
        raise Http404
    view = sentence_view(actor, version, number)
    claims = Claim.objects.filter(project=actor.project, sentence=view["sentence"].text).live().order_by("pk")
    return page(request, actor, "sentence", claims=claims, **view)
