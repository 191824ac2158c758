"""Records that wait on disk until the registry has them. It keeps a run once, however often that is sent."""

import hashlib
import json
import os
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path

from registry.instance.home import data_folder
from registry_common.errors import Refusal
from retrieval.records import Json

# Sending these again would not help. Anything else, from an outage to a revoked token, may be mended.
PERMANENT_REFUSALS = ("invalid_arguments", "run_differs", "run_over")
Send = Callable[[Json], object]


def _folder() -> Path:
    """One for each destination, so that a record never goes to another server or project than it was meant for."""
    server = os.environ.get("REGISTRY_URL", "").rstrip("/") or os.environ.get("REGISTRY_DATABASE_URL", "")
    destination = f"{server}\n{os.environ.get('REGISTRY_PROJECT') or 'default'}"
    return data_folder() / "outbox" / hashlib.sha256(os.fsencode(destination)).hexdigest()[:16]


def _path(run_id: str, state: str) -> Path:
    return _folder() / f"{run_id}.{state}"


def keep(record: Json) -> None:
    """A run's end takes the place of its start."""
    started = _path(record["run_id"], "started")
    path = started if record["status"] == "running" else started.with_suffix(".ended")
    with path.with_suffix(".draft").open("w") as draft:
        json.dump(record, draft)
        draft.flush()
        os.fsync(draft.fileno())
    Path(draft.name).replace(path)
    if path != started:
        started.unlink(missing_ok=True)


def forget(run_id: str) -> None:
    _path(run_id, "ended").unlink(missing_ok=True)


@contextmanager
def owning(run_id: str) -> Iterator[None]:
    """Held for as long as a run goes on. The system lets go of it however the process ends."""
    from filelock import FileLock

    path = _path(run_id, "lock")
    path.parent.mkdir(parents=True, exist_ok=True)
    with FileLock(path, timeout=0):
        yield
    path.unlink(missing_ok=True)


def waiting() -> list[Path]:
    return sorted([*_folder().glob("*.ended"), *_folder().glob("*.started")])


def deliver(send: Send, warn: Callable[[str], None]) -> int:
    """Sends what earlier runs left, and counts it. A run whose process has died without an end is sent as lost."""
    count = 0
    for path in waiting():
        # A time-out means that its run is still going, and a missing file that another command was quicker.
        with suppress(TimeoutError, FileNotFoundError), ExitStack() as stack:
            stack.enter_context(owning(path.stem))
            try:
                record = json.loads(path.read_bytes())
                send(record | {"status": "lost"} if path.suffix == ".started" else record)
            except (Refusal, ValueError) as problem:
                if isinstance(problem, Refusal) and problem.code not in PERMANENT_REFUSALS:
                    raise
                warn(f"The record in {path.replace(path.with_suffix('.refused'))} was refused: {problem}")
            else:
                path.unlink()
                count += 1
    return count
