"""The site: who gets in, and how a refusal is shown."""

from collections.abc import Callable
from functools import wraps
from typing import Any

from django.contrib import admin
from django.core.exceptions import ValidationError
from django.http import Http404, HttpRequest, HttpResponse
from django.utils.translation import gettext as _

from registry.web.admin.access import LAST_PROJECT, actors
from registry.web.admin.pages import back_with, origin, page, refusal_text
from registry_common.errors import Forbidden, Refusal

View = Callable[..., HttpResponse]
OWN_HOST_ONLY = "default-src 'self'; form-action 'self'; frame-ancestors 'none'; base-uri 'none'"


class Site(admin.AdminSite):
    def has_permission(self, request: HttpRequest) -> bool:
        """Membership of each project decides the rest. Staff and superusers have no more than anyone."""
        return request.user.is_active

    def each_context(self, request: HttpRequest) -> dict[str, Any]:
        return {}

    def members_only(self, view: Callable[..., Any]) -> View:
        return self.admin_view(public(view))


def public(view: Callable[..., Any]) -> View:
    @wraps(view)
    def shown(request: HttpRequest, **arguments: Any) -> HttpResponse:
        try:
            reply: HttpResponse = view(request, **arguments)
        except Http404:
            reply = _refused(request, _("There is no such page in your projects."), 404)
        except Forbidden as refusal:
            reply = _refused(request, refusal_text(refusal), refusal.status)
        except Refusal as refusal:
            reply = _back_with(request, refusal_text(refusal), refusal.status)
        except ValidationError as invalid:
            reply = _back_with(request, " ".join(invalid.messages), 400)
        if reply.status_code == 405:  # a form's address, which signing in again leads back to
            reply.content = _refused(request, _("Nothing was done. Go back, and try again."), 405).content
        reply["Content-Security-Policy"] = OWN_HOST_ONLY
        return reply

    return shown


def _refused(request: HttpRequest, message: str, status: int) -> HttpResponse:
    actor = actors(request).get(request.session.get(LAST_PROJECT, 0))
    reply = page(request, actor, "refused", message=message)
    reply.status_code = status
    return reply


def _back_with(request: HttpRequest, message: str, status: int) -> HttpResponse:
    """Shows the refusal above the page whose form was sent."""
    if request.method != "POST" or not origin(request):
        return _refused(request, message, status)
    return back_with(request, message, origin(request))


site = Site()
