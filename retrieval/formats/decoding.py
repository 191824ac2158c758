"""Bytes as text, whichever way the file was saved."""

import re
from itertools import islice
from typing import NamedTuple

from registry_common.errors import Refusal
from registry_common.messages import message as _

UNICODE = ("utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be")
# Offered to the detector only so that it does not take them for GBK or Latin-1.
REFUSED = ("cp1251", "cp932", "euc_kr")
# The detector is shown only the words that tell: among a thousand English entries, a few in Chinese are outvoted.
TELLING_WORD = re.compile(rb"[A-Za-z]{0,10}+[\x80-\xff][0-9@-~\x80-\xff]*+")
# Accents, quotes and dashes as Chinese Windows saves an English text. No Latin-1 text has these pairs.
GBK_ACCENT = re.compile(rb"\xa8[C\xa1-\xba]|\xa1[\xaa\xae-\xb1]|\x81\d[\x81-\xfe]\d")
MOST_WORDS = 20_000
# What Western text never has, and any other encoding gives when it is read as Windows-1252.
NOT_WESTERN = re.compile(
    r"[À-ÿ]{4}|[¨¡£¤¥¦¬¯¸][^\x00-\x7f]|[ÂÃâ][€-™¡-¿Œ-ž]|[A-Za-z][¨¡£¥¦¯¸³¹ŸŽŠŒ][a-z]|[À-ÿ][¨¡£¤¥¦¬¯¸]"
)
MISREAD = {"cp1252": NOT_WESTERN, **dict.fromkeys(REFUSED, re.compile(r"[^\0-\x7f]"))}


class Decoded(NamedTuple):
    text: str  # without its byte-order mark, and with its own line ends
    encoding: str


def decode(name: str, data: bytes) -> Decoded:
    import chardet  # kept off the start-up of commands that read no file

    sample = _telling_part(data)
    candidates = (*UNICODE, "gb18030") if GBK_ACCENT.search(sample) else (*UNICODE, "gb18030", *REFUSED, "cp1252")
    found = chardet.detect(
        sample,
        include_encodings=candidates,
        no_match_encoding=candidates[-1],
        compat_names=False,
        max_bytes=len(sample) + 1,
    )
    encoding = found["encoding"] or "utf-8"
    try:
        text = data.decode(encoding)
    except UnicodeDecodeError as error:
        raise _unclear(name, data.count(b"\n", 0, error.start) + 1) from None
    if encoding in MISREAD and (doubt := MISREAD[encoding].search(text)):
        raise _unclear(name, text.count("\n", 0, doubt.start()) + 1)
    return Decoded(text, encoding)


def _telling_part(data: bytes) -> bytes:
    if b"\0" in data[:1000]:  # as in UTF-16, where every character tells
        return data[:200_000]
    return b"" if data.isascii() else b" ".join(word[0] for word in islice(TELLING_WORD.finditer(data), MOST_WORDS))


def _unclear(name: str, line: int) -> Refusal:
    message = _("The encoding of {file} is mixed or cannot be told: see line {line}.", file=name, line=line)
    return Refusal("not_text", message, _("Save it as UTF-8 text."))


def read_text(name: str, data: bytes) -> str:
    """The text with line feeds and plain spaces. Joined files leave byte-order marks in the middle."""
    text = decode(name, data).text.replace("\r\n", "\n").replace("\r", "\n")
    return text.replace("\ufeff", "").replace("\0", "").replace("\xa0", " ")
