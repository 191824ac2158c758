import pytest
from django.utils import timezone

from registry.instance.status import instance_status
from registry.models import Delivery
from registry.notifications.deliveries import MOST_ATTEMPTS, deliveries_are_due, deliveries_send
from registry.notifications.webhooks import webhook_set

SENTENCE = {"manuscript": "paper.tex", "file": "intro.tex", "line": 3, "text": "Pruning removes 60% of <b>weights</b>."}


@pytest.fixture
def tell(owner, author, outsider, receiver, mail_server, settings):
    settings.EMAIL_BACKEND = "django.core.mail.backends.smtp.EmailBackend"
    settings.EMAIL_HOST, settings.EMAIL_PORT, settings.EMAIL_USE_TLS = "127.0.0.1", mail_server.port, False
    settings.PRIVATE_WEBHOOKS = True
    webhook_set(owner, receiver.url)

    def tell(title="Tidal Pruning"):
        told = {"kind": "retraction", "message": "It is retracted.", "sentences": [SENTENCE], "claims": ["C7"]}
        owner.project.notifications.create(title=title, fingerprint=title[:64], **told)
        assert deliveries_are_due()
        deliveries_send()

    return tell


def retry():
    Delivery.objects.exclude(due_at=None).update(due_at=timezone.now().replace(year=2020))
    deliveries_send()


def test_each_member_and_the_webhook_hear_once_with_the_sentences_named(tell, mail_server, receiver):
    tell()
    retry()
    assert sorted(mail["To"] for mail in mail_server.received) == ["author@example.org", "owner@example.org"]
    mail, [hook] = mail_server.received[0], receiver.received
    assert mail["Subject"] == "[lab] Retraction: Tidal Pruning"
    assert f"paper.tex, intro.tex:3  {SENTENCE['text']}" in mail.get_content()
    assert (hook["body"]["sentences"], hook["body"]["claims"], hook["body"]["project"]) == ([SENTENCE], ["C7"], "lab")
    assert not deliveries_are_due()


def test_a_title_stays_text(tell, mail_server, receiver):
    title = "潮汐 <!channel>\r\nBcc: spy@example.org"
    tell(title)
    mail, body = mail_server.received[0], receiver.received[0]["body"]
    assert (mail["Bcc"], mail.get_content_type()) == (None, "text/plain")
    assert mail["Subject"].endswith("潮汐 <!channel> Bcc: spy@example.org")
    assert (body["title"], "<" in body["text"]) == (title, False)


def test_a_failed_webhook_is_tried_later_with_the_same_id_and_repeats_no_mail(tell, mail_server, receiver, caplog):
    receiver.status = 500
    tell()
    assert (deliveries_are_due(), instance_status().messages_waiting) == (False, 1)
    receiver.status = 200
    retry()
    first, second = receiver.received
    assert (first, len(mail_server.received), instance_status().messages_waiting) == (second, 2, 0)
    assert ("status 500" in caplog.text, "secret-path" in caplog.text) == (True, False)


def test_a_mail_server_that_fails_does_not_stop_the_webhook(tell, mail_server, receiver, settings):
    settings.EMAIL_USE_TLS = True  # which it does not offer, so nothing may be sent in the clear
    tell()
    assert (len(mail_server.received), len(receiver.received)) == (0, 1)
    settings.EMAIL_USE_TLS = False
    retry()
    assert (len(mail_server.received), len(receiver.received)) == (2, 1)


def test_a_webhook_that_never_works_is_given_up(tell, receiver):
    receiver.status = 404
    tell()
    for _ in range(MOST_ATTEMPTS + 2):
        retry()
    assert (len(receiver.received), instance_status().messages_failed) == (MOST_ATTEMPTS, 1)


def test_someone_who_has_left_the_project_gets_no_late_mail(tell, author, mail_server, settings):
    settings.EMAIL_USE_TLS = True
    tell()
    author.member.delete()
    settings.EMAIL_USE_TLS = False
    retry()
    assert [mail["To"] for mail in mail_server.received] == ["owner@example.org"]


def test_with_no_mail_server_and_no_webhook_nothing_waits(tell, owner, settings):
    settings.EMAIL_HOST = ""
    webhook_set(owner, "")
    tell()
    assert (Delivery.objects.count(), deliveries_are_due()) == (0, False)
