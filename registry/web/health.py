from django.db import DatabaseError, InterfaceError
from django.http import HttpRequest, JsonResponse
from django.views.decorators.http import require_safe

from ledger import guards
from registry_common.errors import Refusal


@require_safe
def healthz(request: HttpRequest) -> JsonResponse:
    """Healthy means that the database answers and still has its guards."""
    try:
        guards.require()
    except Refusal as refusal:
        return JsonResponse({"status": refusal.code}, status=503)
    except (DatabaseError, InterfaceError):
        return JsonResponse({"status": "database_unavailable"}, status=503)
    return JsonResponse({"status": "ok"})
