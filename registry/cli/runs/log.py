"""What is kept of a command's output: its marked lines and its tail."""

import re
import threading
from collections.abc import Collection

from ledger.rules.masking import masked
from ledger.rules.metrics import MARK, Metrics

TAIL = 8000  # characters
WINDOW = 256 * 1024  # bytes; more than the tail, since progress bars collapse and a secret may straddle the cut
STYLING = re.compile(r"\x1b(?:\[[0-?]*[ -/]*[@-~]|\][^\x07\x1b\n]*(?:\x07|\x1b\\))|[\0-\x08\x0b\x0c\x0e-\x1f\x7f]")


def _plain(output: bytes | bytearray) -> str:
    return STYLING.sub("", output.decode(errors="replace"))


class Log:
    """Takes the same memory however much is written."""

    def __init__(self) -> None:
        self.metrics = Metrics()
        self._window = bytearray()
        self._is_cut = False
        self._unfinished: dict[int, bytes] = {}  # the last line of each stream
        self._lock = threading.Lock()

    def write(self, stream: int, chunk: bytes) -> None:
        """An empty chunk ends the stream."""
        with self._lock:
            pending = self._unfinished.pop(stream, b"") + chunk
            whole = max(pending.rfind(b"\n"), pending.rfind(b"\r")) + 1
            # Streams meet in whole lines, so that one never splits a secret in the other.
            if not chunk or len(pending) - whole > WINDOW:
                whole = len(pending)
            self._unfinished[stream] = pending[whole:]
            self._take(pending[:whole])

    def _take(self, lines: bytes) -> None:
        if MARK.encode() in lines:
            for line in _plain(lines).splitlines():
                self.metrics.read_line(line)
        self._window += lines
        if len(self._window) > WINDOW:
            del self._window[:-WINDOW]
            self._is_cut = True

    def tail(self, secrets: Collection[str]) -> str:
        """As a terminal would show it, with credentials masked."""
        with self._lock:
            text = _plain(self._window)
        if self._is_cut:  # its first line may begin in the middle of a secret
            text = re.split("[\r\n]", text, maxsplit=1)[-1].lstrip("\n") or text
        text = "\n".join(line.rstrip("\r").rpartition("\r")[2] for line in text.split("\n"))[-5 * TAIL :]
        return masked(text, secrets, start=max(0, len(text) - TAIL))[-TAIL:]
