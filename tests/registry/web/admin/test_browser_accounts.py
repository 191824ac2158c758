"""Accounts, settings and lists in a real browser."""

import pytest

from tests.fixtures.browser import go_to, press, sees, text_of

pytestmark = pytest.mark.outside

PASSWORD = "nine waves and a harbour"


def sign_in(page, name):
    page.fill("[name=username]", name)
    page.fill("[name=password]", PASSWORD)
    press(page, "Sign in")


def set_password(page, button):
    for field in ("new_password1", "new_password2"):
        page.fill(f"[name={field}]", PASSWORD)
    press(page, button)


def test_an_invitation_survives_a_reload_and_its_holder_signs_in_from_two_tabs(page, embedded):
    go_to(page, "Members and tokens")
    page.fill("[name=email]", "li.o'example@例子.example")
    press(page, "Make an invitation link")
    sees(page, "REGISTRY_PUBLIC_URL")
    link = text_of(page, ".secret")
    page.reload()
    assert link not in text_of(page)

    invitee = page.context.browser.new_context()
    first, second = invitee.new_page(), invitee.new_page()
    first.goto(link)
    set_password(first, "Join")
    sees(first, "Welcome to default")
    invitee.clear_cookies()
    for tab in (first, second):
        tab.goto(f"{embedded.url}/admin/login/")
    for tab in (first, second):
        sign_in(tab, "li.o'example@例子.example")
        sees(tab, "What can go out?")


def test_the_first_owner_adds_an_address_and_signs_in_with_it(page, embedded):
    page.goto(f"{embedded.url}/admin/password/")
    page.fill("[name=address]", "me@example.org")
    press(page, "Save the address")
    set_password(page, "Set the password")
    page.context.clear_cookies()
    page.goto(f"{embedded.url}/admin/")
    sign_in(page, "me@example.org")
    sees(page, "What can go out?")


def test_the_demo_leaves_you_signed_in_to_your_own_instance(page, embedded):
    own, embedded.url = embedded.url, None  # the demo gets another port
    embedded.serve("--demo")
    other_tab = page.context.browser.new_context(storage_state=page.context.storage_state()).new_page()
    other_tab.goto(embedded.link)
    press(other_tab, "Sign in")
    other_tab.goto(f"{own}/admin/")
    sees(other_tab, "What can go out?")
