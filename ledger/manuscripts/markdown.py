"""Markdown as Pandoc, Quarto and R Markdown read it."""

import html
import posixpath
import re
from collections import Counter
from collections.abc import Iterator
from typing import Any

from ledger.manuscripts.builder import ManuscriptBuilder, Place
from ledger.manuscripts.paragraphs import LEFT_OUT
from ledger.manuscripts.prose import Block, Prose, is_reference, separate_references
from registry_common.errors import Refusal
from retrieval.formats.csl import plain
from retrieval.formats.free_text.splitting import Line, typed_entries
from retrieval.formats.tex import to_text
from retrieval.formats.tex.printer import SCRIPTS
from retrieval.formats.yamls import csl_entries, load_yaml

FRONT_MATTER = re.compile(r"\s*^---[ \t]*\n(?!\n)(.*?)^(?:---|\.\.\.)[ \t]*$", re.S | re.M)
UNPRINTED = re.compile(
    r"^[ \t>]*+(?P<fence>`{3,}+|~{3,}+)(?P<info>[^`\n]*+)\n(?P<code>.*?)(?:^[ \t>]*+(?P=fence)|\Z)[^\n]*+"
    r"|(?P<span>`[^`\n]{1,500}+`)|<!--.*?(?:-->|\Z)|\$\$(?>[^$\n]|\n(?!\n)|\$(?!\$)){0,5000}+\$\$(?: ?\{#[^{}\n]*+\})?"
    r"|^(?>\\(?![a-zA-Z]*cite)[a-zA-Z]++(?>\{[^{}\n@]*+\})*+[ \t]*+)++$"
    r"|^[ \t]*+:::[^\n]*+|^ {0,3}\[[^\]\n^@]++\]: \S++[^\n]*+",
    re.S | re.M,
)
CHILD = re.compile(r"""\bchild ?[=:] ?(?:c\()?((?:['"][^'"\n]+['"][, ]*)+|[\w./-]+\.[Rq]?md)""")
CAPTION = re.compile(r"""(?:fig|tbl)[.-]cap ?[=:] ?(?:"([^"\n]++)"|'([^'\n]++)'|(?<=: )(\w.*+))""")
EXAMPLE = re.compile(r"^\(@([\w-]++)\) ", re.M)
INCLUDE = re.compile(r"""\{\{< ?include ['"]?([^>'"\n]+?)['"]? ?>\}\}""")
OPENS_BLOCK = re.compile(r"\s*(?:[-*+] |\d{1,3}[.)] |\[\^[^\]\s]+\]:)")
RULE = re.compile(r"[\s|:+*_=-]*")
KEY = r"(?<![A-Za-z\d_\\/.@])-?@(?:\{(?P<braced>[^{}\s]++)\}|(?P<key>\w(?>\w|[:.#$%&+?<>~/-](?=\w))*+))"
CITED = re.compile(KEY)
INLINE = re.compile(
    r"(?P<ticks>`{1,3}+)(?P<code>[^`]{1,500}+)(?P=ticks)|\\@ref\((?P<bookdown>[^()]*+)\)"
    r"|\\(?P<command>[a-zA-Z]*cite[a-zA-Z]*+)\*?(?>\[[^\[\]]*+\])*+\{(?P<keys>[^{}]++)\}"
    r"|\\(?P<escaped>[^\w\s])|\$(?P<math>[^\s$][^$]{0,500}+)(?<!\s)\$(?!\d)|(?P<address>https?://[^\s<>)\]]++)"
    rf"|\[(?P<group>(?=[^\[\]]*?@)[^\[\]]{{1,2000}}+)\](?![({{])|{KEY}"
    r"|(?P<markup>!?\[(?=(?>[^\[\]]|\[[^\[\]]{0,300}+\]){0,2000}+\][({])"
    r"|\]\((?>[^()]|\([^()]*+\)){0,2000}+\)"
    r"|\]?\{(?:[#.-]|\w+=)[^{}]*+\}|\{\{<[^<>]*+>\}\}"
    r"|</?[a-zA-Z][a-z\d]*+(?: [^<>]*+)?/?>|\*++(?=\S)|(?<=\S)\*++|\b_++|_++\b|~~)"
    r"|\[\^(?P<note>[^\]\s\[]++)\]:?"
)
CROSS_REFERENCE = re.compile(
    r"(?i:fig|tbl|sec|eq|lst|thm|lem|cor|prp|cnj|def|exm|exr|sol|rem|tip|nte|wrn|imp|cau)[-:].+"
)
NUMBERS = r"\d[\d,–-]{0,50}+"
NOTE = re.compile(r"\[\^([^\]]+)\]:(.*)", re.S)
PROJECT_FILES = ("_quarto.yml", "_quarto.yaml", "_metadata.yml", "metadata.yaml")


def read_markdown(draft: ManuscriptBuilder) -> None:
    reader = Reader(draft)
    for name in PROJECT_FILES:
        if path := draft.folder.find(name, reader.bases):
            reader.read_settings(path, draft.folder.text(path))
    reader.read(draft.main, draft.folder.text(draft.main))
    for chapter, place in reader.chapters:
        if (path := draft.locate("include", chapter, reader.bases, [""], place)) not in (None, draft.main):
            draft.include(path, place, reader.read)


class Reader:
    def __init__(self, draft: ManuscriptBuilder) -> None:
        self.draft, self.prose = draft, Prose(draft)
        self.bases = [posixpath.dirname(draft.main), ""]
        self.chapters: list[tuple[str, Place]] = []
        self.key_uses = Counter[str]()
        self.examples: set[str] = set()  # the labels of Pandoc's numbered examples, which look like citations
        self.notes: dict[str, list[str]] = {}  # the keys that each footnote cites

    def read(self, path: str, text: str) -> None:
        front = FRONT_MATTER.match(text)
        if front:
            self.read_settings(path, "\n" * text.count("\n", 0, front.start(1)) + front[1])
            text = "\n" * front[0].count("\n") + text[front.end() :]
        self.examples.update(EXAMPLE.findall(text))
        blocks = list(self._take_notes(path, _blocks(UNPRINTED.sub(_blanked, text))))
        for block in self._take_typed_list(path, blocks):
            self._block(block, Place(path, block.line))

    def _take_notes(self, path: str, blocks: Iterator[Block]) -> Iterator[Block]:
        """Notes which works each footnote cites. A footnote that is itself a reference becomes an entry."""
        for block in blocks:
            note = NOTE.match(block.text)
            if note and not _keys(note[2]) and is_reference(typed := _unmarked(note[2])):
                entries = typed_entries(path, [Line(block.line, " ".join(typed.split()))], self.key_uses)
                self.prose.add_list(entries)
                self.notes[note[1]] = [entry.key for entry in entries]
                continue
            if note:
                self.notes[note[1]] = _keys(note[2])
            yield block

    def _take_typed_list(self, path: str, blocks: list[Block]) -> list[Block]:
        unmarked = [block._replace(text=_unmarked(block.text)) for block in blocks]
        body, entries = separate_references(path, unmarked, self.key_uses)
        if self.draft.names_bibliography and not any(is_reference(block.text) for block in set(unmarked) - set(body)):
            return blocks  # the heading is for the list that Pandoc will make, and what follows it is text
        self.prose.add_list(entries)
        lines = {block.line for block in body}
        return [block for block in blocks if block.line in lines or block.kind == "include" or _keys(block.text)]

    def read_settings(self, path: str, text: str) -> None:
        def place_of(name: str) -> Place:
            found = re.search(rf"^{name}:(?: *[|>][-+]?\n)?", text, re.M)
            return Place(path, text.count("\n", 0, found.end() if found else 0) + 1)

        try:
            settings = load_yaml(path, text)
        except Refusal as refusal:
            return self.draft.report(refusal.code, refusal.message, refusal.hint, Place(path, 1))
        settings = settings if isinstance(settings, dict) else {}
        for name in _strings(settings.get("bibliography")):
            self.draft.add_bibliography(name, [posixpath.dirname(path), *self.bases], [""], place_of("bibliography"))
        self.draft.entries += csl_entries(path, settings.get("references"))
        listed = " ".join(_strings(settings.get("nocite")))
        self.draft.list_only(_keys(listed) + ["*"] * ("@*" in listed), place_of("nocite"))
        if isinstance(book := settings.get("book"), dict):
            parts = [
                part for name in ("chapters", "appendices") if isinstance(book.get(name), list) for part in book[name]
            ]
            nested = [part.get("chapters") if isinstance(part, dict) else part for part in parts]
            self.chapters += [(name, place_of("book")) for names in nested for name in _strings(names)]
        if title := plain(settings.get("title")):
            self._inline(title, place_of("title"))
            self.draft.end_title()
        if isinstance(abstract := settings.get("abstract"), str):
            self.draft.section = "abstract"
            self._inline(abstract, place_of("abstract"))
            self.draft.end_paragraph()
            self.draft.section = ""
        return None

    def _block(self, block: Block, place: Place) -> None:
        if block.kind == "include":
            path = self.draft.locate("include", block.text, [posixpath.dirname(place.file), *self.bases], [""], place)
            self.draft.include(path, place, self.read)
            return
        self._inline(OPENS_BLOCK.sub("", block.text, count=1) if OPENS_BLOCK.match(block.text) else block.text, place)
        if block.kind == "heading":
            self.draft.end_heading()
        else:
            self.draft.end_paragraph(whole=block.kind == "row")

    def _inline(self, text: str, place: Place) -> None:
        text, written = _curled(_plain_numbers(text)), 0
        for found in INLINE.finditer(text):
            place = self.prose.write(html.unescape(text[written : found.start()]), place)
            self._element(found, place)
            place, written = Place(place.file, place.line + found[0].count("\n")), found.end()
        self.prose.write(html.unescape(text[written:]), place)

    def _element(self, found: re.Match[str], place: Place) -> None:
        if found["group"] or found["key"] or found["braced"]:
            if keys := [key for key in _keys(found[0]) if key not in self.examples]:
                self.draft.cite(keys, place)
            else:
                self.draft.write(LEFT_OUT if CITED.search(found[0]) else found[0], place)
        elif found["keys"]:
            cite = self.draft.list_only if found["command"] == "nocite" else self.draft.cite
            cite([key.strip() for key in found["keys"].split(",") if key.strip()], place)
        elif found["note"] and self.notes.get(found["note"]):
            self.draft.cite(self.notes[found["note"]], place)
        elif found["math"]:
            self.draft.write(to_text(found[0]), place)
        elif found["bookdown"]:
            self.draft.write(LEFT_OUT, place)
        else:
            self.draft.write(found["code"] or found["escaped"] or found["address"] or "", place)


def _keys(text: str) -> list[str]:
    keys = (found["key"] or found["braced"] for found in CITED.finditer(text))
    return [key for key in keys if not CROSS_REFERENCE.fullmatch(key)]


def _strings(setting: Any) -> list[str]:
    return [text for value in (setting if isinstance(setting, list) else [setting]) if (text := plain(value))]


def _blanked(found: re.Match[str]) -> str:
    """Code and comments keep only their line ends. A chunk leaves its caption, or an include of its child."""
    if found["span"]:
        return found[0]
    lines = "\n" * found[0].count("\n")
    if found[0].startswith(("<!--", "$$")):
        return lines.replace("\n", "\n\0")  # no blank line, since the paragraph goes on
    options = "\n".join([found["info"], *re.findall(r"(?m)^#\|.*", found["code"])]) if found["fence"] else ""
    if child := CHILD.search(options):
        return "".join(f"{{{{< include {name} >}}}}" for name in re.findall(r"[^'\", ]+", child[1])) + lines
    return " ".join(caption[1] or caption[2] or caption[3] for caption in CAPTION.finditer(options)) + lines


def _blocks(text: str) -> Iterator[Block]:
    open_lines: list[str] = []
    start, in_list = 1, False
    for number, typed in enumerate([*text.split("\n"), ""], 1):
        line = re.sub(r"^ {0,3}(?:> ?)+", "", typed).replace("\0", "")
        if typed.startswith("\0") and not line.strip():
            open_lines += [""] * bool(open_lines)
            continue
        in_code = not open_lines and not in_list and line.startswith(("    ", "\t")) and not typed.startswith("\0")
        heading, includes = re.match(r" {0,3}#{1,6}(?: +|(?=[一-鿿]))(.*)", line), INCLUDE.findall(line)
        is_row, is_item = line.lstrip().startswith("|"), bool(OPENS_BLOCK.match(line))
        if len(open_lines) == 1 and re.fullmatch(r"(?:={3,}|-{3,})\s*", line):
            yield Block("heading", open_lines.pop(), start)
        elif open_lines and (heading or includes or is_row or is_item or RULE.fullmatch(line)):
            yield Block("paragraph", "\n".join(open_lines), start)
            open_lines = []
        if in_code or RULE.fullmatch(line):
            continue
        in_list = is_item or (in_list and (bool(open_lines) or line[0].isspace()))
        if heading:
            yield Block("heading", re.sub(r"\{[^{}]*\}$", "", heading[1].strip()).rstrip("# "), number)
        elif includes:
            yield from (Block("include", name, number) for name in includes)
        elif is_row:
            yield Block("row", line.strip().strip("|"), number)
        else:
            start = start if open_lines else number
            open_lines.append(line)


def _unmarked(text: str) -> str:
    """A typed reference without its emphasis, and with the target of each link."""
    text = re.sub(
        r"\[([^\[\]]*)\]\(((?>[^()\s]|\([^()\s]*\))*+)\)",
        lambda link: link[2] if link[1] in link[2] else f"{link[1]} {link[2]}",
        text,
    )
    return html.unescape(
        re.sub(r"(?<!^)(?<!\n)\*+|\*+(?! )|(?<![\w/])_|_(?![\w/])|\\(?=\W)|<(?=http)|(?<=\S)>(?=\.?$)", "", text)
    )


def _plain_numbers(text: str) -> str:
    """Typed citation numbers without their escapes, links and tags: "[1]", or raised."""
    text = re.sub(rf"\[?\\?\[({NUMBERS})\\?\]\]?\(#[^()]*+\)|\\\[({NUMBERS})\\\]", r"[\1\2]", text)
    return re.sub(
        rf"<sup>({NUMBERS})</sup>|(?<!\[)\^({NUMBERS})\^",
        lambda found: (found[1] or found[2]).translate(SCRIPTS["^"]),
        text,
    )


def _curled(text: str) -> str:
    """Straight double quotes as Pandoc prints them."""
    return re.sub(r'(?<![^\s(\[*_—–-])"(?=\S)', "“", text).replace('"', "”")
