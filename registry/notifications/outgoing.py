"""Posting to an address that an owner has named, which must not become a way into the server's own network."""

import socket
import ssl
import threading
from contextlib import closing, suppress
from http.client import HTTPConnection, HTTPException
from ipaddress import IPv4Address, ip_address, ip_network
from urllib.parse import SplitResult, quote, urlsplit

from django.conf import settings

from registry_common.errors import Refusal, Unavailable
from registry_common.messages import message as _
from registry_common.version import VERSION

TIMEOUT = 10  # seconds
LONGEST_URL = 500
PORTS = {"http": 80, "https": 443}
GLOBAL_UNICAST, NAT64 = ip_network("2000::/3"), ip_network("64:ff9b::/96")
# `is_global` passes these, in some versions of Python or in all: protocol assignments, 6to4 and Azure's host agent.
NOT_PUBLIC = [ip_network(block) for block in ("192.0.0.0/24", "2002::/16", "168.63.129.16/32")]


def check_address(url: str) -> None:
    _allowed_addresses(_parsed(url))


def post_json(url: str, body: bytes, headers: dict[str, str]) -> None:
    """Connects to an address that was just checked, never to the name again. No proxy, and no redirect."""
    target = _parsed(url)
    path = quote((target.path or "/") + (target.query and f"?{target.query}"), safe="%/:?=&@!$'()*+,;")
    headers = {"Content-Type": "application/json", "User-Agent": f"research-registry/{VERSION}", **headers}
    try:
        with closing(HTTPConnection(str(target.hostname), _port(target))) as link:
            link.default_port, link.sock = PORTS[target.scheme], _connect(target)
            # A socket's time-out starts again with every byte, and a receiver may send one a second.
            deadline = threading.Timer(TIMEOUT, _hang_up, [link.sock])
            deadline.start()
            try:
                link.request("POST", path, body, headers)
                with link.getresponse() as reply:
                    status = reply.status
            finally:
                deadline.cancel()
    except (OSError, HTTPException) as problem:
        raise Unavailable(
            "webhook_failed", _("The connection failed ({cause}).", cause=type(problem).__name__)
        ) from None
    if not 200 <= status < 300:
        raise Unavailable("webhook_failed", _("It answered with status {status}.", status=status))


def is_public(address: str) -> bool:
    ip = ip_address(address)
    if ip in NAT64:
        ip = IPv4Address(int(ip) & 0xFFFFFFFF)
    unicast = not ip.is_multicast if ip.version == 4 else ip in GLOBAL_UNICAST
    return unicast and ip.is_global and not any(ip in block for block in NOT_PUBLIC)


def resolve(host: str) -> list[str]:
    return [str(found[4][0]) for found in socket.getaddrinfo(host, None, type=socket.SOCK_STREAM)]


def _parsed(url: str) -> SplitResult:
    with suppress(ValueError):
        target = urlsplit(url)
        plain = url.isprintable() and " " not in url and "@" not in target.netloc and len(url) <= LONGEST_URL
        if plain and target.scheme in PORTS and target.hostname and _port(target):
            return target
    hint = _("Give an http or https address of {most} characters at most, with no name or password.", most=LONGEST_URL)
    raise Refusal("invalid_webhook", _("That is not an address that a webhook can have."), hint)


def _port(target: SplitResult) -> int:
    return PORTS[target.scheme] if target.port is None else target.port


def _allowed_addresses(target: SplitResult) -> list[str]:
    try:
        addresses = resolve(str(target.hostname))
    except (OSError, UnicodeError):
        problem = _("{host} cannot be found.", host=target.hostname)
        raise Refusal("webhook_unknown_host", problem, _("Check its spelling.")) from None
    if not settings.PRIVATE_WEBHOOKS and not all(map(is_public, addresses)):
        hint = _("Whoever runs the server can allow that with REGISTRY_PRIVATE_WEBHOOKS=1.")
        raise Refusal("webhook_private", _("{host} is at a private address.", host=target.hostname), hint)
    return addresses


def _connect(target: SplitResult) -> socket.socket:
    addresses = _allowed_addresses(target)
    link = None
    for address in addresses[:-1][:2]:
        with suppress(OSError):  # such as IPv6 on a machine that has none
            link = link or socket.create_connection((address, _port(target)), TIMEOUT)
    link = link or socket.create_connection((addresses[-1], _port(target)), TIMEOUT)
    if target.scheme == "http":
        return link
    return ssl.create_default_context().wrap_socket(link, server_hostname=target.hostname)


def _hang_up(link: socket.socket) -> None:
    with suppress(OSError):
        link.shutdown(socket.SHUT_RDWR)
