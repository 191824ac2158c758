"""The text of a Markdown paragraph or cell: its citations, notes, formulas and links."""

import html
import re
from collections.abc import Callable

from ledger.manuscripts.builder import ManuscriptBuilder, Place
from ledger.manuscripts.latex.reader import LatexReader
from ledger.manuscripts.markdown.blocks import JOINER
from ledger.manuscripts.paragraphs import Container, LinkTarget
from ledger.manuscripts.parts import Emphasis
from retrieval.formats.tex.printer import SCRIPTS

KEY = r"(?<![A-Za-z\d_\\/.@])-?@(?:\{(?P<braced>[^{}\s]++)\}|(?P<key>\w(?>\w|[:.#$%&+?<>~/-](?=\w))*+))"
CITED = re.compile(KEY)
BRACKETED = r"(?>[^\[\]]|\[(?>[^\[\]]|\[[^\[\]]{0,300}+\]){0,600}+\]){0,2000}+"
BRACED = r"\{(?>[^{}]|\{(?>[^{}]|\{[^{}]{0,300}+\}){0,600}+\}){0,2000}+\}"
INLINE = re.compile(
    r"(?=[\\`${\[\]!^<*_~@h-])(?:"
    r"\{(?P<role>[a-z][\w:-]{0,30}+)\}`(?P<target>[^`]{1,1000}+)`"
    r"|(?P<ticks>`{1,3}+)(?P<code>[^`]{1,1000}+)(?P=ticks)(?P<raw>\{=(?:la)?tex\})?|\\@ref\((?P<bookdown>[^()]*+)\)"
    r"|(?P<latex>\$\$.{1,5000}?\$\$|\$[^\s$][^$]{0,500}+(?<!\s)\$(?!\d)|\\\((?=[^()]{0,60}[\\^_=])[^\n]{1,500}?\\\)"
    rf"|\\\[(?=[^\[\]]{{0,200}}[\^_=]|\s).{{1,3000}}?\\\]|\\[a-zA-Z]++\*?(?>\[[^\[\]@]{{0,200}}+\]|{BRACED})*+)"
    r"|\\(?P<escaped>[^\w]|_)|(?P<address>https?://[^\s<>)\]]++)|<(?P<autolink>https?://[^\s<>]++)>"
    rf"|\^\[(?P<inline_note>{BRACKETED})\](?!\^)|\[\^(?P<note>[^\]\s\[]++)\]"
    rf"|\[(?P<group>(?=[^\[\]]{{0,2000}}?@)[^\[\]]{{1,2000}}+)\](?![({{])|(?P<in_text>{KEY})"
    rf"|!?\[(?={BRACKETED}\][({{])|\]\((?P<link>(?>[^()]|\([^()]*+\)){{0,2000}}+)\)"
    r"|\]?\{(?P<attributes>(?:[#.-]|\w+=)[^{}]{0,500}+)\}|\{\{<(?P<shortcode>[^<>]*+)>\}\}"
    r"|<(?P<tag>/?[a-zA-Z][a-z\d]*+)(?P<tag_attributes>\s[^<>=]{0,100}+=[^<>]{0,2000}+|\s*+/?)>"
    r"|(?P<emphasis>\*{1,3}+(?=[^\s*])(?=[^*]{1,2000}+\*)(?<![\d)]\*)(?<![\d)]\*\*)(?<![\d)]\*\*\*)|\b_++)|(?P<stars>\*++)|_++\b|~~)",
    re.S,
)
CROSS_REFERENCE = re.compile(
    r"(?i:fig|tbl|sec|eq|lst|thm|lem|cor|prp|cnj|def|exm|exr|sol|rem|tip|nte|wrn|imp|cau|alg|apx)[-:].+"
)
NUMBERS = r"\d[\d,–-]{0,50}+"
TAG_EMPHASIS: dict[str, Emphasis] = {"b": "bold", "strong": "bold", "u": "underline", "ins": "underline"}
TAG_EMPHASIS |= {"i": "italic", "em": "italic"}
BLOCK_TAGS = {"p", "div", "li", "ul", "ol", "dt", "dd", "hr", "figure", "summary", "details", "center"}
REFERRING_ROLES = {"ref", "numref", "eq", "doc", "prf:ref"}


class InlineReader:
    def __init__(self, draft: ManuscriptBuilder, write_note: Callable[[str, Place], bool]) -> None:
        self.draft, self.write_note = draft, write_note
        self.latex = LatexReader(draft)
        self.labels: set[str] = set()  # of Pandoc's numbered examples and MyST's targets, which look like keys
        self.variables: dict[str, str] = {}
        self.open_stars = 0

    def read(self, text: str, place: Place) -> None:
        text, written, self.open_stars = _plain_numbers(text.replace(JOINER, "")), 0, 0
        for found in INLINE.finditer(text):
            place = self._write(text, written, found.start(), place)
            self._element(found, place)
            place, written = Place(place.file, place.line + found[0].count("\n")), found.end()
        self._write(text, written, len(text), place)

    def _write(self, text: str, start: int, end: int, place: Place) -> Place:
        """Returns the place at which the piece ends."""
        piece = text[start:end]
        if '"' in piece:
            piece = _curled(text[max(0, start - 1) : start] or " ", piece, text[end : end + 1])
        for offset, line in enumerate(piece.split("\n")):
            if offset:
                place = Place(place.file, place.line + 1)
                line = f" {line}"
            self.draft.write(html.unescape(line), place)
        return place

    def _element(self, found: re.Match[str], place: Place) -> None:
        draft = self.draft
        if found["group"] or found["in_text"]:
            self._cite(found, place)
        elif found["role"]:
            self._role(found["role"], found["target"], place)
        elif found["latex"] or found["raw"]:
            self.read_latex(re.sub(r"(?<!\\)%", r"\\%", found["latex"] or found["code"]), place)
        elif found["code"] and re.match(r"r |\{(?:r|python|julia)\} ", found["code"]):
            draft.write_code(found["code"], place)
        elif found["inline_note"]:
            with draft.footnote(place):
                self.read(found["inline_note"], place)
        elif found["note"]:
            if not self.write_note(found["note"], place):
                draft.write(found[0], place)
        elif found["bookdown"]:
            draft.refer([found["bookdown"]], place)
        elif found["link"]:
            self._link(found["link"].strip().partition(" ")[0], place)
        elif found["tag"]:
            self._tag(found["tag"].lower(), found["tag_attributes"], place)
        elif found["attributes"]:
            self._attributes(found["attributes"])
        elif found["shortcode"]:
            self._shortcode(found["shortcode"].split(), place)
        elif found["emphasis"] or found["stars"]:
            self._emphasis(found, place)
        else:
            draft.write(found["code"] or found["escaped"] or found["address"] or found["autolink"] or "", place)

    def read_latex(self, text: str, place: Place) -> None:
        self.note_keys_in_code(text, place)
        self.latex.read_fragment(text, place)

    def note_keys_in_code(self, code: str, place: Place) -> None:
        for offset, line in enumerate(code.split("\n") if "@" in code or "cite" in code else ()):
            keys = keys_in(line)
            for listed in re.findall(r"cite[\w:]*+\}?[{`]([^{}`]++)", line):
                keys += [key.strip() for key in listed.split(",")]
            for key in keys:
                self.draft.cited_by_code.setdefault(key, Place(place.file, place.line + offset))

    def _emphasis(self, found: re.Match[str], place: Place) -> None:
        """Stars that open nothing and close nothing are printed, as after a significant number."""
        marks = found[0]
        follows_text = found.start() > 0 and not found.string[found.start() - 1].isspace()
        if marks[0] == "*" and self.open_stars and follows_text:
            self.draft.write(marks[self.open_stars :], place)
            self.open_stars = max(0, self.open_stars - len(marks))
        elif found["stars"]:
            self.draft.write(marks, place)
        else:
            self.open_stars += marks.count("*")
            if len(marks) > 1:
                self.draft.emphasise("bold")
            if len(marks) != 2:
                self.draft.emphasise("italic")

    def _cite(self, found: re.Match[str], place: Place) -> None:
        named = [cited["key"] or cited["braced"] for cited in CITED.finditer(found[0])]
        labels = [name for name in named if name in self.labels or CROSS_REFERENCE.fullmatch(name)]
        keys = [name for name in named if name not in labels]
        if labels:
            self.draft.refer(labels, place)
        if keys:
            note = re.sub(
                r"[\s;,]+", lambda gap: gap[0] if gap[0] in (",", ", ") else " ", CITED.sub(";", found["group"] or "")
            )
            names_authors = found[0].startswith("@")
            self.draft.cite(keys, place, names_authors=names_authors, note=note.strip(" ,"))
        elif not labels:
            self.draft.write(found[0], place)

    def _role(self, role: str, target: str, place: Place) -> None:
        if role.startswith(("cite", "footcite")):
            keys = [key.strip() for key in re.sub(r"\{[^{}]*\}", "", target).split(",") if key.strip()]
            names_authors = role.partition(":")[2].startswith(("t", "ct", "author", "cauthor"))
            note = " ".join(re.findall(r"\{([^{}]*)\}", target))
            self.draft.cite(keys, place, names_authors=names_authors, note=note)
        elif role in REFERRING_ROLES:
            self.draft.refer([target.rpartition("<")[2].rstrip(">")], place)
        elif role == "math":
            self.read_latex(f"${target}$", place)
        elif role == "eval" or role.startswith("glue"):
            self.draft.write_code(target, place)
        else:
            self.draft.write(target, place)

    def _link(self, address: str, place: Place) -> None:
        if address.startswith("#"):
            self.draft.refer([address[1:]], place)
        elif address.startswith("doi:"):  # MyST cites by it
            self.draft.cite([address], place)
        elif address.startswith("http"):
            self.draft.add(LinkTarget(address, place))

    def _tag(self, tag: str, attributes: str, place: Place) -> None:
        draft = self.draft
        if tag in TAG_EMPHASIS:
            draft.emphasise(TAG_EMPHASIS[tag])
        elif tag == "br":
            draft.write(" ", place)
        elif tag == "blockquote":
            draft.open_container(Container("quotation"))
        elif tag == "/blockquote":
            draft.close_container()
        elif tag == "/figcaption":
            draft.end_paragraph("caption")
        elif re.fullmatch(r"/h[1-6]", tag):
            draft.end_heading(int(tag[2]))
        elif tag.lstrip("/") in BLOCK_TAGS or re.fullmatch(r"h[1-6]|figcaption", tag):
            draft.end_paragraph()
        if cited := re.search(r"""data-cite(?:-t)?=["']([^"']++)""", attributes):  # as notebooks cite
            draft.cite([key.strip() for key in cited[1].split(",")], place)

    def _attributes(self, attributes: str) -> None:
        if label := re.search(r"#([\w:.-]++)", attributes):
            self.draft.paragraph.label = label[1]
        if re.search(r"\.(?:underline|ul)\b", attributes):
            self.draft.emphasise("underline")

    def _shortcode(self, words: list[str], place: Place) -> None:
        if len(words) == 2 and words[0] in ("var", "meta"):
            self.draft.write(self.variables.get(words[1], ""), place)
        elif words[:1] == ["embed"]:
            self.draft.note_code_not_run(place)


def keys_in(text: str) -> list[str]:
    keys = (found["key"] or found["braced"] for found in CITED.finditer(text))
    return [key for key in keys if not CROSS_REFERENCE.fullmatch(key)]


def _plain_numbers(text: str) -> str:
    """Typed citation numbers without their escapes, links and tags: "[1]", or raised. Indices are lowered."""
    text = re.sub(rf"\[?\\?\[({NUMBERS})\\?\]\]?\(#[^()]*+\)|\\\[({NUMBERS})\\\]", r"[\1\2]", text)
    text = re.sub(
        rf"<sup>([-−]?{NUMBERS})</sup>|(?<!\[)\^([-−]?{NUMBERS})\^",
        lambda found: (found[1] or found[2]).replace("−", "-").translate(SCRIPTS["^"]),
        text,
    )
    return re.sub(
        r"<sub>(\d{1,9})</sub>|(?<=[^\W\d])~(\d{1,9})~",
        lambda found: (found[1] or found[2]).translate(SCRIPTS["_"]),
        text,
    )


def _curled(before: str, text: str, after: str) -> str:
    """Straight double quotes as Pandoc prints them, given the characters on each side of the text."""
    opened = re.sub(r'(?<=[\s(\[*_—–-])"(?=[^\s.,;:)])', "“", before + text + after)
    return opened[1 : 1 + len(text)].replace('"', "”")
