"""Telling the registry of a run from a thread, so that the experiment never waits for it."""

import json
import sys
import threading
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress

from registry.cli.clients import client_for
from registry.cli.console import warn
from registry.cli.runs import outbox
from registry_common.errors import Refusal
from retrieval.records import Json

HEARTBEAT = 60.0  # seconds


class Reporter(threading.Thread):
    def __init__(self, record: Json) -> None:
        super().__init__(daemon=True)
        self.record = record
        self.ended = threading.Event()
        self.problem = ""  # why the latest report did not arrive

    def run(self) -> None:
        while not self.ended.is_set():
            was_heard = not self.problem
            self._report(self.record)
            if self.problem and was_heard and not self.ended.is_set():
                warn(f"{self.problem} The run goes on, and its record will be delivered later.")
            self.ended.wait(HEARTBEAT)

    def _report(self, record: Json) -> None:
        try:
            client_for(patient=False).call("run_report", record)
        except Exception as problem:  # nothing that befalls the registry may cost the experiment its exit code
            self.problem = problem.message if isinstance(problem, Refusal) else f"{type(problem).__name__}: {problem}."
        else:
            self.problem = ""

    def finish(self, record: Json) -> bool:
        """Whether the registry has it now."""
        self.ended.set()
        is_kept = False
        with suppress(OSError):
            outbox.keep(record)
            is_kept = True
        self.join()
        self._report(record)
        if self.problem and is_kept:
            warn(
                f"{self.problem} The record is kept: the next command, or `research-registry run --deliver`, sends it."
            )
        elif self.problem:
            warn(f"{self.problem} Nor can the record be kept on disk. Pass it to `research-registry call run_report`:")
            print(json.dumps(record), file=sys.stderr)
        elif is_kept:
            outbox.forget(record["run_id"])
        return not self.problem


@contextmanager
def reporting(record: Json) -> Iterator[Reporter]:
    with ExitStack() as stack:
        with suppress(OSError):  # with a full or read-only disk the run can still be reported
            stack.enter_context(outbox.owning(record["run_id"]))
            outbox.keep(record)
        reporter = Reporter(record)
        reporter.start()
        yield reporter
