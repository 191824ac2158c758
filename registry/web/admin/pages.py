"""What the views share: drawing a page, reading a form, and going on after an action."""

from typing import Any
from urllib.parse import urlsplit

from django import forms
from django.contrib import messages
from django.core.paginator import Page, Paginator
from django.db.models import Model
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse

from ledger.services.actors import OWNERS, REVIEWERS, Actor
from registry.reports.template_tags import advice
from registry.reports.translation import translated
from registry.web.admin.access import LAST_PROJECT, actors
from registry_common.errors import Refusal

ROWS_ON_A_PAGE = 50


def frame(request: HttpRequest, actor: Actor | None) -> dict[str, Any]:
    """What the navigation needs, and what decides which buttons to draw. The operations decide what is allowed."""
    if actor is None:
        return {}
    if request.session.get(LAST_PROJECT) != actor.project.pk:
        request.session[LAST_PROJECT] = actor.project.pk
    return {
        "project": actor.project,
        "member": actor.member,
        "slugs": sorted(each.project.slug for each in actors(request).values()),
        "is_owner": actor.may(OWNERS),
        "is_reviewer": actor.may(REVIEWERS),
    }


def page(request: HttpRequest, actor: Actor | None, name: str, /, **context: Any) -> HttpResponse:
    return render(request, f"admin/{name}.html", frame(request, actor) | context)


def paged(request: HttpRequest, rows: Any, size: int = ROWS_ON_A_PAGE) -> Page[Any]:
    return Paginator(rows, size).get_page(request.GET.get("p"))


def address_of(row: Model) -> str:
    return reverse(f"admin:{row._meta.app_label}_{row._meta.model_name}_change", args=[row.pk])


def posted(request: HttpRequest, name: str, max_length: int = 2000) -> str:
    """A short text of the form. One that cannot be stored raises a ValidationError, which the site shows."""
    return str(forms.CharField(max_length=max_length, required=False).clean(request.POST.get(name)))


def local(address: str) -> str:
    """The address if it is one of the admin's own, and otherwise nothing."""
    return address if address.startswith("/admin/") and address.isprintable() and len(address) < 2000 else ""


def origin(request: HttpRequest) -> str:
    """The admin's page from which the form was sent, if the browser names it."""
    return local(urlsplit(request.headers.get("Referer", ""))._replace(scheme="", netloc="").geturl())


def onward(request: HttpRequest, otherwise: str) -> str:
    """Where the form asks to go next: the queue's forms name its next item."""
    return local(request.POST.get("next", "")) or otherwise


def done(request: HttpRequest, message: str, otherwise: str) -> HttpResponse:
    messages.success(request, message)
    return redirect(onward(request, otherwise))


def back_with(request: HttpRequest, message: str, form_page: str) -> HttpResponse:
    """Shows a refusal above its form. The tag tells the page's script to put back what was typed."""
    messages.error(request, message, extra_tags="refusal")
    return redirect(form_page)


def refusal_text(refusal: Refusal) -> str:
    return f"{translated(refusal.message)} {advice(refusal.hint)}".strip()
