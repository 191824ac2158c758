"""Showing a stored English message in the reader's language.

The floors below make their messages with `registry_common.messages.message`, and the ledger keeps the English. Here the
catalogue's templates are recognised in such a text, and their translations are filled with the same values. A text may
be several messages joined, and a value may itself be a message. Whatever is not recognised stays as it is.
"""

import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from functools import cache, lru_cache
from string import Formatter

from django.utils.translation import get_language, trans_real

BETWEEN_MESSAGES = re.compile(r"(?<=[.!?:;”)])(\s+)")
FIELD = re.compile(r"\{(\w+)[^{}]*\}")
MOST_PIECES = 60  # of one text. The work grows with their square
FEWEST_LETTERS = 6  # a template such as "{first} and {second}" would also be found in the title of a paper


@dataclass(frozen=True, slots=True)
class MessageTemplate:
    literals: tuple[str, ...]  # the words before, between and after the fields
    fields: tuple[str, ...]
    translation: str

    @classmethod
    def parse(cls, english: str, translation: str) -> "MessageTemplate":
        literals, fields = [""], []
        for literal, field, _spec, _conversion in Formatter().parse(english):
            literals[-1] += literal
            if field is not None:
                fields.append(field)
                literals.append("")
        return cls(tuple(literals), tuple(fields), translation)

    def values_in(self, text: str) -> list[str] | None:
        """The value of each field, if the whole text was made from this template."""
        if not self.fields:
            return [] if text == self.literals[0] else None
        first, *between, last = self.literals
        start, end = len(first), len(text) - len(last)
        if start > end or not text.startswith(first) or not text.endswith(last):
            return None
        values = []
        for literal in between:
            found = text.find(literal, start, end)
            if found < 0:
                return None
            values.append(text[start:found])
            start = found + len(literal)
        return [*values, text[start:end]]

    def filled(self, values: Mapping[str, str]) -> str:
        """The values are text by now, so a field's format, as in {count:,}, no longer applies."""
        return FIELD.sub(r"{\1}", self.translation).format_map(values)


@dataclass(frozen=True, slots=True)
class Translated:
    text: str
    recognised: int = 0  # how many characters of the English stood in templates


def translated(text: str) -> str:
    """The text in the language of the request."""
    language = get_language()
    if not text or not language or language.startswith("en"):
        return text
    return _translated_into(language, text)


@lru_cache(maxsize=4096)
def _translated_into(language: str, text: str) -> str:
    return translate(text, _catalogue(language)).text


@cache
def _catalogue(language: str) -> list[MessageTemplate]:
    entries = trans_real.translation(language)._catalog  # type: ignore[attr-defined]  # gettext cannot list them
    return message_templates(entries.items())


def message_templates(entries: Iterable[tuple[object, str]]) -> list[MessageTemplate]:
    """Those entries of a catalogue that can be told from a user's own words."""
    templates = []
    for english, translation in entries:
        if not isinstance(english, str) or not english or "%(" in english:
            continue  # the header, or one of Django's own kind
        template = MessageTemplate.parse(english, translation)
        is_heading = english.isalpha() and english[0].isupper()  # such as "Method", which a table may have too
        is_vague = template.fields and sum(map(str.isalpha, "".join(template.literals))) < FEWEST_LETTERS
        if not is_heading and not is_vague:
            templates.append(template)
    return templates


def translate(text: str, templates: list[MessageTemplate]) -> Translated:
    """Of the ways to cut the text into messages, takes the one in which most is recognised."""
    templates = [template for template in templates if all(literal in text for literal in template.literals)]
    if not templates:
        return Translated(text)
    parts = BETWEEN_MESSAGES.split(text, maxsplit=MOST_PIECES)  # pieces, with the spaces between them
    best = {0: Translated("")}  # for the text before each piece
    for end in range(1, len(parts) + 1, 2):
        space = parts[end] if end < len(parts) else ""
        options = []
        for start in range(end - 1, -1, -2):
            message = _one_message("".join(parts[start:end]), templates)
            before = best[start]
            options.append(Translated(before.text + message.text + space, before.recognised + message.recognised))
        best[end + 1] = max(options, key=lambda option: option.recognised)
    return best[len(parts) + 1]


def _one_message(text: str, templates: list[MessageTemplate]) -> Translated:
    matches = [(template, values) for template in templates if (values := template.values_in(text)) is not None]
    if not matches:
        return Translated(text)
    template, values = max(matches, key=lambda match: sum(map(len, match[0].literals)))
    others = [other for other in templates if other is not template]
    recognised, shown = sum(map(len, template.literals)), {}
    for before, field, value in zip(template.literals, template.fields, values, strict=False):
        is_quoted = before.endswith("“")  # and so the user's own words
        inner = Translated(value) if is_quoted else translate(value, others)
        shown[field] = inner.text
        recognised += inner.recognised
    return Translated(template.filled(shown), recognised)
