"""Typst: its markup is read, and its code only for includes, bibliographies, citations and plain values."""

import posixpath
import re
from dataclasses import dataclass

from ledger.manuscripts.builder import ManuscriptBuilder, Place
from ledger.manuscripts.folder import Folder
from ledger.manuscripts.paragraphs import LEFT_OUT

LABEL = r"[\w-](?>[\w-]|[:.]++(?=[\w-]))*+"
STRING = r'"(?>[^"\\]|\\.)*+"'
UNPRINTED = r"(?P<unprinted>//[^\n]*+|/\*(?>/\*(?>(?!/\*|\*/).)*+\*/|(?!\*/).)*+(?:\*/)?|```.*?(?:```|\Z))"
MARKUP = re.compile(
    rf"(?P<text>https?://[^\s\])]++|[^\\@<#$\[\]`/*_~\"\n=+h-]++)|{UNPRINTED}|`(?P<raw>[^`]*+)`|\\(?P<escaped>.)"
    rf"|(?P<paragraph>\n[ \t]*+(?=\n|[-+/] |\d+\. )(?:[-+/] |\d+\. )?)|(?P<heading>^[ \t]*+=++ )"
    r"|\$(?P<math>(?>[^$\\]|\\.)*+)\$"
    rf"|@(?P<reference>{LABEL})(?:\[[^\[\]]*+\])?|<(?P<label>{LABEL})>"
    r"|(?P<statement>#(?=(?:let|set|show|import|include|if|for|while|context)\b))|(?P<expression>#(?=[\w({\[]))|(?P<other>.)",
    re.S | re.M,
)
CODE = re.compile(
    rf"{UNPRINTED}|(?P<loader>include|import)[ (]++(?P<path>{STRING})"
    rf"|bibliography ?(?:\(|:)\s*+\(?(?P<files>(?>\s*+{STRING}\s*+,?)++)(?P<options>(?=[^\[\]]{{0,300}}?full: ?true))?"
    rf"|cite\((?:[^()<>\"]|{STRING}){{0,100}}?(?:<(?P<key>{LABEL})>|label\(\"(?P<quoted>[^\"]++)\"\))"
    rf"|let (?P<variable>[\w-]++) ?= ?(?P<value>[-\d.]++%?|\"[^\"\n]*+\"|\[[^\[\]#@\n]*+\])(?=[ \t]*+(?:\n|;|//|\Z))"
    rf"|key: ?\"(?P<term>[^\"]++)\"|title: ?\"(?P<title>[^\"]++)\"|abstract: ?\"(?P<abstract>[^\"]++)\""
    rf"|{STRING}|<(?P<passed>{LABEL})>|\$(?>[^$\\]|\\.)*+\$|(?P<word>\w[\w-]*+(?:\.(?=[^\W\d]))?)|(?P<other>.)",
    re.S,
)
INLINE_FUNCTIONS = {"", "emph", "strong", "text", "link", "underline", "smallcaps", "box", "highlight", "super", "sub"}
INLINE_FUNCTIONS |= {"quote", "todo", "cite", "upper", "lower"}


def read_typst(draft: ManuscriptBuilder) -> None:
    # "@name" cites a work only if no label has that name, and labels may come later.
    survey = Reader(ManuscriptBuilder(Folder(draft.folder.files), draft.main), set())
    survey.read(draft.main, draft.folder.text(draft.main))
    Reader(draft, survey.labels).read(draft.main, draft.folder.text(draft.main))


@dataclass
class Mode:
    kind: str  # "markup", "statement" or "expression"
    name: str = ""  # the function or the argument that it belongs to
    depth: int = 0  # of open brackets
    last_word: str = ""


class Reader:
    def __init__(self, draft: ManuscriptBuilder, labels: set[str]) -> None:
        self.draft, self.labels = draft, labels
        self.values: dict[str, str] = {}
        self.in_heading = False

    def read(self, path: str, text: str) -> None:
        modes, position, line = [Mode("markup")], 0, 1
        while found := (MARKUP if modes[-1].kind == "markup" else CODE).match(text, position):
            if modes[-1].kind == "markup":
                self._markup(found, modes, Place(path, line))
            elif not self._code(found, modes, Place(path, line)):
                modes.pop()
                continue
            position, line = found.end(), line + found[0].count("\n")
        self._end_block()

    def _end_block(self) -> None:
        (self.draft.end_heading if self.in_heading else self.draft.end_paragraph)()
        self.in_heading = False

    def _markup(self, found: re.Match[str], modes: list[Mode], place: Place) -> None:
        kind, typed = found.lastgroup, found[0]
        if kind in ("paragraph", "heading") or (typed == "\n" and self.in_heading):
            self._end_block()
            self.in_heading = kind == "heading"
        elif kind in ("statement", "expression"):
            modes.append(Mode(kind))
        elif kind == "label":
            self.labels.add(found[kind])
        elif kind == "reference":
            self._refer(found[kind], place)
        elif typed == "]" and not modes[-1].depth and len(modes) > 1:
            self._leave_content(modes.pop().name, modes[-1], place)
        elif typed == '"':
            opens = found.string[max(0, found.start() - 1) : found.start()] in ("", " ", "\n", "(", "[", "_", "*")
            self.draft.write("“" if opens else "”", place)
        elif kind == "math":
            self.draft.write(
                " " if found[kind][:1].isspace() else found[kind].replace('"', "").replace("\\", ""), place
            )
        elif kind and kind != "unprinted" and typed not in "*_":
            modes[-1].depth += (typed == "[") - (typed == "]")
            self.draft.write(" " if typed == "~" else found[kind], place)

    def _refer(self, name: str, place: Place) -> None:
        if name in self.labels or (":" in name and {name.partition(":")[2], name.rpartition(":")[0]} & self.labels):
            self.draft.write(LEFT_OUT, place)
        else:
            self.draft.cite([name], place)

    def _code(self, found: re.Match[str], modes: list[Mode], place: Place) -> bool:
        """Whether the piece still belongs to the code."""
        mode, typed = modes[-1], found[0]
        if mode.depth == 0 and _ends(mode, found):
            if mode.kind == "expression" and mode.last_word in self.values:
                self.draft.write(self.values[mode.last_word], place)
            return False
        if typed == "[":
            name = mode.last_word if mode.last_word in ("title", "abstract", "caption") else mode.name
            self._enter_content(name, place)
            modes.append(Mode("markup", name))
        elif found["word"]:
            mode.last_word = found["word"]
            mode.name = mode.name or mode.last_word
        elif found["other"]:
            mode.depth += (typed in "({") - (typed in ")}")
        else:
            self._call(found, mode, place)
        return True

    def _call(self, found: re.Match[str], mode: Mode, place: Place) -> None:
        if found["files"] or found["key"] or found["quoted"] or found["path"]:
            bare = re.sub(STRING, "", found[0])
            mode.depth += bare.count("(") - bare.count(")")
            mode.name = mode.name or "cite"
        if found["path"] and not found["path"].startswith('"@'):
            name, bases = self._resolved(found["path"], place)
            self.draft.include(self.draft.locate("include", name, bases, [""], place), place, self.read)
        for quoted in re.findall(STRING, found["files"] or ""):
            self.draft.add_bibliography(*self._resolved(quoted, place), [""], place)
        if found["options"] is not None:
            self.draft.list_only("*", place)
        if key := found["key"] or found["quoted"]:
            self.draft.cite([key], place)
        if found["passed"]:
            self.draft.doubtful.setdefault(found["passed"], (f"#{mode.name}", place))
        if found["variable"]:
            self.values[found["variable"]] = found["value"].strip('"[]')
        if found["term"]:  # of a glossary, whose terms are referred to as labels are
            self.labels.add(found["term"])
        if found.lastgroup in ("title", "abstract") and mode.name != "bibliography":
            self._enter_content(found.lastgroup, place)
            self.draft.write(found[found.lastgroup], place)
            self._leave_content(found.lastgroup, mode, place)

    def _resolved(self, quoted: str, place: Place) -> tuple[str, list[str]]:
        """A path that opens with a slash starts at the project's root, and any other at the file that holds it."""
        name = quoted[1:-1]
        if name.startswith("/"):
            return name.lstrip("/"), ["", posixpath.dirname(self.draft.main)]
        return name, [posixpath.dirname(place.file)]

    def _enter_content(self, name: str, place: Place) -> None:
        if name in ("quote", "todo", "footnote"):
            self.draft.write({"quote": "“", "todo": " TODO: ", "footnote": " ("}[name], place)
        elif name not in INLINE_FUNCTIONS:
            self._end_block()
            self.draft.section = "abstract" if name == "abstract" else self.draft.section

    def _leave_content(self, name: str, outer: Mode, place: Place) -> None:
        outer.last_word = ""
        if name in ("quote", "footnote"):
            self.draft.write("”" if name == "quote" else ")", place)
        elif name == "title":
            self.draft.end_title()
        elif name not in INLINE_FUNCTIONS:
            self._end_block()
            self.draft.section = "" if name == "abstract" else self.draft.section


def _ends(mode: Mode, found: re.Match[str]) -> bool:
    """Outside brackets, a statement runs to the end of its line, and an expression while its calls follow on."""
    if mode.kind == "statement":
        return found[0] in ("\n", ";", "]")
    before = found.string[found.start() - 1]
    return not (before == "#" or found[0] in ("(", "[") or (before == "." and bool(found["word"])))
