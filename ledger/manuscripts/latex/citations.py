"""The commands that cite."""

import re

from ledger.manuscripts.latex import commands as known
from ledger.manuscripts.latex.typesetter import Handler, Typesetter, place_of
from ledger.manuscripts.paragraphs import all_paragraphs
from registry_common.messages import message as _
from retrieval.formats.tex.macros import Macro
from retrieval.formats.tex.tokens import TexToken, spelling

PARENTHESISED = r"(?:\([^()]*\)\s*){1,2}"
UNEXPANDED = re.compile(r"\\|#\d")


class Citations:
    def __init__(self, printer: Typesetter) -> None:
        self.printer, self.stream, self.draft = printer, printer.stream, printer.draft
        printer.cite = self._cite
        self.handlers: dict[str, Handler] = dict.fromkeys(
            known.commands("DeclareCiteCommand DeclareMultiCiteCommand"), self._declare
        )

    def _cite(self, token: TexToken) -> None:
        self.stream.take(r"\*")
        self.stream.take("<[^>]*>")
        several = bool(known.CITING_SEVERAL.fullmatch(token.text))
        if several:
            self.stream.take(PARENTHESISED)
        notes: list[TexToken] = []
        groups = [self._keys(token, notes)]
        while several and groups[-1] and self.stream.peek().text in ("[", "{"):
            groups.append(self._keys(token, notes))
        if token.text in known.CITING_A_FIELD:
            self.printer.skip_arguments("om", token)
        keys = [key for group in groups for key in group]
        place = place_of(token)
        self.draft.list_only(keys, place)
        note, cited_in_note = self._read_note(notes, token) if notes else ("", [])
        if keys and self.printer.is_printing and not token.text.startswith(r"\nocite"):
            names_authors = bool(known.NAMING_AUTHORS.fullmatch(token.text))
            self.draft.cite(keys + cited_in_note, place, names_authors=names_authors, note=note)

    def _read_note(self, tokens: list[TexToken], call: TexToken) -> tuple[str, list[str]]:
        """Its text, and the works that it cites in its turn."""
        self.draft.interrupt()
        self.printer.run_apart(tokens, call)
        paragraphs = all_paragraphs(self.draft.resume())
        keys = [key for paragraph in paragraphs for key in paragraph.keys]
        return " ".join(paragraph.text for paragraph in paragraphs), keys

    def _keys(self, token: TexToken, notes: list[TexToken]) -> list[str]:
        for _position in ("before", "after"):
            if note := self.stream.optional():
                notes += [*note, token._replace(kind="space", text=" ")]
        if known.CITING_BY_VOLUME.fullmatch(token.text):
            self.printer.skip_arguments("mo", token)
        typed = self.printer.expanded(self.stream.argument()) if self.stream.peek().is_mark("{") else ""
        keys = [key for part in typed.split(",") if (key := re.sub(r"^\*(?=.)", "", part.strip()))]
        if (not keys or UNEXPANDED.search(typed)) and not self.printer.in_preamble:
            self.draft.report(
                "unresolved_citation",
                _("It is not clear which work {citation} cites.", citation=f"{token.text}{{{typed[:80]}}}"),
                _("Give the key itself, in braces."),
                place_of(token),
            )
        return [key for key in keys if not UNEXPANDED.search(key)]

    def _declare(self, token: TexToken) -> None:
        self.stream.take(r"\*")
        self.printer.handlers.setdefault(spelling(self.stream.argument()), self._cite)
        Macro("ommmm" if token.text == r"\DeclareCiteCommand" else "omm", []).expand(token, self.stream)
