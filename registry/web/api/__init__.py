"""The REST API. Every module in this package that has a `router` is part of it."""

import logging
import pkgutil
from http import HTTPStatus
from importlib import import_module
from typing import Any

from django.core.exceptions import RequestDataTooBig
from django.db import InterfaceError, OperationalError
from django.http import HttpRequest, HttpResponse, UnreadablePostError
from django.shortcuts import render
from django.views.decorators.csrf import csrf_exempt
from ninja import NinjaAPI, Swagger
from ninja.errors import AuthenticationError, ValidationError

from registry.instance.disks import full_disk
from registry.operations.base import describe_errors
from registry.operations.catalogue import operation_named
from registry.web.api.calls import TokenAuth, error_reply
from registry_common.errors import Fault, Missing, Refusal, TooLarge, Unavailable
from registry_common.version import VERSION

log = logging.getLogger(__name__)


class LocalSwagger(Swagger):
    """Ninja's own page, from its packaged files rather than from another host."""

    def render_page(self, request: HttpRequest, api: NinjaAPI, **kwargs: Any) -> HttpResponse:
        options = '{"url": "openapi.json", "layout": "BaseLayout", "deepLinking": true, "validatorUrl": null}'
        return render(request, self.template, {"swagger_settings": options, "api": api})


class RegistryAPI(NinjaAPI):
    def get_openapi_schema(self, **options: Any) -> Any:
        """Every error has the form of a 400."""
        schema = super().get_openapi_schema(**options)
        for methods in schema["paths"].values():
            for responses in (operation["responses"] for operation in methods.values()):
                for status in (401, 403, 404, 409, 413, 429, 502, 503, 504):
                    responses[status] = responses[400] | {"description": HTTPStatus(status).phrase}
        return schema


api = RegistryAPI(
    title="research-registry", version=VERSION, auth=TokenAuth(), docs=LocalSwagger(), urls_namespace="api"
)
for module in pkgutil.iter_modules(__path__):
    if router := getattr(import_module(f"{__name__}.{module.name}"), "router", None):
        api.add_router("", router)


class Unauthorized(Refusal):
    status = 401


def as_refusal(problem: Exception) -> Refusal:
    match problem:
        case Refusal():
            return problem
        case AuthenticationError():
            hint = "Send `Authorization: Bearer TOKEN`; `research-registry token create` makes one."
            return Unauthorized("unauthorized", "The token is missing, wrong or revoked.", hint)
        case ValidationError():
            return Refusal("invalid_arguments", describe_errors(problem.errors))
        case RequestDataTooBig():
            return TooLarge("request_too_large", "A request's body is limited to 200 MB.")
        case UnreadablePostError():
            return Refusal("request_cut_off", "The request's body did not arrive whole.")
        case _ if refusal := full_disk(problem):
            log.error("%s", refusal)  # with the path, which is not a caller's business
            return Unavailable("database_unavailable", "The server's disk is full.", "Tell whoever runs it.")
        case OperationalError() | InterfaceError():
            log.error("The database is unavailable: %s", problem)
            return Unavailable("database_unavailable", "The database cannot be reached or written.", "Try again.")
    log.error("A request failed", exc_info=problem)
    return Fault("internal_error", "The request failed on a fault of ours.", "The server's log has it.")


def _handler(request: HttpRequest, problem: Any) -> HttpResponse:
    reply = error_reply(as_refusal(problem))
    if reply.status_code == 401:
        reply["WWW-Authenticate"] = "Bearer"
    return reply


for kind in (Exception, AuthenticationError, ValidationError):
    api.add_exception_handler(kind, _handler)


@csrf_exempt
def no_such_route(request: HttpRequest, rest: str) -> HttpResponse:
    """Keeps a mistyped address, or tool, from being answered with a page of HTML."""
    refusal: Refusal = Missing("not_found", "There is no such address.", "See /api/v1/docs.")
    if "/tools/" in rest:
        try:
            operation_named(rest.rpartition("/tools/")[2])
        except Missing as unknown:
            refusal = unknown
    return error_reply(refusal)
