"""From a sentence of the manuscript to a claim."""

from collections.abc import Sequence
from dataclasses import replace

from django.http import Http404, HttpRequest, HttpResponse
from django.views.decorators.http import require_POST

from ledger.models import Claim, Manuscript, ManuscriptVersion
from ledger.readings.figures import missing_figures
from ledger.services.drafts import ClaimDraft, drafts_for
from registry.web.admin.access import own_row
from registry.web.admin.jobs import perform
from registry.web.admin.pages import address_of, onward, page, posted
from registry.web.admin.standing import state_now
from retrieval.records import Json


def drafts_on(manuscript: Manuscript, places: Sequence[Json]) -> list[ClaimDraft]:
    """Each place names a `sentence_index`, or a `table` and a `row`, as a blocker does."""
    state = state_now(manuscript)
    units = [state.unit_at[place["sentence_index"], place.get("table"), place.get("row")] for place in places]
    return [_without_useless_passages(draft) for draft in drafts_for(manuscript.project, state, units)]


def _without_useless_passages(draft: ClaimDraft) -> ClaimDraft:
    """One that lacks a figure would be refused. It is shown only where there is none better."""
    giving = [passage for passage in draft.passages if not missing_figures(draft.statement, passage.text)]
    return replace(draft, passages=giving or draft.passages)


def sentence_page(request: HttpRequest, pk: int, number: int) -> HttpResponse:
    actor, version = own_row(request, ManuscriptVersion.objects.select_related("manuscript"), pk)
    if number >= len(version.sentences) or version.manuscript.latest_id != version.pk:
        raise Http404
    sentence = version.sentences[number]
    context = {
        "manuscript": version.manuscript,
        "sentence": sentence,
        "drafts": drafts_on(version.manuscript, [{"sentence_index": number}]),
        "claims": Claim.objects.filter(project=actor.project, sentence=sentence["text"]).live().order_by("pk"),
    }
    return page(request, actor, "sentence", **context)


@require_POST
def accept(request: HttpRequest, pk: int) -> HttpResponse:
    actor, manuscript = own_row(request, Manuscript.objects, pk)
    draft = {name: posted(request, name, 8000) for name in ("subject", "key", "quote", "locator")}
    then = onward(request, address_of(manuscript))
    return perform(request, actor, "draft_accept", then=then, manuscript=manuscript.name, **draft)
