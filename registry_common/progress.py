"""How slow work reports on itself."""

from collections.abc import Callable

# Called with (done, total, what is happening), on the caller's thread, at least once a second while work waits.
# Whatever it raises ends the work, which is how a job is cancelled.
Progress = Callable[[int, int, str], None]


def unwatched(done: int, total: int, note: str) -> None:
    """The progress of work that nobody follows."""
