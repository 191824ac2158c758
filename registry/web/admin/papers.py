"""A paper: its verdict, its texts, and what leans on it."""

from django import forms
from django.http import HttpRequest, HttpResponse
from django.urls import reverse
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy
from django.views.decorators.http import require_POST

from ledger.models import Claim, Paper
from ledger.rules.works import WorkIdentity
from ledger.services.notifications import Dependents
from registry.operations.papers import PaperRow
from registry.web.admin.access import actor_in, own_row
from registry.web.admin.jobs import call, perform
from registry.web.admin.pages import done, page, paged, refusal_text
from registry.web.admin.references import reference_view
from registry_common.errors import Refusal


def paper_page(request: HttpRequest, pk: int) -> HttpResponse:
    actor, paper = own_row(request, Paper.objects, pk)
    claims = Claim.objects.filter(paper=paper).live().order_by("pk")
    work = WorkIdentity.of(paper.reference, paper.finding)
    wanted = request.GET.get("find", "").strip()[:4000]
    context = {
        "paper": paper,
        "citing": Dependents(actor.project).sentences_on([work], claims.only("sentence", "statement")),
        "wanted": wanted,
        "passages": wanted and call(actor, "paper_passages", paper_id=paper.public_id, statement=wanted)["passages"],
        "known": PaperRow.of(paper),
        "documents": paper.documents.defer("pages", "labels").order_by("-pk"),
        "page": paged(request, claims),
        "note": paper.notes.order_by("pk").last(),
    }
    return page(request, actor, "paper", **context, **reference_view(paper))


@require_POST
def remove(request: HttpRequest, pk: int) -> HttpResponse:
    actor, paper = own_row(request, Paper.objects, pk)
    call(actor, "paper_remove", paper_id=paper.public_id)
    papers = f"{reverse('admin:ledger_paper_changelist')}?project={actor.project.slug}"
    return done(request, _("%(paper)s is removed.") % {"paper": paper.public_id}, papers)


class PaperForm(forms.Form):
    """The arguments of `paper_ingest`, which checks them."""

    identifier = forms.CharField(
        label=gettext_lazy("Identifier"),
        help_text=gettext_lazy("A DOI, an arXiv id or a link to either. It is enough by itself."),
        required=False,
    )
    title = forms.CharField(label=gettext_lazy("Title"), required=False)
    authors = forms.CharField(
        label=gettext_lazy("Authors"), help_text=gettext_lazy("With a semicolon between names."), required=False
    )
    year = forms.IntegerField(label=gettext_lazy("Year"), required=False)
    venue = forms.CharField(label=gettext_lazy("Venue"), required=False)

    def clean(self) -> None:
        if not self.errors and not (self.cleaned_data["identifier"] or self.cleaned_data["title"]):
            raise forms.ValidationError(_("Give an identifier, a title, or both."))


def add(request: HttpRequest, slug: str) -> HttpResponse:
    actor, form = actor_in(request, slug), PaperForm(request.POST or None)
    if form.is_valid():
        try:
            return perform(
                request, actor, "paper_ingest", **{name: value for name, value in form.cleaned_data.items() if value}
            )
        except Refusal as refusal:
            form.add_error(None, refusal_text(refusal))
    return page(request, actor, "paper_add", form=form)
