"""TeX as the text that it prints."""

import re
import unicodedata

from retrieval.formats.tex.printer import Printer
from retrieval.formats.tex.tokens import tokenize

MARKUP = re.compile(r"[\\$~`]|''|--")
BARE_ADDRESS = re.compile(r"(?<![{\w])https?://[^\s{}]+")


def to_text(tex: str) -> str:
    """A title, a name or another short piece of TeX as plain Unicode. A bare `%`, `&`, `#` or `$` stands for itself."""
    if MARKUP.search(tex):
        tex = re.sub(r"(?<!\\)([%&#])", r"\\\1", tex)
        if len(re.findall(r"(?<!\\)\$", tex)) % 2:
            tex = re.sub(r"(?<!\\)\$", r"\\$", tex)
        printer = Printer()
        printer.run(tokenize(BARE_ADDRESS.sub(r"\\url{\g<0>}", tex)))
        text = "".join(printer.printed)
    else:
        text = tex.replace("{", "").replace("}", "")
    return unicodedata.normalize("NFC", " ".join(text.split()))
