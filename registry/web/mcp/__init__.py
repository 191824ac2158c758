"""`/mcp`: the Model Context Protocol over streamable HTTP, with no sessions and plain JSON replies."""

from urllib.parse import urlsplit

from django.http import HttpRequest, HttpResponse, JsonResponse
from django.views.decorators.csrf import csrf_exempt
from django.views.decorators.http import require_POST
from ninja.errors import AuthenticationError

from ledger.services.actors import Actor
from registry.web.api import as_refusal
from registry.web.api.calls import TokenAuth, json_body
from registry.web.mcp.calls import ToolCalls
from registry.web.mcp.protocol import INVALID_REQUEST, PARSE_ERROR, ProtocolError, answer
from registry_common.errors import Forbidden


@csrf_exempt
@require_POST
def mcp(request: HttpRequest) -> HttpResponse:
    try:
        return _reply(request, ToolCalls(request, _caller(request)), json_body(request))
    except Exception as problem:
        return _refused(problem)


def _reply(request: HttpRequest, calls: ToolCalls, body: object) -> HttpResponse:
    reply: object
    if isinstance(body, list) and body:  # revision 2025-03-26 has batches
        status, reply = 200, [each for message in body if (each := answer(calls, message, request.headers)[1])]
    else:
        status, reply = answer(calls, body, request.headers)
    if not reply:
        return HttpResponse(status=202)
    return calls.reply_when_ended(lambda: JsonResponse(reply, status=status, safe=False))


def _caller(request: HttpRequest) -> Actor:
    origin = request.headers.get("Origin")
    if origin and urlsplit(origin).netloc != request.get_host():
        raise Forbidden("foreign_origin", "Pages of other sites may not call this server.")
    if not (member := TokenAuth()(request)):
        raise AuthenticationError
    return Actor.of(member, "token")


def _refused(problem: Exception) -> HttpResponse:
    refusal = as_refusal(problem)
    code = PARSE_ERROR if refusal.code == "invalid_json" else INVALID_REQUEST
    challenge = {"WWW-Authenticate": "Bearer"} if refusal.status == 401 else {}
    body = ProtocolError(code, f"{refusal.code}: {refusal}").reply_to(None)
    return JsonResponse(body, status=refusal.status, headers=challenge)
