import gzip
import logging
import time
from dataclasses import replace

import pytest

from retrieval import cache
from retrieval.http import Reply, Request, SourceFailure, ask
from retrieval.http.client import _listed
from retrieval.models import CachedAnswer
from retrieval.services import SERVICES
from retrieval.throttle import source_states
from tests.standin import wire

WORKS = Request("crossref", "/works", {"query": "tides"})


def failure_of(request=WORKS, **options):
    with pytest.raises(SourceFailure) as caught:
        ask(request, Reply.json, **options)
    return caught.value


@pytest.mark.parametrize(
    ("mode", "kind", "http_status", "requests"),
    [
        ("outage", "http_error", 503, 3),
        ("429", "rate_limited", 429, 3),
        ("html", "access_denied", 200, 1),
        ("truncated", "network_error", None, 3),
        ("hang", "timeout", None, 1),
    ],
)
def test_faults_are_typed_retried_a_bounded_number_of_times_and_never_cached(
    sources, mode, kind, http_status, requests
):
    sources.fault("crossref", mode)
    failure = failure_of(replace(WORKS, timeout=0.5 if mode == "hang" else None), cached=True)
    assert (failure.kind, failure.http_status) == (kind, http_status)
    assert len(sources.requests()) == requests
    assert not CachedAnswer.objects.exists()


@pytest.mark.parametrize("mode", ["outage", "429", "truncated"])
def test_a_passing_fault_is_ridden_out(sources, mode):
    sources.fault("crossref", mode, 2)
    assert ask(WORKS, Reply.json)["status"] == "ok"


@pytest.mark.parametrize(("status", "kind"), [(404, "not_found"), (403, "access_denied"), (400, "http_error")])
def test_refusals_are_not_repeated(sources, status, kind):
    sources.reply("crossref", wire.Reply("No.", status))
    assert failure_of().kind == kind
    assert len(sources.requests()) == 1


def test_a_reply_of_the_wrong_shape_is_a_failure_and_is_not_cached(sources):
    sources.reply("crossref", *[wire.Reply("{broken")] * 3)
    assert failure_of(cached=True).kind == "invalid_response"
    assert not CachedAnswer.objects.exists()


def test_a_challenge_pauses_the_source(sources, settings):
    sources.set_speed(1, settings)
    sources.fault("crossref", "html", 1)
    failure_of()
    assert failure_of().retry_after > 30
    assert len(sources.requests()) == 1
    assert [state.source for state in source_states() if state.cooldown_until and "challenge" in state.reason] == [
        "crossref"
    ]


def test_a_spent_budget_parks_the_source_without_sleeping(sources, settings):
    sources.set_speed(1, settings)
    headers = {"Retry-After": "7200", "X-RateLimit-Remaining": "0", "X-RateLimit-Reset": "7200"}
    sources.reply("openalex", wire.Reply('{"message": "Insufficient budget."}', 429, headers=headers))
    assert failure_of(Request("openalex", "/works", {"search": "tides"})).retry_after == 7200
    [state] = [state for state in source_states() if state.source == "openalex"]
    assert (state.reason, state.budget_left) == ("today's budget is spent", 0)


def test_a_deadline_covers_the_wait_for_a_turn(sources, settings):
    sources.set_speed(0.5, settings)
    ask(WORKS, Reply.json)
    assert failure_of(deadline=0.05).kind == "timeout"
    assert len(sources.requests()) == 1


def test_the_size_limit_holds_after_decompression(sources):
    sources.reply("crossref", wire.Reply(gzip.compress(b" " * 17_000_000, 1), headers={"Content-Encoding": "gzip"}))
    assert failure_of().kind == "too_large"


def test_a_redirect_is_checked_again_and_carries_no_key_to_another_source(sources, settings):
    settings.OPENALEX_API_KEY = "secret-key"
    sources.reply("openalex", wire.Reply("", 302, headers={"Location": WORKS.url}))
    assert ask(Request("openalex", "/works"), Reply.json)["status"] == "ok"
    assert [request.headers.get("authorization") for request in sources.requests()] == ["Bearer secret-key", None]

    sources.reply("crossref", wire.Reply("", 302, headers={"Location": f"{sources.url}/elsewhere/"}))
    assert failure_of().kind == "boundary_rejected"
    assert not sources.requests("elsewhere")


def test_only_listed_hosts_pass_the_check_of_a_redirect(settings):
    settings.SOURCES_URL = ""
    start = "https://doi.org/10.1000/x"
    assert _listed("doi.org", start, "http://api.crossref.org/works") == ("crossref", "https://api.crossref.org/works")
    for location in ("https://publisher.invalid/", "https://doi.org@publisher.invalid/", "//doi.org:8443/", "http://["):
        with pytest.raises(SourceFailure, match="not a listed source"):
            _listed("doi.org", start, location)


def test_keys_and_the_contact_address_stay_out_of_urls_logs_errors_and_the_cache(sources, settings, caplog):
    caplog.set_level(logging.DEBUG)
    settings.CONTACT_EMAIL, settings.SEMANTIC_SCHOLAR_API_KEY = "secret@example.org", "secret\nkey"
    reply = ask(WORKS, lambda reply: reply, cached=True)
    failure = failure_of(Request("semanticscholar", "/graph/v1/paper/search"))
    assert "mailto:secret@example.org" in sources.requests("crossref")[0].headers["user-agent"]
    assert "secret" not in f"{reply.url} {failure} {caplog.text} {list(CachedAnswer.objects.values())}"
    assert SERVICES["crossref"].limit.at_once == 3


def test_whole_replies_are_cached_until_they_expire(sources):
    first, second = (ask(WORKS, lambda reply: reply, cached=True) for _ in range(2))
    assert (first.cached, second.cached, second.body, second.fetched_at) == (False, True, first.body, first.fetched_at)
    assert cache.prune() == 0
    CachedAnswer.objects.update(expires=time.time())
    assert not ask(WORKS, lambda reply: reply.cached, cached=True)
    CachedAnswer.objects.update(expires=time.time())
    assert cache.prune() == 1
