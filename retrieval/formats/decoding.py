"""Bytes as text, whichever way the file was saved."""

import re
from typing import NamedTuple

from retrieval.refusals import Refusal

ENCODINGS = ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "cp1252", "gb18030"]


class Decoded(NamedTuple):
    text: str  # without its byte-order mark, and with its own line ends
    encoding: str


def decode(name: str, data: bytes) -> Decoded:
    import chardet  # kept off the start-up of commands that read no file

    encoding = chardet.detect(data, include_encodings=ENCODINGS, max_bytes=len(data) + 1)["encoding"]
    try:
        return Decoded(data.decode(encoding or ""), (encoding or "").lower())
    except (LookupError, UnicodeError):
        raise Refusal("not_text", f"{name} is not text in any one encoding.", "Save it as UTF-8 text.") from None


def read_text(name: str, data: bytes) -> str:
    """The file's text, with every line ending in a line feed. Joined files leave byte-order marks in the middle."""
    return re.sub(r"\r\n?", "\n", decode(name, data).text).replace("\ufeff", "").replace("\0", "")
