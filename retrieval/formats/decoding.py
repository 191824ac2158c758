"""Bytes as text, whichever way the file was saved."""

import re
from typing import NamedTuple

from charset_normalizer import from_bytes

from retrieval.refusals import Refusal

ENCODINGS = ["utf_8", "utf_16", "utf_16_le", "utf_16_be", "cp1252", "latin_1", "gb18030"]


class Decoded(NamedTuple):
    text: str  # without its byte-order mark, and with its own line ends
    encoding: str


def decode(name: str, data: bytes) -> Decoded:
    best = from_bytes(data, cp_isolation=ENCODINGS, threshold=10, preemptive_behaviour=False).best()
    if best is None or "\0" in str(best):
        raise Refusal("not_text", f"{name} is not a text file.", "Save it as UTF-8 text.")
    return Decoded(str(best), best.encoding)


def read_text(name: str, data: bytes) -> str:
    """The file's text, with every line ending in a line feed."""
    return re.sub(r"\r\n?", "\n", decode(name, data).text)
