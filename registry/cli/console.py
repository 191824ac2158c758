"""What commands print, and the codes with which they end."""

import shutil
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from enum import IntEnum
from typing import TextIO

from registry_common.progress import Progress
from registry_common.terminal import readable_json, without_controls


class Exit(IntEnum):
    CLEAN = 0
    FINDINGS = 1
    WRONG_USE = 2
    COULD_NOT_ASK = 3


def say(text: str, file: TextIO | None = None) -> None:
    """Titles and statements are other people's text, and must not steer the terminal."""
    print(without_controls(text), file=file, flush=True)


def warn(text: str) -> None:
    with suppress(OSError):  # nobody may be left to read it
        say(f"research-registry: {text}", file=sys.stderr)


def say_json(value: object) -> None:
    in_utf8 = (sys.stdout.encoding or "").lower() == "utf-8"
    print(readable_json(value, indent=2, ensure_ascii=not in_utf8))


@contextmanager
def progress_line() -> Iterator[Progress]:
    """Progress on standard error: one line that rewrites itself in a terminal, and a line now and then in a log."""
    live, shown_at = sys.stderr.isatty(), time.monotonic()

    def show(done: int, total: int, note: str) -> None:
        nonlocal shown_at
        if time.monotonic() - shown_at < (0.1 if live else 2):
            return
        shown_at, text = time.monotonic(), f"{done}/{total} {note}" if total else note
        text = without_controls(text)  # a note may name a user's file
        width = shutil.get_terminal_size().columns - 1
        print(f"\r\x1b[K{text[:width]}" if live else f"{text}\n", end="", file=sys.stderr, flush=True)

    try:
        yield show
    finally:
        if live:
            print("\r\x1b[K", end="", file=sys.stderr, flush=True)
