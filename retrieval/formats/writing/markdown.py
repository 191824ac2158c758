"""A reading list in Markdown. Titles and abstracts are other people's text, and stay text."""

import re
from collections.abc import Iterable, Sequence
from urllib.parse import quote

from retrieval.formats.writing.citing import keyed
from retrieval.records import Record, Reference

MARKUP = re.compile(r"[\\`*_\[\]<>&|~$#]|^[-+=]|(?<=\d)[.)](?= )")
AUTHORS_SHOWN = 10


def write_markdown(heading: str, caveats: Sequence[str], records: Iterable[Record]) -> str:
    warnings = [f"> Incomplete: {_escaped(caveat)}" for caveat in caveats]
    entries = [_entry(number, *pair) for number, pair in enumerate(keyed(records), 1)]
    return "\n\n".join([f"# {_escaped(heading)}", *warnings, *(entries or ["Nothing was found."])]) + "\n"


def _entry(number: int, cited: Reference, record: Record) -> str:
    authors = "; ".join([*cited.authors[:AUTHORS_SHOWN], *["et al"] * (len(cited.authors) > AUTHORS_SHOWN)])
    facts = " · ".join(filter(None, [authors, record.venue, str(cited.year or "")]))
    link = f"<{quote(cited.url, safe=':/?#&=%+,;@()')}>" if cited.url.startswith(("http://", "https://")) else ""
    parts = [
        f"## {number}. {_escaped(cited.title)}",
        f"**{cited.note}**" if cited.note else "",
        _escaped(facts),
        f"`{cited.key}` {link}".strip(),
        _escaped(record.abstract),
    ]
    return "\n\n".join(filter(None, parts))


def _escaped(text: str) -> str:
    return MARKUP.sub(r"\\\g<0>", " ".join(text.split()))
