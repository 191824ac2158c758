"""Changes to files as a unified diff, which `git apply` and `patch -p1` accept."""

import difflib
import re
from collections.abc import Mapping


def unified_diff(before: Mapping[str, bytes], after: Mapping[str, bytes], folder: str = "") -> bytes:
    """It is made of the files' own bytes, so that applying it keeps their encoding and line ends."""
    lines: list[bytes] = []
    for path, content in after.items():
        old, new = (_header(f"{side}/{folder}{path}") for side in "ab")
        lines += difflib.diff_bytes(difflib.unified_diff, _lines(before[path]), _lines(content), old, new)
    return b"".join(line if line.endswith(b"\n") else line + b"\n\\ No newline at end of file\n" for line in lines)


def _lines(content: bytes) -> list[bytes]:
    return re.findall(rb"[^\n]*\n|[^\n]+", content)


def _header(path: str) -> bytes:
    """A name with anything unusual in it is quoted, as Git does."""
    name = path.encode()
    escaped = re.sub(rb'[\x00-\x1f"\\]', lambda found: b"\\%03o" % found[0][0], name)
    return b'"%s"' % escaped if escaped != name or b" " in name else name
