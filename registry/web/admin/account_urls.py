"""The addresses for signing in, and for a project's settings and members."""

from django.urls import path
from django.views.decorators.cache import never_cache

from registry.web.admin import members, projects, signin
from registry.web.admin.site import View, public, site

PROJECT_PAGES: list[tuple[str, View, str]] = [
    ("settings/", projects.settings_page, "settings"),
    ("webhook/", projects.webhook, "webhook"),
    ("webhook/test/", projects.webhook_test, "webhook_test"),
    ("evidence/", projects.evidence, "evidence"),
    ("another/", projects.start, "project_start"),
    ("members/", members.members_page, "members"),
    ("members/<int:pk>/role/", members.change_role, "member_role"),
    ("members/<int:pk>/remove/", members.remove, "member_remove"),
    ("invitations/", members.invite, "invite"),
    ("invitations/<int:pk>/withdraw/", members.uninvite, "uninvite"),
    ("tokens/", members.token_create, "token_create"),
    ("tokens/<int:pk>/revoke/", members.token_revoke, "token_revoke"),
]

urlpatterns = [
    path("login/", public(signin.SignIn.as_view()), name="login"),
    path("enter/<str:secret>/", never_cache(public(signin.enter)), name="enter"),
    path("join/<str:secret>/", never_cache(public(signin.join)), name="join"),
    path("logout/", site.members_only(signin.sign_out), name="logout"),
    path("password/", site.members_only(signin.account_page), name="password"),
    *(path(f"projects/<slug:slug>/{route}", site.members_only(view), name=name) for route, view, name in PROJECT_PAGES),
]
