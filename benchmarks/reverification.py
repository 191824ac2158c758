"""How many requests, and how long, re-verifying 10,000 DOIs takes. Two projects cite each of them."""

import os
import tempfile
import threading
import time

from registry.cli.startup import start_django
from tests.fixtures.sources import SPEED, Sources
from tests.standin.server import Server, StandIn

DOIS = 10_000


def main(sources):
    from django.utils import timezone

    from ledger.manuscripts.parts import Submission
    from ledger.manuscripts.reading import read_submission
    from ledger.models import Citation
    from ledger.services.actors import Actor
    from ledger.services.manuscripts import manuscript_record
    from ledger.services.projects import project_create
    from ledger.services.reverification import references_reverify
    from registry.accounts.users import user_for
    from retrieval.models import CachedAnswer
    from retrieval.verify import verify

    actors = [Actor.of(project_create(slug, user_for()).members.get(), "command") for slug in ("one", "other")]
    for start in range(0, DOIS, 5000):
        works = [{"title": f"Study {n} of Tides", "doi": f"10.5555/{n}"} for n in range(start, start + 5000)]
        for work in works:
            sources.add(**work, venue="Nature")
        bib = "\n".join("@article{{{doi}, title={{{title}}}, doi={{{doi}}}}}".format_map(work) for work in works)
        reading = read_submission(Submission({"refs.bib": bib.encode()}))
        for actor in actors:
            manuscript_record(actor, f"part {start}", reading, verify(reading.references))
    CachedAnswer.objects.all().delete()
    Citation.objects.update(due_at=timezone.now())
    sources.reset()
    started = time.perf_counter()
    rows = references_reverify()
    print(f"{rows:,} rows in {time.perf_counter() - started:.0f} s: {sources.stats()['total']}")


if __name__ == "__main__":
    standin = StandIn(SPEED)
    with tempfile.TemporaryDirectory() as home, Server(standin) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        sources = Sources(standin, f"http://127.0.0.1:{server.server_port}")
        os.environ |= sources.environment | {"REGISTRY_HOME": home, "REGISTRY_DATABASE_URL": ""}
        start_django()
        main(sources)
