"""Opening a PDF in a child process, so that a file which hangs, swells or crashes the reader costs only itself."""

import json
import os
import subprocess
import sys
from dataclasses import asdict
from pathlib import Path

from registry_common.errors import Missing, Refusal, TooLarge
from registry_common.messages import message as _
from retrieval.formats.layout import PrintedLine
from retrieval.formats.marking import letters
from retrieval.formats.pdf import PdfText, check_pdf, damaged, draw_page, read_lines, read_pdf

TEXT_SECONDS, PICTURE_SECONDS = 120, 20
MEMORY_BYTES = 1500 * 10**6
REFUSED = 3  # the child's exit code when its output is a refusal
FAULT = 1  # and Python's own, for an exception
REFUSALS = {kind.status: kind for kind in (Refusal, Missing, TooLarge)}
INHERITED = ("PATH", "PYTHONHOME", "PYTHONPATH", "LD_LIBRARY_PATH", "SYSTEMROOT")  # and so no key or password


def extract_text(data: bytes) -> PdfText:
    return PdfText(**json.loads(_in_child(data, TEXT_SECONDS, "text")))


def extract_lines(data: bytes) -> list[PrintedLine]:
    return [PrintedLine(*line) for line in json.loads(_in_child(data, TEXT_SECONDS, "lines"))]


def render_page(data: bytes, page: int, marked: str = "") -> bytes:
    """A page, counted from 1, as a PNG, with a passage marked if it stands there."""
    return _in_child(data, PICTURE_SECONDS, "picture", str(page), letters(marked)[:10_000])


def _in_child(data: bytes, seconds: int, *task: str) -> bytes:
    check_pdf(data)
    try:
        child = subprocess.run(
            [sys.executable, "-m", __name__, str(seconds), str(MEMORY_BYTES), *task],
            input=data,
            capture_output=True,
            timeout=seconds,
            cwd=Path(__file__).parents[1],  # `-m` imports from there, which must never be a user's folder
            env={name: os.environ[name] for name in INHERITED if name in os.environ},
        )
    except subprocess.TimeoutExpired:
        message = _("The PDF could not be read within the limit of {seconds} s.", seconds=seconds)
        raise TooLarge("pdf_too_slow", message) from None
    if child.returncode == REFUSED:
        status, refusal = json.loads(child.stdout)
        raise REFUSALS[status](**refusal)
    if child.returncode == FAULT:
        raise RuntimeError(f"The PDF reader failed: {child.stderr.decode(errors='replace')[-2000:]}")
    if child.returncode:
        raise _overwhelmed()
    return child.stdout


def _overwhelmed() -> Refusal:
    """PDFium aborts when it is refused memory, so that cannot be told from a crash."""
    most = f"{MEMORY_BYTES // 10**6:,}"
    return damaged(_("The PDF is damaged: it crashed the reader, or needs over {most} MB of memory.", most=most))


def _perform(data: bytes, task: list[str]) -> bytes:
    match task:
        case ["picture", page, marked]:
            return draw_page(data, int(page), marked)
        case ["lines"]:
            return json.dumps(read_lines(data)).encode()
        case _:
            return json.dumps(asdict(read_pdf(data))).encode()


def _child(seconds: int, memory: int, task: list[str]) -> int:
    import pypdfium2  # noqa: F401  Loaded first, so that a limit can only be the file's doing.

    if sys.platform == "linux":
        import resource

        # The limit on processor time ends a child whose parent was killed.
        limits = {resource.RLIMIT_AS: memory, resource.RLIMIT_CPU: seconds + 1, resource.RLIMIT_CORE: 0}
        for kind, most in limits.items():
            if not 0 <= resource.getrlimit(kind)[1] < most:
                resource.setrlimit(kind, (most, most))
    try:
        output = _perform(sys.stdin.buffer.read(), task)
    except (Refusal, MemoryError) as problem:
        refusal = problem if isinstance(problem, Refusal) else _overwhelmed()
        print(json.dumps([refusal.status, refusal.as_json()]))
        return REFUSED
    sys.stdout.buffer.write(output)
    return 0


if __name__ == "__main__":
    sys.exit(_child(int(sys.argv[1]), int(sys.argv[2]), sys.argv[3:]))
