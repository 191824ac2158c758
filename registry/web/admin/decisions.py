"""What a person decides about a blocker: a waiver, a doubt, vouching for numbers, or a number's source."""

from django import forms
from django.http import Http404, HttpRequest, HttpResponse
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy, ngettext
from django.views.decorators.http import require_POST

from ledger.models import Manuscript, Waiver
from ledger.services.audit_records import version_audit
from registry.web.admin.access import own_row
from registry.web.admin.jobs import call, perform
from registry.web.admin.pages import address_of, done, page, posted
from registry.web.admin.standing import with_waiver_status
from registry.web.admin.uploads import uploaded
from registry_common.errors import Refusal


@require_POST
def waive(request: HttpRequest, pk: int) -> HttpResponse:
    actor, manuscript = own_row(request, Manuscript.objects, pk)
    subjects = list(dict.fromkeys(request.POST.getlist("subject")))
    if not subjects:
        raise Refusal("nothing_chosen", _("Tick at least one entry."))
    call(actor, "waiver_grant", manuscript=manuscript.name, subjects=subjects, reason=posted(request, "reason"))
    count = len(subjects)
    told = ngettext("%(count)d blocker is waived.", "%(count)d blockers are waived.", count) % {"count": count}
    return done(request, told, address_of(manuscript))


def waiver_page(request: HttpRequest, pk: int) -> HttpResponse:
    actor, waiver = own_row(request, Waiver.objects, pk)
    return page(request, actor, "waiver", waiver=with_waiver_status(Waiver.objects.all(), waiver.project_id).get(pk=pk))


@require_POST
def withdraw(request: HttpRequest, pk: int) -> HttpResponse:
    actor, waiver = own_row(request, Waiver.objects, pk)
    call(actor, "waiver_withdraw", waiver_id=waiver.pk)
    return done(request, _("The waiver is withdrawn."), address_of(waiver))


@require_POST
def judge_doubt(request: HttpRequest, pk: int) -> HttpResponse:
    actor, manuscript = own_row(request, Manuscript.objects, pk)
    subject, outcome = posted(request, "subject"), posted(request, "outcome")
    call(
        actor,
        "doubt_judge",
        manuscript=manuscript.name,
        subject=subject,
        outcome=outcome,
        note=posted(request, "reason"),
    )
    if outcome == "accepted":
        return done(request, _("You have judged the citation right."), address_of(manuscript))
    return done(
        request, _("You have judged the citation wrong. It blocks until it is corrected."), address_of(manuscript)
    )


@require_POST
def vouch(request: HttpRequest, pk: int) -> HttpResponse:
    actor, manuscript = own_row(request, Manuscript.objects, pk)
    subject, outcome = posted(request, "subject"), posted(request, "outcome") or "accepted"
    others = [other for other in request.POST.getlist("other") if other != subject]
    call(actor, "numbers_vouch", manuscript=manuscript.name, subject=subject, others=others, outcome=outcome)
    told = _("You have vouched for these numbers.") if outcome == "accepted" else _("Nobody vouches for them now.")
    return done(request, told, address_of(manuscript))


class PinForm(forms.Form):
    file = forms.CharField(
        label=gettext_lazy("Result file"),
        help_text=gettext_lazy("Its path among the results. Leave it empty to take an earlier pointer away."),
        required=False,
        widget=forms.TextInput({"list": "files", "autofocus": True}),
    )
    place = forms.CharField(
        label=gettext_lazy("Place in the file"),
        help_text=gettext_lazy("A key such as test.f1, or a row and a column such as “ours f1”. It may be left empty."),
        required=False,
    )


def pin(request: HttpRequest, pk: int) -> HttpResponse:
    actor, manuscript = own_row(request, Manuscript.objects.select_related("latest"), pk)
    assert manuscript.latest
    audit, number_id = version_audit(manuscript.latest), request.GET.get("number")
    number = next((row for row in audit["numbers"] if row["number_id"] == number_id), None)
    if number is None:
        raise Http404
    earlier = actor.project.numberpins.filter(number_id=number_id).values("file", "place").order_by("pk").last()
    form = PinForm(request.POST if request.method == "POST" else None, initial=dict(earlier or {}))
    if form.is_valid():
        call(actor, "number_pin", manuscript=manuscript.name, number_id=number_id, **form.cleaned_data)
        if results := uploaded(request, "result_files")["result_files"]:
            return perform(request, actor, "gate_check", manuscript=manuscript.name, result_files=results)
        told = _("The pointer is kept. Run the gate with the results to have the number traced there.")
        return done(request, told, address_of(manuscript))
    return page(request, actor, "pin", manuscript=manuscript, number=number, form=form, files=audit["results"]["used"])
