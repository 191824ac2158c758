"""Getting in: one-time links, passwords and invitations."""

from typing import Any

from django import forms
from django.conf import settings
from django.contrib import auth, messages
from django.contrib.auth.forms import AuthenticationForm, PasswordChangeForm, SetPasswordForm
from django.contrib.auth.models import User
from django.contrib.auth.views import LoginView
from django.core.exceptions import ValidationError
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.urls import reverse
from django.utils import timezone
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy
from django.views.decorators.http import require_POST

from registry.accounts.addresses import normal_address
from registry.accounts.attempts import attempt_allowed, attempts_forgive
from registry.accounts.members import invitation_accept, invitation_for
from registry.accounts.users import LOCAL_OWNER, local_owner_address_set, sign_in_link_for, sign_in_link_use, user_named
from registry.web.admin.access import LAST_PROJECT, user_of, usual_actor
from registry.web.admin.pages import done, local, page

LINK_USED_AT = "link_used_at"
RESET_SECONDS = 15 * 60  # for so long after a sign-in link, a forgotten password can be replaced


def _address(request: HttpRequest) -> str:
    """Behind our proxy, the last address is the one that the proxy added. A client can write any of the others."""
    forwarded = request.headers.get("X-Forwarded-For", "") if settings.SECURE_PROXY_SSL_HEADER else ""
    return forwarded.rpartition(",")[2].strip() or str(request.META.get("REMOTE_ADDR", ""))


class SignInForm(AuthenticationForm):
    error_messages = {**AuthenticationForm.error_messages, "invalid_login": gettext_lazy("Wrong address or password.")}

    def clean_username(self) -> str:
        typed = self.cleaned_data["username"]
        user = user_named(typed)
        return user.username if user else normal_address(typed)

    def clean(self) -> dict[str, Any]:
        if self.errors:
            return self.cleaned_data
        assert self.request
        username = self.cleaned_data["username"]
        if not attempt_allowed(username, _address(self.request)):
            raise ValidationError(_("Too many attempts. Wait 15 minutes, or use a sign-in link."), "throttled")
        cleaned = super().clean()
        attempts_forgive(username)
        return cleaned


class SignIn(LoginView):
    form_class, template_name, next_page = SignInForm, "admin/sign_in.html", "admin:index"

    def form_invalid(self, form: AuthenticationForm) -> HttpResponse:
        status = 429 if form.has_error("__all__", "throttled") else 200
        return self.render_to_response(self.get_context_data(form=form), status=status)


def enter(request: HttpRequest, secret: str) -> HttpResponse:
    """Opening the link only shows a button, because chat and mail programs open links to preview them."""
    link = sign_in_link_for(secret)
    if link and request.method != "POST":
        return page(request, None, "enter", holder=link.user)
    if link and sign_in_link_use(link):
        auth.login(request, link.user)
        attempts_forgive(link.user.username)
        request.session[LINK_USED_AT] = timezone.now().timestamp()
    elif not request.user.is_active:
        messages.error(request, _("That sign-in link has been used or has expired."))
    return redirect("admin:index")


def stale_form(request: HttpRequest, reason: str = "") -> HttpResponse:
    """In place of Django's CSRF page. Signing in ends the tokens of the forms that other tabs have open."""
    if request.user.is_active and request.path == reverse("admin:login"):
        return redirect(local(request.POST.get("next", "")) or "admin:index")
    message = _("That page was out of date, so nothing was done. Go back, reload it and try again.")
    reply = page(request, None, "refused", message=message)
    reply.status_code = 403
    return reply


@require_POST
def sign_out(request: HttpRequest) -> HttpResponse:
    auth.logout(request)
    return redirect("admin:login")


class AddressForm(forms.Form):
    address = forms.CharField(
        label=gettext_lazy("Your address"),
        help_text=gettext_lazy("News of retractions goes there, and you can sign in with it."),
        required=False,
    )


def account_page(request: HttpRequest) -> HttpResponse:
    user = user_of(request)
    is_local_owner, sent_address = user.username == LOCAL_OWNER, "address" in request.POST
    address_form = AddressForm(request.POST if sent_address else None, initial={"address": user.email})
    if is_local_owner and address_form.is_valid():
        local_owner_address_set(user, address_form.cleaned_data["address"])
        return done(request, _("Your address is saved."), request.path)

    came_by_link = timezone.now().timestamp() - request.session.get(LINK_USED_AT, 0) < RESET_SECONDS
    form_class = PasswordChangeForm if user.has_usable_password() and not came_by_link else SetPasswordForm
    form = form_class(user, None if sent_address else request.POST or None)
    if form.is_valid():
        auth.update_session_auth_hash(request, form.save())
        request.session.pop(LINK_USED_AT, None)
        return done(request, _("Your password is set, and your other sessions have ended."), "admin:index")
    return page(request, usual_actor(request), "password", form=form, address_form=is_local_owner and address_form)


def join(request: HttpRequest, secret: str) -> HttpResponse:
    invitation = invitation_for(secret)
    invitee = user_named(invitation.email)
    is_invitee = request.user.is_active and request.user == invitee
    form = None
    if invitee is None:
        form = SetPasswordForm(User(username=invitation.email, email=invitation.email), request.POST or None)
    if request.method == "POST" and (is_invitee or (form and form.is_valid())):
        member = invitation_accept(secret, form.save(commit=False) if form else user_of(request))
        if form:
            auth.login(request, member.user)
        request.session[LAST_PROJECT] = member.project_id
        return done(request, _("Welcome to %(project)s.") % {"project": member.project}, "admin:index")
    return page(request, None, "join", invitation=invitation, form=form, is_invitee=is_invitee)
