"""What commands print, and the codes with which they end."""

import json
import re
import shutil
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from enum import IntEnum
from typing import TextIO

from registry_common.progress import Progress

CONTROL = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069]")


class Exit(IntEnum):
    CLEAN = 0
    FINDINGS = 1
    WRONG_USE = 2
    COULD_NOT_ASK = 3


def say(text: str, file: TextIO | None = None) -> None:
    """Titles and statements are other people's text, and must not steer the terminal."""
    print(CONTROL.sub("\ufffd", text), file=file, flush=True)


def warn(text: str) -> None:
    with suppress(OSError):  # nobody may be left to read it
        say(f"research-registry: {text}", file=sys.stderr)


def say_json(value: object) -> None:
    in_utf8 = (sys.stdout.encoding or "").lower() == "utf-8"
    text = json.dumps(value, indent=2, ensure_ascii=not in_utf8)
    print(CONTROL.sub(lambda match: f"\\u{ord(match[0]):04x}", text))


@contextmanager
def progress_line() -> Iterator[Progress]:
    """Progress on standard error: one line that rewrites itself in a terminal, and a line now and then in a log."""
    live, shown_at = sys.stderr.isatty(), time.monotonic()

    def show(done: int, total: int, note: str) -> None:
        nonlocal shown_at
        if time.monotonic() - shown_at < (0.1 if live else 2):
            return
        shown_at, text = time.monotonic(), f"{done}/{total} {note}" if total else note
        width = shutil.get_terminal_size().columns - 1
        print(f"\r\x1b[K{text[:width]}" if live else f"{text}\n", end="", file=sys.stderr, flush=True)

    try:
        yield show
    finally:
        if live:
            print("\r\x1b[K", end="", file=sys.stderr, flush=True)
