from django.urls import include, path
from django.views.generic import RedirectView

from registry.web.api import api, no_such_route
from registry.web.health import healthz
from registry.web.mcp import mcp

urlpatterns = [
    path("", RedirectView.as_view(url="/admin/")),
    path("admin/", include("registry.web.admin.urls")),
    path("api/v1/", api.urls),
    path("api/v1/<path:rest>", no_such_route),
    path("mcp", mcp),
    path("healthz", healthz),
]
