"""Bytes as text, whichever way the file was saved."""

import re
from typing import NamedTuple

from registry_common.errors import Refusal
from registry_common.messages import message as _

READ = ("ascii", "utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "gb18030", "cp1252")
REFUSED = ("cp1251", "cp932", "euc_kr")  # named to chardet only so that it does not take them for one that is read
# chardet answers Windows-1252 whenever it cannot tell. Text that really is Western has none of these sequences.
NOT_WESTERN = re.compile(r"[à-ÿ]{4}|[¡-ª¬-Þ][¡-º¼-ÿ]|[à-ÿ][¡-º¼-Þ]|¨C|[ÂÃâ][€-™Œ-ž]|[A-Za-z][¨¡£¥¦¯¸³¹ŸŽŠŒ][A-Za-z]")


class Decoded(NamedTuple):
    text: str  # without its byte-order mark, and with its own line ends
    encoding: str


def decode(name: str, data: bytes) -> Decoded:
    import chardet  # kept off the start-up of commands that read no file

    found = chardet.detect(data, include_encodings=READ + REFUSED, compat_names=False, max_bytes=len(data) + 1)
    encoding = found["encoding"] or "utf-8"
    if encoding in REFUSED:
        raise _unclear(name, next(number for number, line in enumerate(data.split(b"\n"), 1) if not line.isascii()))
    try:
        text = data.decode(encoding)
    except UnicodeDecodeError as error:
        raise _unclear(name, data.count(b"\n", 0, error.start) + 1) from None
    if encoding == "cp1252" and (doubt := NOT_WESTERN.search(text)):
        raise _unclear(name, text.count("\n", 0, doubt.start()) + 1)
    return Decoded(text, encoding)


def _unclear(name: str, line: int) -> Refusal:
    message = _("The encoding of {file} is mixed or cannot be told: see line {line}.", file=name, line=line)
    return Refusal("not_text", message, _("Save it as UTF-8 text."))


def read_text(name: str, data: bytes) -> str:
    """The text with line feeds and plain spaces. Joined files leave byte-order marks in the middle."""
    text = decode(name, data).text.replace("\r\n", "\n").replace("\r", "\n")
    return text.replace("\ufeff", "").replace("\0", "").replace("\xa0", " ")
