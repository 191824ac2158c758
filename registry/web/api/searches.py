"""A saved search's files."""

from base64 import b64encode
from hashlib import sha256
from uuid import UUID

from django.http import HttpRequest, HttpResponse
from ninja import Router

from ledger.services.searches import FILES, search_file, search_named
from registry.web.api.calls import ERRORS, actor_in

router = Router(tags=["searches"])
CONTENT = {media_type: {"schema": {"type": "string"}} for _, media_type in FILES.values()}


@router.get(
    "/projects/{slug}/searches/{run_id}/{name}",
    response={200: None, **ERRORS},
    summary="Download a search",
    description=f"The name is one of {', '.join(name for name, _ in FILES.values())}.",
    openapi_extra={"responses": {200: {"description": "The file", "content": CONTENT}}},
)
def download_search(request: HttpRequest, slug: str, run_id: UUID, name: str) -> HttpResponse:
    content, media_type = search_file(search_named(actor_in(request, slug).project, run_id), name)
    headers = {"Content-Disposition": f'attachment; filename="{name}"', "Cache-Control": "private"}
    headers["Repr-Digest"] = f"sha-256=:{b64encode(sha256(content).digest()).decode()}:"  # RFC 9530
    return HttpResponse(content, content_type=media_type, headers=headers)
