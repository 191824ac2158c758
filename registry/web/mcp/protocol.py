"""JSON-RPC messages, in both forms of MCP: after an `initialize` handshake, or each naming its own revision."""

from collections.abc import Mapping

from registry.web.mcp import methods
from registry.web.mcp.calls import ToolCalls
from registry_common.errors import Refusal
from registry_common.version import VERSION
from retrieval.records import Json

HANDSHAKE_REVISIONS = ("2025-03-26", "2025-06-18", "2025-11-25")
PER_REQUEST_REVISION = "2026-07-28"
REVISIONS = (*HANDSHAKE_REVISIONS, PER_REQUEST_REVISION)
META = "io.modelcontextprotocol/"

PARSE_ERROR, INVALID_REQUEST, METHOD_NOT_FOUND, INVALID_PARAMS = -32700, -32600, -32601, -32602
HEADER_MISMATCH, UNSUPPORTED_REVISION = -32020, -32022

SERVER = {"name": "research-registry", "version": VERSION}
OFFER = {"capabilities": {"tools": {}, "prompts": {}}, "instructions": methods.INSTRUCTIONS}
CACHED = ("server/discover", "tools/list", "prompts/list")


class ProtocolError(Exception):
    def __init__(self, code: int, message: str, status: int = 400, data: Json | None = None) -> None:
        super().__init__(message)
        self.status, self.error = status, {"code": code, "message": message} | ({"data": data} if data else {})

    def reply_to(self, request_id: object) -> Json:
        return {"jsonrpc": "2.0", "id": request_id, "error": self.error}


def answer(calls: ToolCalls, message: object, headers: Mapping[str, str]) -> tuple[int, Json | None]:
    """The HTTP status, and the reply if the message expects one."""
    if not (isinstance(message, dict) and message.get("jsonrpc") == "2.0" and isinstance(message.get("method"), str)):
        return 400, ProtocolError(INVALID_REQUEST, "This is not a JSON-RPC 2.0 request.").reply_to(None)
    method, params = message["method"], message.get("params") or {}
    if "id" not in message:
        if method == "notifications/cancelled" and isinstance(params, dict):
            calls.cancel(params.get("requestId"))
        return 202, None
    try:
        if not isinstance(params, dict):
            raise ProtocolError(INVALID_PARAMS, "params must be an object.")
        if method == "initialize" or _revision(params, headers) in HANDSHAKE_REVISIONS:
            result = _after_handshake(calls, message["id"], method, params)
        else:
            result = _per_request(calls, message["id"], method, params, headers)
    except ProtocolError as error:
        return error.status, error.reply_to(message["id"])
    return 200, {"jsonrpc": "2.0", "id": message["id"], "result": result}


def _stated_revision(params: Json) -> object:
    meta = params.get("_meta")
    return meta.get(f"{META}protocolVersion") if isinstance(meta, dict) else None


def _revision(params: Json, headers: Mapping[str, str]) -> str:
    revision = str(_stated_revision(params) or headers.get("MCP-Protocol-Version", HANDSHAKE_REVISIONS[0]))
    if revision not in REVISIONS:
        data = {"supported": REVISIONS, "requested": revision}
        raise ProtocolError(UNSUPPORTED_REVISION, "Unsupported protocol version", data=data)
    return revision


def _after_handshake(calls: ToolCalls, request_id: object, method: str, params: Json) -> Json:
    if method == "initialize":
        wanted = params.get("protocolVersion")
        agreed = wanted if wanted in HANDSHAKE_REVISIONS else HANDSHAKE_REVISIONS[-1]
        return {"protocolVersion": agreed, "serverInfo": SERVER, **OFFER}
    # In these revisions a 404 would mean that a session has ended.
    return {} if method == "ping" else _perform(calls, request_id, method, params, status_if_unknown=200)


def _per_request(calls: ToolCalls, request_id: object, method: str, params: Json, headers: Mapping[str, str]) -> Json:
    if not _stated_revision(params):
        raise ProtocolError(INVALID_PARAMS, f"params._meta lacks {META}protocolVersion.")
    # A gateway may have admitted the request by its headers alone.
    mirrored = {"MCP-Protocol-Version": PER_REQUEST_REVISION, "Mcp-Method": method, "Mcp-Name": params.get("name")}
    for header, value in mirrored.items():
        if value is not None and headers.get(header) != value:
            raise ProtocolError(HEADER_MISMATCH, f"The {header} header does not match the body.")
    calls.cancelled_by_leaving = True
    if method == "server/discover":
        result: Json = {"supportedVersions": REVISIONS, **OFFER}
    else:
        result = _perform(calls, request_id, method, params, status_if_unknown=404)
    caching = {"cacheScope": "private", "ttlMs": 60_000} if method in CACHED else {}
    result.update(caching, resultType="complete", _meta={f"{META}serverInfo": SERVER})
    return result


def _perform(calls: ToolCalls, request_id: object, method: str, params: Json, status_if_unknown: int) -> Json:
    if method != "tools/call" and method not in methods.METHODS:
        raise ProtocolError(METHOD_NOT_FOUND, f"There is no method {method!r}.", status_if_unknown)
    try:
        return calls.start(request_id, params) if method == "tools/call" else methods.METHODS[method](params)
    except Refusal as refusal:
        raise ProtocolError(INVALID_PARAMS, f"{refusal.code}: {refusal}", 200) from None
