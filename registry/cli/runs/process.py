"""A child that behaves as if we were not there: the same terminal, signals, output and exit code."""

import os
import signal
import subprocess
import sys
import threading
import time
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass

import psutil

from registry.cli.runs.log import Log

TIMED_OUT, CANNOT_EXECUTE, NOT_FOUND = 124, 126, 127  # as timeout(1) and the shells have them
GRACE = 10.0  # seconds in which a timed-out command may save its work
LINGER = 1.0  # seconds for which a process that the command left behind may still write
CANCELLING = [getattr(signal, name) for name in ("SIGINT", "SIGTERM", "SIGHUP", "SIGQUIT") if hasattr(signal, name)]
PASSED_ON = [getattr(signal, name) for name in ("SIGUSR1", "SIGUSR2") if hasattr(signal, name)]  # schedulers' warnings


@dataclass(frozen=True, slots=True)
class ProcessExit:
    code: int  # for our own caller
    cancelled: bool = False
    remark: str = ""


class Pump(threading.Thread):
    """Copies one stream of the child's to the log, and to one of ours unless that is None."""

    def __init__(self, log: Log, target: int | None) -> None:
        super().__init__(daemon=True)
        self.log, self.target, self.is_writing = log, target, False
        self.source, self.sink = _terminal_like(target) if target and os.isatty(target) else os.pipe()

    def run(self) -> None:
        # A terminal ends with an error rather than with nothing. If our reader has gone, the child is to see that too.
        with suppress(OSError):
            while chunk := os.read(self.source, 65536):
                self.log.write(self.source, chunk)
                self._pass_on(chunk)
        self.log.write(self.source, b"")
        os.close(self.source)

    def _pass_on(self, chunk: bytes) -> None:
        self.is_writing = True
        try:
            while chunk and self.target:
                try:
                    chunk = chunk[os.write(self.target, chunk) :]
                except BlockingIOError:
                    time.sleep(0.01)
        finally:
            self.is_writing = False

    def drain(self) -> None:
        """Waits for a slow reader of ours for as long as it takes, and for a silent writer only briefly."""
        waited = 0.0
        while self.is_alive() and waited < LINGER:
            self.join(0.05)
            waited += 0 if self.is_writing else 0.05
        self.log.write(self.source, b"")


def _terminal_like(ours: int) -> tuple[int, int]:
    """On a pipe, a program would hold its output back and drop its colours and progress bars."""
    if sys.platform == "win32":
        return os.pipe()
    import termios

    source, sink = os.openpty()
    modes = termios.tcgetattr(sink)
    modes[1] &= ~termios.OPOST  # our own terminal turns the line ends
    termios.tcsetattr(sink, termios.TCSANOW, modes)
    termios.tcsetwinsize(sink, termios.tcgetwinsize(ours))
    return source, sink


def _keyboard_reaches_child() -> bool:
    """It shares our process group, and a second Ctrl-C from us would interrupt its clean-up."""
    if sys.platform == "win32":
        return True
    with suppress(OSError), open("/dev/tty", "rb", buffering=0) as terminal:  # noqa: PTH123
        return os.tcgetpgrp(terminal.fileno()) == os.getpgrp()
    return False


class Child:
    def __init__(self, command: Sequence[str], environment: Mapping[str, str], log: Log, *, quiet: bool) -> None:
        self.command, self.environment = command, environment
        # Where our two streams are one, so are the child's, which keeps their lines in order.
        targets = [1] if quiet or os.path.sameopenfile(1, 2) else [1, 2]
        self.pumps = [Pump(log, None if quiet else target) for target in targets]
        self.process: subprocess.Popen[bytes] | None = None
        self.signalled: set[psutil.Process] = set()
        self.cancelled_by = 0

    def run(self, timeout: float | None) -> ProcessExit:
        with self._signals_handled():
            try:
                self.process = subprocess.Popen(
                    self.command,
                    env=self.environment,
                    stdout=self.pumps[0].sink,
                    stderr=self.pumps[-1].sink,
                    close_fds=False,  # ours are not inheritable, and those of `<(...)` must reach it
                )
            except OSError as problem:
                code = NOT_FOUND if isinstance(problem, FileNotFoundError) else CANNOT_EXECUTE
                return ProcessExit(code, remark=f"Cannot run {self.command[0]}: {problem.strerror}.")
            if self.cancelled_by:  # while it was starting
                self._signal_all(self.cancelled_by)
            for pump in self.pumps:
                os.close(pump.sink)
                pump.start()
            ending = self._wait(self.process, timeout)
        for pump in self.pumps:
            pump.drain()
        return ending

    def _wait(self, process: "subprocess.Popen[bytes]", timeout: float | None) -> ProcessExit:
        try:
            code = process.wait(timeout)
        except subprocess.TimeoutExpired:
            self._signal_all(signal.SIGTERM)
            deadline = time.monotonic() + GRACE
            while self._survivors() and time.monotonic() < deadline:
                time.sleep(0.02)
            self._signal_all(getattr(signal, "SIGKILL", signal.SIGTERM))
            process.wait()
            return ProcessExit(TIMED_OUT, cancelled=True, remark=f"Timed out after {timeout:g} s.")
        if number := self.cancelled_by or (-code if -code in CANCELLING else 0):
            return ProcessExit(128 + number, cancelled=True, remark=f"Cancelled by {signal.Signals(number).name}.")
        return ProcessExit(code) if code >= 0 else ProcessExit(128 - code, remark=f"Ended by signal {-code}.")

    def _survivors(self) -> list[psutil.Process]:
        alive = []
        for process in self.signalled:
            with suppress(psutil.Error):
                if process.is_running() and process.status() != psutil.STATUS_ZOMBIE:
                    alive.append(process)
        return alive

    def _signal_all(self, number: int) -> None:
        """A shell passes nothing on to the program that it waits for, so each descendant is told."""
        if self.process and self.process.returncode is None:
            with suppress(psutil.Error):
                child = psutil.Process(self.process.pid)
                self.signalled |= {child, *child.children(recursive=True)}
        for process in sorted(self._survivors(), key=lambda process: process.pid):
            with suppress(psutil.Error):
                process.send_signal(number)

    def _on_signal(self, number: int, frame: object) -> None:
        if number in PASSED_ON:
            if self.process:
                self.process.send_signal(number)
            return
        self.cancelled_by = self.cancelled_by or number
        if signal.Signals(number).name not in ("SIGINT", "SIGQUIT") or not _keyboard_reaches_child():
            self._signal_all(number)

    @contextmanager
    def _signals_handled(self) -> Iterator[None]:
        """One that is ignored, as under nohup, stays ignored."""
        heeded = [number for number in (*CANCELLING, *PASSED_ON) if signal.getsignal(number) != signal.SIG_IGN]
        before = {number: signal.signal(number, self._on_signal) for number in heeded}
        try:
            yield
        finally:
            for number, handler in before.items():
                signal.signal(number, handler)
