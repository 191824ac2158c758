"""Putting many references' questions to the sources: cache first, in batches, and all sources side by side."""

import threading
import time
from collections import Counter, defaultdict
from collections.abc import Sequence
from contextlib import suppress
from queue import Empty, SimpleQueue

from django.db import connection

from registry_common.progress import Progress
from retrieval import cache
from retrieval.cache import Question
from retrieval.failures import OFFLINE, SourceFailure
from retrieval.services import SERVICES, label, scaled
from retrieval.time_limits import TimeLimit, current_time_limit, with_time_limit
from retrieval.verify.batches import BatchSizes
from retrieval.verify.evidence import CitedEntry, SourceAnswers
from retrieval.verify.plan import ReferenceEvidence, examine, likely_questions
from retrieval.verify.questions import LOOKUPS, Answers

BULK_FROM = 20  # references
OPTIONAL_WAIT = 6.0  # seconds
REPORT_EVERY = 0.25
FAILURES_IN_A_ROW = 2  # after which a source is left alone for the rest of the inquiry
NEVER = float("inf")

Outcome = tuple[str, list[str], Answers, Exception | None]  # the look-up, what it asked, and what came of it


class Inquiry:
    def __init__(self, entries: Sequence[CitedEntry], evidence: SourceAnswers, *, offline: bool, fresh: bool) -> None:
        self.entries, self.evidence, self.offline, self.fresh = entries, evidence, offline, fresh
        self.gathered: dict[CitedEntry, ReferenceEvidence] = {}
        self.waiting: dict[CitedEntry, list[Question]] = {}
        self.sought: set[Question] = set()  # in the cache
        self.in_flight: set[Question] = set()
        self.time_limit = TimeLimit(bulk=len(entries) >= BULK_FROM or current_time_limit().bulk)
        self.outcomes: SimpleQueue[Outcome] = SimpleQueue()
        self.threads: list[threading.Thread] = []
        # For each of a source's slots: when it is free again, and the look-up that used it last.
        self.slots: defaultdict[str, list[tuple[float, str]]] = defaultdict(list)
        self.failures: Counter[str] = Counter()
        self.sizes = BatchSizes()
        self.down: dict[str, SourceFailure] = {}

    def run(self, progress: Progress) -> dict[CitedEntry, ReferenceEvidence]:
        try:
            self._advance(list(self.entries))
            while self.waiting:
                self._dispatch()
                asked = sorted({label(LOOKUPS[name].source) for own in self.waiting.values() for name, _ in own})
                progress(len(self.entries) - len(self.waiting), len(self.entries), f"asking {', '.join(asked)}")
                self._collect()
        finally:
            self.time_limit.abandoned.set()
            for thread in self.threads:
                thread.join()
        self.sizes.remember()
        return self.gathered

    def _advance(self, entries: list[CitedEntry]) -> None:
        """Takes each case as far as it goes without a request."""
        while entries:
            for entry in entries:
                self.gathered[entry] = examine(entry)
                self.waiting[entry] = self.gathered[entry].open
            questions = {question for entry in entries for question in self.waiting[entry]}
            if not self.fresh:
                self.evidence.answers |= cache.answers(questions - self.sought)
                self.sought |= questions
            # Only when the cache has no more to give, or a reference that it settles would count as unasked.
            stuck = [entry for entry in entries if not any(map(self.evidence.has, self.waiting[entry]))]
            for question in {question for entry in stuck for question in self.waiting[entry]} - self.in_flight:
                if failure := self._known_failure(LOOKUPS[question[0]].source):
                    self.evidence.failures[question] = failure
            self.waiting = {entry: questions for entry, questions in self.waiting.items() if questions}
            entries = [entry for entry in entries if any(map(self.evidence.has, self.waiting.get(entry, ())))]

    def _known_failure(self, source: str) -> SourceFailure | None:
        return SourceFailure(source, "network_error", OFFLINE) if self.offline else self.down.get(source)

    def _dispatch(self) -> None:
        """A batch is made up only once its source is free, so that it holds all that is wanted by then, and no more."""
        wanted: defaultdict[str, dict[str, None]] = defaultdict(dict)
        for questions in self.waiting.values():
            for name, about in set(questions) - self.in_flight:
                wanted[name][about] = None
        now = time.monotonic()
        for name, lookup in LOOKUPS.items():
            slots = self.slots[lookup.source] = [slot for slot in self.slots[lookup.source] if slot[0] > now]
            queue = list(wanted[name])
            while queue and len(slots) < SERVICES[lookup.source].limit.at_once:
                batch = self.sizes.first_batch(name, queue)
                is_full = len(batch) == self.sizes.of(name) or len(batch) < len(queue)
                if not is_full and any(used_by == name for _, used_by in slots) and self.evidence.answers:
                    break  # more may come while the last batch is out
                queue = queue[len(batch) :]
                self._start(name, batch if is_full else self._topped_up(name, batch))
                slots.append((NEVER, name))

    def _topped_up(self, name: str, batch: list[str]) -> list[str]:
        likely = [question for entry in self.waiting for question in likely_questions(entry) if question[0] == name]
        unasked = [about for _, about in likely if (name, about) not in self.in_flight]
        return self.sizes.first_batch(name, list(dict.fromkeys([*batch, *unasked])))

    def _start(self, name: str, batch: list[str]) -> None:
        lookup = LOOKUPS[name]

        def ask() -> None:
            answers: Answers = {}
            error = None
            try:
                with with_time_limit(self.time_limit.within(OPTIONAL_WAIT) if lookup.optional else self.time_limit):
                    answers = lookup.fetch(batch)
            except Exception as caught:
                error = caught
            finally:
                connection.close()
                self.outcomes.put((name, batch, answers, error))

        self.in_flight |= {(name, about) for about in batch}
        self.threads = [*filter(threading.Thread.is_alive, self.threads), threading.Thread(target=ask, daemon=True)]
        self.threads[-1].start()

    def _collect(self) -> None:
        now = time.monotonic()
        freed = min((at for slots in self.slots.values() for at, _ in slots), default=NEVER)
        outcomes = []
        with suppress(Empty):
            outcomes.append(self.outcomes.get(timeout=max(0, min(freed - now, REPORT_EVERY))))
            while True:
                outcomes.append(self.outcomes.get_nowait())
        for outcome in outcomes:
            self._take(*outcome)

        def has_news(question: Question) -> bool:
            return self.evidence.has(question) or LOOKUPS[question[0]].source in self.down

        if outcomes:
            self._advance([entry for entry, questions in self.waiting.items() if any(map(has_news, questions))])

    def _take(self, name: str, batch: list[str], answers: Answers, error: Exception | None) -> None:
        source = LOOKUPS[name].source
        self.slots[source].remove((NEVER, name))
        self.slots[source].append((time.monotonic() + scaled(SERVICES[source].limit.gap), name))
        self.in_flight -= {(name, about) for about in batch}
        found = {(name, about): records for about, records in answers.items()}
        self.evidence.answers |= found
        cache.keep_answers(found)
        if error is None:
            self.failures[source] = 0
            self.sizes.answered(name, len(batch))
        elif not isinstance(error, SourceFailure):
            raise error
        elif not self.sizes.halve(name, len(batch), error):  # or else its questions are still open, and go out again
            self.evidence.failures |= {(name, about): error for about in batch}
            self.failures[source] += 1
            if error.kind == "timeout" or self.failures[source] >= FAILURES_IN_A_ROW:
                self.down[source] = error
