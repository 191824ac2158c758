"""Reference lists as TeX typesets them: thebibliography, and the .bbl files of BibTeX and Biber."""

import re
from collections.abc import Iterator, Mapping, Sequence

from retrieval.formats.bibtex.fields import to_reference
from retrieval.formats.bibtex.journals import JOURNAL_MACROS
from retrieval.formats.entries import Entry, check_typed_length
from retrieval.formats.free_text.guessing import guess_reference, with_repeated_names
from retrieval.formats.tex.macros import Macro
from retrieval.formats.tex.printer import Printer
from retrieval.formats.tex.tokens import TexToken, spelling, tokenize
from retrieval.formats.tex.vocabulary import standard_macro
from retrieval.matching.identifiers import clean_doi

BIBER_ENTRY = re.compile(r"\\entry\{([^{}]*+)\}\{(\w*+)\}")
BIBER_FIELD = re.compile(r"\\field\{(\w+)\}\{(.*)\}$|\\verb\{(\w+)\}\n((?:[ \t]*\\verb .*\n)+)", re.M)
BIBER_NAME_PART = re.compile(r"\b(family|given|prefix)=\{(.*)\},?%?$", re.M)
STYLE_MACROS = {  # of REVTeX, apacite and harvard
    r"\href@noop": Macro("m", []),
    r"\Eprint": Macro("m", []),
    r"\BibitemShut": Macro("m", []),
    r"\APACrefYearMonthDay": Macro("mmm", tokenize("(#1)")),
    r"\APACrefatitle": Macro("mm", tokenize("#2")),
    r"\APACrefbtitle": Macro("mm", tokenize("#2")),
    r"\APACjournalVolNumPages": Macro("mmmm", tokenize("#1, #2(#3), #4")),
    r"\APACinsertmetastar": Macro("m", []),
    r"\BOthers": Macro("m", tokenize("et al.")),
    r"\harvarditem": Macro("ommm", tokenize(r"\bibitem{#4}")),
    r"\harvardand": Macro("", tokenize(r"\&")),
    r"\harvardyearleft": Macro("", tokenize("(")),
    r"\harvardyearright": Macro("", tokenize(")")),
    r"\bysame": Macro("", tokenize("------")),
    r"\BHBI": Macro("", tokenize(".-")),
    r"\BDBL": Macro("", tokenize(", … ")),
    r"\BPBI": Macro("", tokenize(". ")),
    r"\BBA": Macro("", tokenize(r"\&")),
}


def scan_bbl(name: str, text: str) -> Iterator[Entry]:
    if BIBER_ENTRY.search(text):
        return _biber_entries(name, text)
    check_typed_length(name, text)
    return read_items(tokenize(text, name), {})


def read_items(tokens: Sequence[TexToken], macros: Mapping[str, Macro]) -> Iterator[Entry]:
    printer = _ItemPrinter()
    printer.macros = {**macros, **STYLE_MACROS}
    printer.run(tokens)
    guesses = (guess_reference("".join(text), key=key, file=at.file, line=at.line) for key, at, text in printer.items)
    yield from map(Entry.of, with_repeated_names(guesses))
    yield from printer.described


class _ItemPrinter(Printer):
    def __init__(self) -> None:
        super().__init__()
        self.items: list[tuple[str, TexToken, list[str]]] = []
        self.described: list[Entry] = []

    def command(self, token: TexToken) -> None:
        if token.text == r"\bibitem":
            self.stream.optional()
            self.printed = []
            self.items.append((spelling(self.stream.argument()), token, self.printed))
        elif token.text in (r"\begin", r"\end"):
            if spelling(self.stream.argument()).startswith(("thebib", "mcite")):
                self.printed = []
        elif token.text == r"\bib":
            self._amsrefs_item(token)
        elif token.text == r"\href":
            self._link(token)
        else:
            super().command(token)

    def _amsrefs_item(self, token: TexToken) -> None:
        self.stream.take(r"\*")
        key, kind = spelling(self.stream.argument()), spelling(self.stream.argument())
        fields: dict[str, str] = {}
        with self.stream.only(self.stream.argument()):
            while self.stream.waiting:
                name = self.stream.take(r",?\s*\w+\s*=").strip(",= ").lower()
                if name:
                    value = "".join(part.text or " " for part in self.stream.argument())
                    fields[name] = f"{fields[name]} and {value}" if name == "author" and name in fields else value
                else:
                    self.stream.waiting.pop()
        self.described.append(Entry.of(to_reference(fields, key=key, kind=kind, file=token.file, line=token.line)))

    def _link(self, token: TexToken) -> None:
        """A link to a DOI is part of what the entry says, though the page does not show it."""
        doi, label = clean_doi(spelling(self.stream.argument())), self.stream.argument()
        shown = doi in spelling(label).lower()
        self.stream.push(label if shown else [*label, token._replace(kind="code", text=f" doi:{doi} ")])

    def define(self, name: str, macro: Macro, *, is_global: bool = False) -> None:
        if not (macro.is_internal or "@" in name or name in STYLE_MACROS or standard_macro(name)):
            super().define(name, macro)

    def unknown(self, token: TexToken) -> None:
        self.print(JOURNAL_MACROS.get(token.text[1:], ""), token)


def _biber_entries(name: str, text: str) -> Iterator[Entry]:
    heads = list(BIBER_ENTRY.finditer(text))
    line, counted, seen = 1, 0, set()
    for head, end in zip(heads, [*(head.start() for head in heads[1:]), len(text)], strict=True):
        line, counted = line + text.count("\n", counted, head.start()), head.start()
        if head[1] not in seen:  # Biber writes an entry again for each order of sorting
            seen.add(head[1])
            fields = _biber_fields(text[head.end() : end])
            yield Entry.of(to_reference(fields, key=head[1], kind=head[2], file=name, line=line))


def _biber_fields(body: str) -> dict[str, str]:
    body = re.sub(r"\\bib(?:namedelim[a-di]|initdelim)\s*", " ", body).replace(r"\bibinitperiod", ".")
    fields = {
        found[1] or found[3]: found[2] if found[1] else re.sub(r"\s*\\verb |\n", "", found[4])
        for found in BIBER_FIELD.finditer(body)
    }
    listed = re.split(r"\\(?:name|list|strng|field)\b", body.partition(r"\name{author}")[2], maxsplit=1)[0]
    people = [dict(BIBER_NAME_PART.findall(person)) for person in listed.split("hash=")[1:]]
    names = [f"{{{name.get('prefix', '')} {name.get('family', '')}}}, {name.get('given', '')}" for name in people]
    if r"\true{moreauthor}" in body:
        names.append("others")
    return fields | {"author": " and ".join(names)}
