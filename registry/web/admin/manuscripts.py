"""Handing a manuscript in, and reading its report."""

from base64 import b64encode
from collections import defaultdict
from typing import Any

from django import forms
from django.db.models import Case, When
from django.http import HttpRequest, HttpResponse
from django.urls import reverse
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy
from django.views.decorators.http import require_POST

from ledger.models import Claim, Manuscript, ManuscriptVersion
from ledger.services.actors import Actor
from ledger.services.gates import latest_gate
from registry.reports.text import SEVERITY
from registry.web.admin.access import actor_in, own_row
from registry.web.admin.gates import report_view
from registry.web.admin.jobs import perform
from registry.web.admin.pages import ROWS_ON_A_PAGE, onward, page, paged
from registry.web.admin.standing import by_status, live_claim_counts, reference_counts, standing_of
from registry_common.errors import Refusal, TooLarge

MOST_BYTES = 100 * 2**20


def manuscript_page(request: HttpRequest, pk: int) -> HttpResponse:
    actor, manuscript = own_row(request, Manuscript.objects.select_related("latest"), pk)
    version, gate = manuscript.latest, latest_gate(actor.project, manuscript)
    assert version
    tab = request.GET.get("tab")
    if tab == "references":
        shown = _references(request, version)
    elif tab == "sentences":
        shown = _sentences(request, actor, version)
    elif tab == "versions":
        shown = {"page": paged(request, manuscript.versions.defer("sentences", "problems").order_by("-number"))}
    else:
        tab, shown = "gate", report_view(request, actor, gate)
    context = {
        "manuscript": manuscript,
        "version": version,
        "warnings": [problem for problem in version.problems if problem["severity"] == "warning"][:ROWS_ON_A_PAGE],
        "gate": gate,
        "standing": standing_of(gate),
        "references": reference_counts([version.pk])[version.pk],
        "claims": +by_status(live_claim_counts([actor.project.pk])[actor.project.pk]),
    }
    return page(request, actor, "manuscript", tab=tab, **context | shown)


def _references(request: HttpRequest, version: ManuscriptVersion) -> dict[str, Any]:
    worst = Case(When(retracted=True, then=-1), *(When(verdict=name, then=rank) for name, rank in SEVERITY.items()))
    return {"page": paged(request, version.citations.order_by(worst, "pk"))}


def _sentences(request: HttpRequest, actor: Actor, version: ManuscriptVersion) -> dict[str, Any]:
    shown = paged(request, [row | {"number": n} for n, row in enumerate(version.sentences) if row["keys"]])
    claims = defaultdict(list)
    covering = Claim.objects.filter(project=actor.project, sentence__in=[row["text"] for row in shown]).live()
    for claim in covering.only("sentence", "status").order_by("pk"):
        claims[claim.sentence].append(claim)
    return {"page": shown, "sentences": [row | {"claims": claims[row["text"]]} for row in shown]}


class UploadForm(forms.Form):
    name = forms.CharField(
        label=gettext_lazy("Name"),
        help_text=gettext_lazy("The same name again makes a new version. Left empty, it is the main file's name."),
        max_length=255,
        required=False,
        widget=forms.TextInput({"list": "names"}),
    )
    main = forms.CharField(
        label=gettext_lazy("Main file"),
        help_text=gettext_lazy("Only where more than one file could be it."),
        max_length=1000,
        required=False,
    )


def upload(request: HttpRequest, slug: str) -> HttpResponse:
    actor = actor_in(request, slug)
    form = UploadForm(request.POST if request.method == "POST" else None, initial=request.GET.dict())
    if form.is_valid():
        try:
            offline = not actor.project.network
            return perform(actor, "submission_hand_in", files=_files(request), offline=offline, **form.cleaned_data)
        except Refusal as refusal:
            form.add_error(None, str(refusal))
    names = actor.project.manuscripts.order_by("-handed_in_at").values_list("name", flat=True)[:50]
    return page(request, actor, "upload", form=form, names=names)


def _files(request: HttpRequest) -> list[dict[str, Any]]:
    files = request.FILES.getlist("files")
    if not files:
        raise Refusal("files_required", _("Choose at least one file."))
    if sum(file.size or 0 for file in files) > MOST_BYTES:
        raise TooLarge("upload_too_large", _("An upload is 100 MB at most. The figures can be left out."))
    return [{"path": file.name, "base64": b64encode(file.read()).decode()} for file in files]


@require_POST
def take_in(request: HttpRequest, pk: int) -> HttpResponse:
    actor, manuscript = own_row(request, Manuscript.objects, pk)
    papers = f"{reverse('admin:ledger_paper_changelist')}?project={actor.project.slug}"
    keys = request.POST.getlist("key")
    return perform(actor, "submission_take_in", then=onward(request, papers), manuscript=manuscript.name, keys=keys)
