"""Sign-in links, passwords, the throttle, invitations, roles and tokens."""

import json
import re
from datetime import timedelta
from urllib.parse import urlsplit

import pytest
from django.contrib.auth.models import User
from django.test import Client
from django.utils import timezone

from ledger.services.actors import Actor
from ledger.services.projects import project_create
from registry.accounts import attempts
from registry.accounts.members import member_remove, member_role_change
from registry.accounts.users import command_actor, sign_in_link, token_create, token_holder, user_for
from registry.models import Invitation, SignInAttempt, SignInLink, Webhook
from registry.notifications.webhooks import signed_headers

PASSWORD = "nine waves and a harbour"
NEW = {"new_password1": PASSWORD, "new_password2": PASSWORD}


def is_in(client):
    return client.get("/admin/").status_code == 200


def try_password(password, username="owner@example.org", **request):
    return Client().post("/admin/login/", {"username": username, "password": password}, **request).status_code


@pytest.fixture
def user(owner):
    owner.member.user.set_password(PASSWORD)
    owner.member.user.save()
    return owner.member.user


@pytest.fixture
def invite(owner, visit):
    def link(email, role="auditor"):
        reply = visit(owner).post("/admin/projects/lab/invitations/", {"email": email, "role": role}, follow=True)
        return re.search(r"/admin/join/[\w-]+/", reply.text)[0]

    return link


def test_a_link_works_once_and_a_preview_does_not_spend_it(user):
    link, first, second = urlsplit(sign_in_link(user)).path, Client(), Client()
    assert "signs you in as owner@example.org" in second.get(link, follow=True).text
    first.post(link)
    assert "has been used or has expired" in second.get(link, follow=True).text
    assert (is_in(first), is_in(second)) == (True, False)
    first.post("/admin/logout/")
    assert not is_in(first)


def test_an_old_link_is_refused(user, client):
    link = urlsplit(sign_in_link(user)).path
    SignInLink.objects.update(expires_at=timezone.now())
    client.post(link)
    assert not is_in(client)


def test_an_address_signs_in_however_it_is_capitalised_and_is_sent_to_no_other_site(user, client):
    form = {"username": " Owner@Example.org", "password": PASSWORD, "next": "https://example.net/"}
    assert client.post("/admin/login/", form).url == "/admin/"


def test_guessing_stops_even_the_right_password_until_the_window_has_passed(user):
    assert [try_password("wrong", REMOTE_ADDR=f"192.0.2.{n}") for n in range(11)] == [200] * 10 + [429]
    assert try_password(PASSWORD) == 429
    assert try_password("wrong", username="other@example.org") == 200
    SignInAttempt.objects.update(at=timezone.now() - attempts.WINDOW - timedelta(seconds=1))
    assert try_password(PASSWORD) == 302


def test_a_link_lets_a_throttled_member_in(user, client):
    assert [try_password("wrong") for _ in range(11)][-1] == 429
    client.post(urlsplit(sign_in_link(user)).path)
    assert (is_in(client), try_password(PASSWORD)) == (True, 302)


@pytest.mark.parametrize("proxy", [None, ("HTTP_X_FORWARDED_PROTO", "https")])
def test_one_address_cannot_try_many_accounts_whatever_it_says_of_itself(user, settings, monkeypatch, proxy):
    settings.SECURE_PROXY_SSL_HEADER = proxy
    monkeypatch.setattr(attempts, "MOST_FROM_AN_ADDRESS", 2)
    said = [{"X-Forwarded-For": f"192.0.2.{n}, 198.51.100.1"} for n in range(3)]
    assert [try_password("wrong", f"{n}@example.org", headers=said[n]) for n in range(3)] == [200, 200, 429]
    assert try_password(PASSWORD, headers={"X-Forwarded-For": "198.51.100.2"}) == (302 if proxy else 429)


def test_a_password_is_replaced_with_the_old_one_or_just_after_a_link(user, owner, visit, client):
    old_session, other = visit(owner), dict.fromkeys(NEW, f"{PASSWORD}!")
    assert old_session.post("/admin/password/", other).status_code == 200
    client.post(urlsplit(sign_in_link(user)).path)
    assert "too short" in client.post("/admin/password/", dict.fromkeys(NEW, "x9!")).text
    assert client.post("/admin/password/", other).status_code == 302
    assert (is_in(client), is_in(old_session), try_password(f"{PASSWORD}!")) == (True, False, 302)


def test_an_invitation_makes_one_member_with_its_role(project, invite, client):
    link = invite("New@Example.org")
    assert "Join lab" in client.get(link).text
    assert not User.objects.filter(username="new@example.org").exists()
    assert "Welcome to lab" in client.post(link, NEW, follow=True).text
    assert project.members.get(user__username="new@example.org").role == "auditor"
    assert (try_password(PASSWORD, "new@example.org"), Client().post(link, NEW).status_code) == (302, 404)
    assert [event.kind for event in project.events.order_by("seq")][-2:] == ["member.invited", "member.joined"]


def test_an_invitation_never_opens_an_account_that_exists(project, owner, outsider, invite, visit, client):
    link = invite("outsider@example.org")
    for holder in (client, visit(owner)):
        assert "Sign in to accept" in holder.post(link, NEW).text
    assert (is_in(client), try_password(PASSWORD, "outsider@example.org"), project.members.count()) == (False, 200, 1)
    visit(outsider).post(link)
    assert project.members.count() == 2


@pytest.mark.parametrize("ending", ["expired", "withdrawn", "replaced", "its sender is demoted"])
def test_an_invitation_ends(owner, auditor, invite, visit, client, ending):
    link = invite("new@example.org", "owner")
    if ending == "expired":
        Invitation.objects.update(expires_at=timezone.now())
    elif ending == "withdrawn":
        visit(owner).post(f"/admin/projects/lab/invitations/{Invitation.objects.get().pk}/withdraw/")
    elif ending == "replaced":
        invite("new@example.org", "author")
    else:
        for actor, role in ((auditor, "owner"), (owner, "author")):
            reply = visit(owner).post(
                f"/admin/projects/lab/members/{actor.member.pk}/role/", {"role": role}, follow=True
            )
        assert "are withdrawn: new@example.org" in reply.text
        visit(auditor).post(f"/admin/projects/lab/members/{owner.member.pk}/role/", {"role": "owner"})
    assert client.post(link, NEW).status_code == 404


@pytest.mark.parametrize("deed", ["role", "remove"])
def test_the_last_owner_stays(project, owner, visit, deed):
    reply = visit(owner).post(f"/admin/projects/lab/members/{owner.member.pk}/{deed}/", {"role": "author"})
    assert (reply.status_code, project.members.get().role) == (409, "owner")


def test_a_removed_member_loses_their_pages_and_tokens_at_once(owner, author, visit):
    theirs, token = visit(author), token_create(author)
    assert theirs.get("/admin/ledger/claim/").status_code == 200
    visit(owner).post(f"/admin/projects/lab/members/{author.member.pk}/remove/")
    assert (theirs.get("/admin/ledger/claim/").status_code, token_holder(token)) == (404, None)
    assert "not a member of any project" in theirs.get("/admin/").text


def test_a_token_is_shown_once_to_its_maker_and_can_be_revoked(author, auditor, visit):
    client = visit(author)
    reply = client.post("/admin/projects/lab/tokens/", {"name": "laptop"}, follow=True)
    secret = re.search(r"REGISTRY_TOKEN=([\w-]+)", reply.text)[1]
    assert (token_holder(secret), "no-store" in reply["Cache-Control"]) == (author.member, True)
    assert secret not in client.get("/admin/projects/lab/members/").text
    assert "laptop" not in visit(auditor).get("/admin/projects/lab/members/").text
    client.post(f"/admin/projects/lab/tokens/{author.member.tokens.get().pk}/revoke/")
    assert token_holder(secret) is None


def test_an_owner_starts_another_project_and_sets_its_policy(owner, visit):
    client = visit(owner)
    assert "The project is started" in client.post("/admin/projects/lab/another/", {"slug": "next"}, follow=True).text
    policy = {"support_judges": "agent", "sources": ["openalex"], "max_hits": 5, "exa_daily_budget": "0.50"}
    assert "less than or equal to 100" in client.post("/admin/projects/next/settings/", policy | {"max_hits": 101}).text
    client.post("/admin/projects/next/settings/", policy)
    started = owner.member.user.memberships.get(project__slug="next").project
    assert (started.support_judges, started.sources, started.network) == ("agent", ["openalex"], False)
    assert client.post("/admin/projects/lab/another/", {"slug": "no spaces"}).status_code == 400


def test_a_settings_page_left_open_undoes_no_other_owners_change(project, owner, visit):
    client, address = visit(owner), "/admin/projects/lab/settings/"
    shown = client.get(address).context["opened_with"]
    old_page = json.loads(shown) | {"opened_with": shown}
    client.post(address, old_page | {"support_judges": "agent"})
    client.post(address, old_page | {"max_hits": 5})
    assert "Another owner has changed" in client.post(address, old_page | {"max_hits": 7}).text
    project.refresh_from_db()
    assert (project.support_judges, project.max_hits) == ("agent", 5)


def test_only_an_owner_sees_the_webhook(owner, auditor, visit, monkeypatch):
    monkeypatch.setattr("registry.notifications.outgoing.resolve", lambda host: ["127.0.0.1"])
    form, client = {"url": "https://hooks.example.org/secret-path"}, visit(owner)
    assert "private address" in client.post("/admin/projects/lab/webhook/", form).text
    monkeypatch.setattr("registry.notifications.outgoing.is_public", lambda address: True)
    assert "secret-path" in client.post("/admin/projects/lab/webhook/", form, follow=True).text
    assert "secret-path" not in visit(auditor).get("/admin/projects/lab/settings/").text


@pytest.mark.parametrize(
    ("invited", "typed"),
    [
        ("Sean.O'Example@example.org", "sean.o'example@example.org"),
        ("li@xn--fsqu00a.example", "li@例子.example"),
        ("li@例子.example", "li@xn--fsqu00a.example"),
    ],
)
def test_any_address_can_be_invited_and_signs_in_however_its_domain_is_spelled(invite, client, invited, typed):
    client.post(invite(invited), NEW)
    assert try_password(PASSWORD, typed) == 302


def test_an_account_stored_under_an_ascii_domain_signs_in_with_the_readable_one(db):
    User.objects.create_user("li@xn--fsqu00a.example", password=PASSWORD)
    assert try_password(PASSWORD, "li@例子.example") == 302


def test_the_local_owner_adds_an_address_and_signs_in_with_it(author, visit):
    local = Actor.of(project_create("own", user_for()).members.get(), "browser")
    client = visit(local)
    client.post("/admin/password/", NEW)
    assert "another account" in client.post("/admin/password/", {"address": str(author.member)}).text
    client.post("/admin/password/", {"address": "Me@Example.org"})
    assert user_for().email == "me@example.org"
    assert [try_password(PASSWORD, name) for name in ("me@example.org", "owner")] == [302, 302]
    visit(author).post("/admin/password/", {"address": "another@example.org"})
    assert not User.objects.filter(email="another@example.org").exists()


@pytest.mark.parametrize(
    ("route", "form"), [("invitations", {"email": "n@example.org", "role": "author"}), ("tokens", {})]
)
def test_a_reload_after_a_new_secret_makes_no_other(owner, visit, route, form):
    client = visit(owner)
    shown = client.post(f"/admin/projects/lab/{route}/", form, follow=True)
    assert (shown.request["REQUEST_METHOD"], 'class="secret"' in shown.text) == ("GET", True)
    assert 'class="secret"' not in client.get(shown.request["PATH_INFO"]).text


@pytest.mark.parametrize(("public_url", "warned"), [("", True), ("http://registry.example.org", False)])
def test_an_invitation_to_this_machine_says_what_to_set(owner, visit, settings, public_url, warned):
    settings.PUBLIC_URL = public_url
    form = {"email": "new@example.org", "role": "author"}
    assert (
        "REGISTRY_PUBLIC_URL" in visit(owner).post("/admin/projects/lab/invitations/", form, follow=True).text
    ) == warned


def test_saving_the_same_role_reports_no_change(owner, author, visit):
    reply = visit(owner).post(f"/admin/projects/lab/members/{author.member.pk}/role/", {"role": "author"}, follow=True)
    assert ("has that role already" in reply.text, "is changed" in reply.text) == (True, False)


def test_a_form_from_before_signing_in_leads_on_or_says_so(user):
    browser = Client(enforce_csrf_checks=True)
    browser.get("/admin/login/")
    form = {"username": user.username, "password": PASSWORD, "csrfmiddlewaretoken": browser.cookies["csrftoken"].value}
    assert [browser.post("/admin/login/", form).url for _tab in range(2)] == ["/admin/", "/admin/"]
    refused = browser.post("/admin/projects/lab/tokens/", form)
    assert (refused.status_code, "was out of date" in refused.text) == (403, True)


def test_the_command_never_takes_the_name_of_another_owner(owner, auditor):
    member_role_change(owner, auditor.member, "owner")
    assert command_actor("lab").name == "owner@example.org (command)"
    member_remove(owner, owner.member)
    assert command_actor("lab").name == "command"


def test_an_owner_tests_the_webhook_and_sees_how_it_went(owner, visit, receiver, settings):
    settings.PRIVATE_WEBHOOKS, receiver.status, client = True, 500, visit(owner)
    client.post("/admin/projects/lab/webhook/", {"url": receiver.url})
    client.post("/admin/projects/lab/webhook/test/")
    assert "status 500" in client.get("/admin/projects/lab/settings/").text
    receiver.status = 204
    shown = client.post("/admin/projects/lab/webhook/test/", follow=True).text
    secret, (headers, body) = Webhook.objects.get().secret, receiver.last_request
    assert ("Delivered" in shown, "status 500" in shown, secret in shown) == (True, False, True)
    expected = signed_headers(secret, receiver.received[-1]["body"]["id"], int(headers["webhook-timestamp"]), body)
    assert {name: headers[name] for name in expected} == expected
    client.post("/admin/projects/lab/webhook/", {"url": f"{receiver.url}/other"}, follow=True)
    assert Webhook.objects.get().secret != secret
