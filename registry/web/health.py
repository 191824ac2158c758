"""`/healthz`, for a container's health check and for monitoring."""

from django.conf import settings
from django.db import DatabaseError, InterfaceError
from django.http import HttpRequest, JsonResponse
from django.views.decorators.http import require_safe

from ledger import guards
from registry.instance.status import why_jobs_wait
from registry_common.errors import Refusal


@require_safe
def healthz(request: HttpRequest) -> JsonResponse:
    """Healthy means that the database answers and still has its guards.

    A team's missing worker is only a warning, because restarting the web server would not bring it back.
    """
    try:
        guards.require()
        warnings = why_jobs_wait() if settings.REDIS_URL else []
    except Refusal as refusal:
        return JsonResponse({"status": refusal.code}, status=503)
    except (DatabaseError, InterfaceError):
        return JsonResponse({"status": "database_unavailable"}, status=503)
    return JsonResponse({"status": "ok", "warnings": warnings} if warnings else {"status": "ok"})
