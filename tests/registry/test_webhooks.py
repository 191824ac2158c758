"""The webhook's guard. Names are resolved by a mock, and a connection can be made only to this test's own servers."""

import json
import socket
import ssl
import subprocess
import time
from contextlib import suppress
from http.server import ThreadingHTTPServer
from socketserver import BaseRequestHandler, ThreadingTCPServer

import pytest

from registry.notifications import outgoing
from registry.notifications.webhooks import signed_headers, webhook_set
from registry_common.errors import Refusal
from tests.fixtures.receivers import Hook, serving

PUBLIC, URL = "93.184.216.34", "http://hooks.example.org/in"
PRIVATE = [
    *("127.0.0.1", "0.0.0.0", "10.1.2.3", "172.16.0.1", "192.168.1.1", "169.254.1.1", "100.64.0.1", "192.0.0.100"),
    *("224.0.0.1", "255.255.255.255", "::1", "::", "fe80::1%eth0", "fd00::1", "fec0::1", "ff0e::1"),
    *("::ffff:10.1.2.3", "::10.1.2.3", "64:ff9b::10.1.2.3", "2002:a01:203::1"),
]


class Network:
    def __init__(self, connect):
        self.addresses, self.dialled, self.routes, self._connect = [PUBLIC], [], {}, connect

    def connect(self, address, timeout):
        self.dialled.append(address)
        if address[0] not in self.routes:
            raise ConnectionRefusedError
        return self._connect(("127.0.0.1", self.routes[address[0]].port), timeout)


@pytest.fixture(autouse=True)
def network(monkeypatch):
    """Every name has `addresses`. Dialling is recorded, and is refused unless `routes` gives a loopback server."""
    network = Network(socket.create_connection)
    monkeypatch.setattr(outgoing, "resolve", lambda host: network.addresses)
    monkeypatch.setattr(socket, "create_connection", network.connect)
    return network


def webhook_post(url, body):
    outgoing.post_json(url, json.dumps(body).encode(), {})


def refusal(deed, *arguments):
    with pytest.raises(Refusal) as caught:
        deed(*arguments)
    return caught.value.code


@pytest.mark.parametrize("address", PRIVATE)
def test_one_private_address_among_public_ones_is_enough_to_refuse(network, address):
    network.addresses = [PUBLIC, address]
    assert (refusal(webhook_post, URL, {}), network.dialled) == ("webhook_private", [])


@pytest.mark.parametrize("address", [PUBLIC, "2606:2800:220:1::1", f"64:ff9b::{PUBLIC}"])
def test_the_checked_address_is_dialled_rather_than_the_name(network, receiver, address):
    network.addresses, network.routes = [address], {address: receiver}
    webhook_post(f"{URL}/é?a=1", {"n": 1})
    assert network.dialled == [(address, 80)]
    assert receiver.received == [{"path": "/in/%C3%A9?a=1", "host": "hooks.example.org", "body": {"n": 1}}]


def test_the_next_address_is_tried_when_one_does_not_answer(network, receiver):
    network.addresses, network.routes = ["2606:2800:220:1::1", PUBLIC], {PUBLIC: receiver}
    webhook_post(URL, {})
    assert len(receiver.received) == 1


def test_a_name_is_checked_when_it_is_set_and_again_at_each_sending(network, owner):
    webhook_set(owner, URL)
    network.addresses = ["10.1.2.3"]
    assert refusal(webhook_post, owner.project.webhook_url, {}) == "webhook_private"
    assert refusal(webhook_set, owner, f"{URL}/other") == "webhook_private"
    assert network.dialled == []


def test_the_operator_can_allow_private_addresses(network, receiver, settings):
    network.addresses, network.routes = ["127.0.0.1"], {"127.0.0.1": receiver}
    assert refusal(webhook_post, receiver.url, {}) == "webhook_private"
    settings.PRIVATE_WEBHOOKS = True
    webhook_post(receiver.url, {})
    assert len(receiver.received) == 1


def test_a_redirect_is_a_failure_and_is_not_followed(network, receiver):
    network.routes, receiver.status = {PUBLIC: receiver}, 307
    assert (refusal(webhook_post, URL, {}), len(network.dialled)) == ("webhook_failed", 1)


def test_a_reply_that_never_ends_is_cut_off(network, monkeypatch):
    class Drip(BaseRequestHandler):
        def handle(self):
            with suppress(OSError):
                for _ in range(600):
                    self.request.sendall(b"H")
                    time.sleep(0.05)
                self.server.received.append("heard out")

    monkeypatch.setattr(outgoing, "TIMEOUT", 0.5)
    with serving(ThreadingTCPServer(("127.0.0.1", 0), Drip)) as slow:
        network.routes = {PUBLIC: slow}
        assert (refusal(webhook_post, URL, {}), slow.received) == ("webhook_failed", [])


@pytest.mark.outside
def test_a_certificate_must_be_trusted_and_made_out_to_the_name(network, tmp_path, monkeypatch):
    pem, name = tmp_path / "server.pem", "hooks.example.org"
    make = f"openssl req -x509 -newkey ed25519 -nodes -subj /CN={name} -addext subjectAltName=DNS:{name}"
    subprocess.run([*make.split(), "-keyout", pem, "-out", pem], check=True, capture_output=True)
    context, server = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER), ThreadingHTTPServer(("127.0.0.1", 0), Hook)
    context.load_cert_chain(pem)
    server.socket, server.status = context.wrap_socket(server.socket, server_side=True), 200
    with serving(server):
        network.routes = {PUBLIC: server}
        assert refusal(webhook_post, f"https://{name}/", {}) == "webhook_failed"
        monkeypatch.setenv("SSL_CERT_FILE", str(pem))
        assert refusal(webhook_post, "https://other.example.org/", {}) == "webhook_failed"
        webhook_post(f"https://{name}/", {})
    assert [request["host"] for request in server.received] == [name]


@pytest.mark.parametrize(
    "url",
    [
        *("hooks.example.org", "ftp://hooks.example.org/", "http://", "http://[bad/", "http://hooks.example.org:99999"),
        *("http://me:secret@hooks.example.org/", f"{URL}\r\nX: y", f"{URL} and more", URL + "n" * 500),
    ],
    ids=lambda url: url[:40],
)
def test_what_is_no_address_is_refused(owner, url):
    assert refusal(webhook_set, owner, url) == "invalid_webhook"


def test_only_an_owner_in_person_sets_it_and_the_chain_holds_only_its_host(owner, auditor, agent):
    assert [refusal(webhook_set, actor, URL) for actor in (auditor, agent)] == ["role_required", "person_required"]
    webhook_set(owner, f" {URL}/secret-path ")
    assert owner.project.webhook_url == f"{URL}/secret-path"
    webhook_set(owner, "")
    changes = owner.project.events.filter(kind="webhook.changed").order_by("seq")
    assert [event.as_json()["data"] for event in changes] == [{"host": "hooks.example.org"}, {"host": ""}]


def test_the_signature_is_that_of_the_standard_webhooks_example():
    secret, message = "whsec_MfKQ9r8GKYqrTwjUPD8ILPZIo2LaLaSw", "msg_p5jXN8AQM9LWM0D4loKWxJek"
    headers = signed_headers(secret, message, 1614265330, b'{"test": 2432232314}')
    assert headers["webhook-signature"] == "v1,g0hM9SsE+OTPJTGt/tmIKtSyZlE3uFJELVlNIOLJ1OE="
