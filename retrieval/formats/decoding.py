"""Bytes as text, whichever way the file was saved."""

import re
from itertools import islice
from typing import NamedTuple

from registry_common.errors import Refusal

ENCODINGS = ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "gb18030"]
BEYOND_ASCII = re.compile(rb"[\x80-\xff][0-9@-~\x80-\xff]*+")  # the second byte of a Chinese character may be ASCII
NO_LETTER = re.compile(rb"[^A-Za-z]")
# Accents, quotes and dashes as Chinese Windows saves them. No Latin-1 text has these pairs.
GBK_WESTERN = re.compile(rb"\xa8[C\xa1-\xba]|\xa1[\xaa\xae-\xb1]|\x81\d[\x81-\xfe]\d")
UTF8_LETTER = re.compile(rb"(?<=[A-Za-z])\xc3[\xa0-\xbf]|\xe2\x80[\x90-\x9d]")


class Decoded(NamedTuple):
    text: str  # without its byte-order mark, and with its own line ends
    encoding: str


def decode(name: str, data: bytes) -> Decoded:
    import chardet  # kept off the start-up of commands that read no file

    sample = _telling_part(data)
    known = ENCODINGS if GBK_WESTERN.search(sample) else [*ENCODINGS, "cp1252"]
    found = chardet.detect(sample, include_encodings=known, no_match_encoding=known[-1], max_bytes=len(sample) + 1)
    encoding = found["encoding"] or "utf-8"
    try:
        text = data.decode(encoding)
    except UnicodeDecodeError as error:
        raise _not_text(name, data, error.start) from None
    if encoding.lower() == "windows-1252" and (stranger := UTF8_LETTER.search(data)):
        raise _not_text(name, data, stranger.start())
    return Decoded(text, encoding.lower())


def _telling_part(data: bytes) -> bytes:
    """The words that are not ASCII. Among a thousand English entries, a few in Chinese would be outvoted."""
    if b"\0" in data[:1000]:  # as in UTF-16, where every character tells
        return data[:200_000]
    words = islice(BEYOND_ASCII.finditer(data), 0 if data.isascii() else 20_000)
    return b" ".join(NO_LETTER.split(data[max(0, word.start() - 10) : word.start()])[-1] + word[0] for word in words)


def _not_text(name: str, data: bytes, position: int) -> Refusal:
    line = data.count(b"\n", 0, position) + 1
    return Refusal("not_text", f"{name} is not text in any one encoding: see line {line}.", "Save it as UTF-8 text.")


def read_text(name: str, data: bytes) -> str:
    """The text with line feeds and plain spaces. Joined files leave byte-order marks in the middle."""
    text = re.sub(r"\r\n?", "\n", decode(name, data).text)
    return text.replace("\ufeff", "").replace("\0", "").replace("\xa0", " ")
