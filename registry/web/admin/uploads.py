"""Handing in a manuscript, its results and the PDFs of what it cites, and the questions that this can raise."""

from base64 import b64encode
from uuid import UUID

from django import forms
from django.http import Http404, HttpRequest, HttpResponse
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from ledger.manuscripts.mains import SeveralMains
from ledger.manuscripts.reading import narrow
from ledger.models import Manuscript
from registry.models import Job
from registry.operations.inputs import ManuscriptFiles
from registry.web.admin.access import actor_in, own_row
from registry.web.admin.jobs import perform
from registry.web.admin.pages import page, posted, refusal_text
from registry_common.errors import Refusal, TooLarge
from retrieval.records import Json

MOST_BYTES = 100 * 2**20
EVIDENCE_FIELDS = ("result_files", "library_files")


class UploadForm(forms.Form):
    name = forms.CharField(
        label=gettext_lazy("Name"),
        help_text=gettext_lazy(
            "Left empty, a new version is recognised by its text, and you are asked if that is unsure."
        ),
        max_length=255,
        required=False,
        widget=forms.TextInput({"list": "names"}),
    )


def upload(request: HttpRequest, slug: str) -> HttpResponse:
    actor = actor_in(request, slug)
    form = UploadForm(request.POST if request.method == "POST" else None, initial=request.GET.dict())
    if form.is_valid():
        try:
            files = uploaded(request, "files", *EVIDENCE_FIELDS)
            if not files["files"]:
                raise Refusal("files_required", _("Choose at least one file."))
            return perform(request, actor, "gate_check", manuscript=form.cleaned_data["name"], **files)
        except Refusal as refusal:
            form.add_error(None, refusal_text(refusal))
    return page(request, actor, "upload", form=form, manuscripts=_in_use(actor.project.pk))


def add_evidence(request: HttpRequest, pk: int) -> HttpResponse:
    """Runs the gate on the stored version, with results or PDFs."""
    actor, manuscript = own_row(request, Manuscript.objects, pk)
    if request.method != "POST":
        return page(request, actor, "add_evidence", manuscript=manuscript)
    files = uploaded(request, *EVIDENCE_FIELDS)
    if not any(files.values()):
        raise Refusal("files_required", _("Choose at least one file."))
    return perform(request, actor, "gate_check", manuscript=manuscript.name, **files)


def answer(request: HttpRequest, pk: UUID) -> HttpResponse:
    """A job that stopped to ask has kept its files, so they are not uploaded twice."""
    actor, job = own_row(request, Job.objects.filter(status=Job.Status.FAILED), pk)
    if not job.arguments or job.member != actor.member or not job.error:
        raise Http404
    asks_for_main = job.error["code"] == "several_mains"
    if request.method != "POST":
        choices = {"mains": _main_files(job.arguments)} if asks_for_main else {"manuscripts": _in_use(job.project_id)}
        return page(request, actor, "answer", **choices)
    field = "main" if asks_for_main else "manuscript"
    chosen = posted(request, field) or _unused_name(request, job.project_id)
    reply = perform(request, actor, job.tool, **job.arguments | {field: chosen})
    Job.objects.filter(pk=job.pk).update(arguments={})
    return reply


def _main_files(arguments: Json) -> list[str]:
    try:
        return [narrow(ManuscriptFiles.model_validate({"files": arguments["files"]}).submission()).main]
    except SeveralMains as several:
        return several.candidates


def _unused_name(request: HttpRequest, project: int) -> str:
    name = posted(request, "new_name")
    if not name or Manuscript.objects.filter(project=project, name=name).exists():
        raise Refusal("name_required", _("Give it a name that no other manuscript of the project has."))
    return name


def _in_use(project: int) -> list[Json]:
    manuscripts = Manuscript.objects.filter(project=project, archived=False).order_by("-handed_in_at")
    return [dict(row) for row in manuscripts.values("name", "latest__title")[:50]]


def uploaded(request: HttpRequest, *fields: str) -> Json:
    files = {field: request.FILES.getlist(field) for field in fields}
    if sum(file.size or 0 for chosen in files.values() for file in chosen) > MOST_BYTES:
        raise TooLarge("upload_too_large", _("An upload is 100 MB at most. The figures can be left out."))
    return {
        field: [{"path": file.name, "base64": b64encode(file.read()).decode()} for file in chosen]
        for field, chosen in files.items()
    }
