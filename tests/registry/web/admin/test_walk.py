"""Every address, as each role, as a member of another project, and as nobody."""

import re

import pytest
from django.test import Client
from django.urls import reverse

from ledger.models import Event
from registry.web.admin.urls import urlpatterns

PUBLIC = {"login", "enter", "join", "language"}
ACTIONS = {
    *("logout", "gate_run", "stage", "webhook", "project_start", "member_role", "member_remove", "uninvite"),
    *("token_revoke", "take-in", "waive", "fetch", "confirm", "check", "judge", "retire", "sign"),
    *(
        "withdraw",
        "dismiss",
        "cancel",
        "ledger_paper_upload",
        "webhook_test",
        "vouch",
        "accept",
        "rename",
        "archive",
        "remove",
        "reject",
        "unconfirm",
        "carry-over",
        "submit",
        "erase",
        "invite",
        "token_create",
    ),
}
OF_THE_LAB = re.compile(r"Tidal|train\.py|Why waves|paper\.tex|(owner|auditor|author|new)@example|laptop|\blab\b")


def addresses(lab):
    """A new address is walked with no change here, or fails for want of a row."""
    member = lab.author
    rows = {"member_role": member, "member_remove": member, "uninvite": lab.invitation, "token_revoke": lab.token}
    rows |= {"sentence": lab.version, "picture": lab.document}
    found = {}
    for pattern in urlpatterns:
        name, needs = pattern.name, pattern.pattern.converters
        if name in PUBLIC or name in ("elsewhere", "registry_job_answer"):  # only its uploader sees a question
            continue
        row = "pk" in needs and (rows.get(name) or getattr(lab, name.split("_")[1]))
        known = {"slug": "lab", "number": 1, "pk": row and row.pk}
        address = reverse(f"admin:{name}", kwargs={each: known[each] for each in needs})
        if name == "ledger_manuscript_pin":
            address += f"?number={lab.version.audit.numbers[0]['number_id']}"
        found[name] = address if needs or name == "logout" else f"{address}?project=lab"
    return found


def is_action(name):
    return name in ACTIONS or ("_" in name and name.rpartition("_")[2] in ACTIONS)


def test_each_role_reads_every_page_and_reading_changes_nothing(lab, owner, auditor, author, visit):
    events = Event.objects.count()
    for actor in (owner, auditor, author):
        client = visit(actor)
        for name, address in addresses(lab).items():
            reply = client.get(address)
            assert reply.status_code == (405 if is_action(name) else 200), (actor.name, address)
            assert "default-src 'self'" in reply["Content-Security-Policy"]
            if reply.status_code == 200 and reply["Content-Type"].startswith("text/html"):
                assert not re.search(r"""(src=|<link[^>]*href=)["']?(https?:)?//""", reply.text), address
    assert Event.objects.count() == events


def test_every_link_leads_to_a_page(lab, owner, visit):
    client, seen, waiting = visit(owner), set(), ["/admin/"]
    while waiting:
        reply = client.get(address := waiting.pop())
        assert reply.status_code == 200, address
        links = re.findall(r'<a [^>]*href="([/?][^"]*)"', reply.text) if "html" in reply["Content-Type"] else []
        for link in links:
            link = (address.partition("?")[0] if link[0] == "?" else "") + link.replace("&amp;", "&")
            kind = re.sub(r"/\d+/", "/N/", link) if "/event/" in link else link
            if kind not in seen and (link.count("&") < 2 or "/add/" in link):  # not every pairing of filters
                seen.add(kind)
                waiting.append(link)
    assert len(seen) > 80


@pytest.mark.parametrize("method", ["get", "post"])
def test_an_outsider_finds_nothing(lab, outsider, visit, method):
    outsider.member.user.is_staff = outsider.member.user.is_superuser = True
    outsider.member.user.save()
    client, events = visit(outsider), Event.objects.count()
    for name, address in addresses(lab).items():
        if name != "logout":
            reply = getattr(client, method)(address)
            assert reply.status_code == (405 if is_action(name) and method == "get" else 404), address
            assert not OF_THE_LAB.search(reply.text), address
    assert Event.objects.count() == events


def test_an_outsiders_own_pages_show_nothing_of_another_project(lab, outsider, visit):
    client = visit(outsider)
    own = [
        address.replace("project=lab", "project=other") for address in addresses(lab).values() if "?project" in address
    ]
    for address in [*own, *(f"{address}&q={lab.claim.public_id}" for address in own)]:
        reply = client.get(address)
        assert reply.status_code == 200, address
        assert not OF_THE_LAB.search(reply.getvalue().decode()), address


def test_an_owner_cannot_reach_another_projects_rows_through_their_own(lab, outsider, visit):
    client, events = visit(outsider), Event.objects.count()
    for name in ("member_role", "member_remove", "uninvite", "token_revoke"):
        assert client.post(addresses(lab)[name].replace("/lab/", "/other/"), {"role": "owner"}).status_code == 404
    add = "/admin/projects/other/claims/add/"
    assert client.get(add, {"supersedes": lab.claim.public_id}).status_code == 404
    assert "has no paper" in client.post(add, {"statement": "It works.", "paper_id": lab.paper.public_id}).text
    assert Event.objects.count() == events


def test_neither_a_stranger_nor_a_token_gets_past_the_sign_in(lab, api):
    client = Client(headers={"Authorization": f"Bearer {api.token}"})
    for address in addresses(lab).values():
        for reply in (client.get(address), client.post(address)):
            assert (reply.status_code, reply.url.partition("?")[0]) in {(302, "/admin/login/"), (302, "/admin/")}


def test_no_form_is_taken_from_another_site(lab, owner, visit):
    client = visit(owner, enforce_csrf_checks=True)
    for address in (*addresses(lab).values(), "/admin/language/"):
        assert client.post(address).status_code == 403, address
    assert Client(enforce_csrf_checks=True).post("/admin/login/").status_code == 403


def test_an_empty_or_unstorable_form_is_never_a_fault(lab, owner, visit):
    client = visit(owner)
    names = (
        "reason outcome subject role email slug url stage manuscript name key statement identifier next new_name main"
    )
    for name, address in addresses(lab).items():
        for form in ({}, dict.fromkeys(names.split(), "a\0b")) if name != "logout" else ():
            assert client.post(address, form).status_code < 500, address
    asked = "q p at tab find project supersedes status then back manuscript number".split()  # noqa: SIM905
    for address in {address.partition("?")[0] for name, address in addresses(lab).items() if name != "picture"}:
        assert client.get(address, dict.fromkeys(set(asked) - {"project"}, "\0")).status_code < 500, address


@pytest.mark.parametrize("route", ["add/", "1/delete/", "1/history/"])
def test_djangos_own_forms_are_not_routed(owner, visit, route):
    assert visit(owner).post(f"/admin/ledger/claim/{route}").status_code == 404


def test_each_deed_takes_its_role(lab, author, auditor, visit):
    subject = next(row["waivable"] for row in lab.blockers if row["key"] == "invented")
    policy = {"support_judges": "none", "sources": "arxiv", "max_hits": 5, "exa_daily_budget": 1}
    form = {"subject": subject, "reason": "Why not.", "role": "owner", "email": "x@example.org", "slug": "x", **policy}
    owners = ["settings", "webhook", "project_start", "member_role", "member_remove", "uninvite"]
    owners += ["invite", "token_revoke"]
    reviewers = ["ledger_manuscript_waive", "ledger_waiver_withdraw", "ledger_gate_sign"]
    events = Event.objects.count()
    for actor, names in ((author, owners + reviewers), (auditor, owners)):
        client = visit(actor)
        assert {name: client.post(addresses(lab)[name], form).status_code for name in names} == dict.fromkeys(
            names, 403
        )
    assert Event.objects.count() == events
