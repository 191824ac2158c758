"""Sign-in links, passwords, the throttle, invitations, roles and tokens."""

import re
from datetime import timedelta
from urllib.parse import urlsplit

import pytest
from django.contrib.auth.models import User
from django.test import Client
from django.utils import timezone

from registry.accounts import attempts
from registry.accounts.users import sign_in_link, token_create, token_holder
from registry.models import Invitation, SignInAttempt, SignInLink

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
        reply = visit(owner).post("/admin/projects/lab/invitations/", {"email": email, "role": role})
        return re.search(r"/admin/join/[\w-]+/", reply.text)[0]

    return link


def test_a_link_works_once_and_a_probe_does_not_spend_it(user):
    link, first, second = urlsplit(sign_in_link(user)).path, Client(), Client()
    first.head(link)
    first.get(link)
    assert "has been used or has expired" in second.get(link, follow=True).text
    assert (is_in(first), is_in(second)) == (True, False)
    first.post("/admin/logout/")
    assert not is_in(first)


def test_an_old_link_is_refused(user, client):
    link = urlsplit(sign_in_link(user)).path
    SignInLink.objects.update(expires_at=timezone.now())
    client.get(link)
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
    client.get(urlsplit(sign_in_link(user)).path)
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
    client.get(urlsplit(sign_in_link(user)).path)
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
            visit(owner).post(f"/admin/projects/lab/members/{actor.member.pk}/role/", {"role": role})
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
    reply = client.post("/admin/projects/lab/tokens/", {"name": "laptop"})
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


def test_only_an_owner_sees_the_webhook(owner, auditor, visit, monkeypatch):
    monkeypatch.setattr("registry.notifications.webhooks.resolve", lambda host: ["127.0.0.1"])
    form, client = {"url": "https://hooks.example.org/secret-path"}, visit(owner)
    assert "private address" in client.post("/admin/projects/lab/webhook/", form).text
    monkeypatch.setattr("registry.notifications.webhooks.is_public", lambda address: True)
    assert "secret-path" in client.post("/admin/projects/lab/webhook/", form, follow=True).text
    assert "secret-path" not in visit(auditor).get("/admin/projects/lab/settings/").text
