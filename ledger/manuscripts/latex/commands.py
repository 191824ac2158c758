"""The commands and environments that give a LaTeX document its structure, by what they do."""

import re

from ledger.manuscripts.parts import Emphasis
from retrieval.formats.tex.macros import Macro
from retrieval.formats.tex.tokens import tokenize


def commands(names: str) -> frozenset[str]:
    return frozenset("\\" + name for name in names.split())


HEADING_LEVELS = {
    **dict.fromkeys(commands("part chapter section addchap addsec bmhead frametitle"), 1),
    r"\subsection": 2,
    r"\subsubsection": 3,
}
RUN_IN_HEADINGS = commands("paragraph subparagraph")
RUN_IN_LEVEL = 4
FOOTNOTES = commands("footnote footnotetext endnote sidenote marginpar thanks tablefootnote")
FRONT_MATTER = commands(
    "author affil affiliation address institute email date Author AuthorNames AuthorCitation TitleCitation "
    "keyword corres authorrunning titlerunning shorttitle shortauthors "
    "keywords fancyhead fancyfoot fancyhf lhead chead rhead lfoot cfoot rfoot"
)
EMPHASIS: dict[str, Emphasis] = {
    **dict.fromkeys(commands("textbf bf bfseries mathbf boldsymbol bm boldmath pmb bold mathbold symbf"), "bold"),
    **dict.fromkeys(commands("underline uline ul underbar uuline"), "underline"),
    **dict.fromkeys(commands("textit emph it itshape em textsl"), "italic"),
}
TITLES = commands("title icmltitle Title")
INCLUDES = commands("input include subfile subfileinclude includestandalone expandableinput @@input")
IMPORTS = commands("import subimport inputfrom subinputfrom includefrom subincludefrom")
BIBLIOGRAPHIES = commands("bibliography nobibliography addbibresource addglobalbib addsectionbib defaultbibliography")
TOGGLES = commands(
    "newtoggle toggletrue togglefalse settoggle newboolean setboolean newbool booltrue boolfalse setbool"
)
HIDERS = commands("excludecomment excludeversion lstnewenvironment DefineVerbatimEnvironment newtcblisting")
HIDERS |= commands("includecomment includeversion specialcomment")
CROSS_REFERENCES = commands("ref eqref pageref autoref Autoref cref Cref vref nameref subref cpageref labelcref")
PLACEHOLDERS = commands("todo TODO Todo ToDo fixme FIXME fxnote fxfatal missingfigure")

# Any command with "cite" in its name is taken to cite, so that none is missed, except for these.
CITING = re.compile(r"\\(?![a-zA-Z]*?(?:[eE]x|[rR]e|[iI]n)cite)[a-zA-Z]*?[cC]ite[a-zA-Z]*|\\bibentry")
NOT_CITING = re.compile(
    r"\\(?:[A-Z][a-z]+[a-zA-Z]*Cite\w+|mcite\w{4,}|\w*cite\w*(?:style|font|color|delim|punct|format|true|false|sep)\w*"
    r"|citetext|citereset|citesetup|citeauthoryear|citename|citeleft|citeright|citemid|citedash|citeform"
    r"|newcites|defcitealias|bibcite|bstctlcite|mancite|citecounter)"
)
STANDARD_CITING = commands("cite citep citet citealp citealt citeauthor citeyear nocite parencite textcite autocite")
NAMING_AUTHORS = re.compile(
    r"\\(?:[cC]ite(?:t|alt|author|A|N|asnoun|NP|poss)|(?:[tT]ext|new|possessive|name)cites?|fullciteauthor)"
)
CITING_BY_VOLUME = re.compile(r"\\[a-zA-Z]*[vV]olcites?")
CITING_A_FIELD = commands("citefield citelist")
CITING_SEVERAL = re.compile(r"\\[a-zA-Z]*[cC]ites|\\footcitetexts")

# Files of TeX itself, which documents load with \input.
DISTRIBUTED = re.compile(r"(?:glyphtounicode|epsf|epsfig|psfig|xy|xypic|amssym|pdfcolor|ulem|binhex|insbox)(?:\.\w+)?")
DISTRIBUTED_STRINGS = re.compile(r"IEEE(?:abrv|full)(?:\.bib)?")

REFERENCE_LISTS = {"thebibliography", "mcitethebibliography", "references", "biblist"}
DISPLAYS = {"equation", "align", "alignat", "flalign", "gather", "multline", "eqnarray", "displaymath", "dmath"}
DISPLAYS |= {"IEEEeqnarray"}
PICTURES = {"tikzpicture", "picture", "pgfpicture", "pspicture", "tikzcd", "forest", "circuitikz", "algorithmic"}
QUOTATIONS = {"quote", "quotation", "displayquote", "displaycquote", "quoting", "verse", "blockquote"}
NUMBERED_LISTS = {"enumerate", "compactenum", "etaremune"}
LISTS = {*NUMBERED_LISTS, "itemize", "description", "compactitem", "compactdesc", "list"}
INLINE = {"subequations", "small", "footnotesize", "em", "math", "array", "cases", "split", "aligned", "CJK"}
INLINE |= {"matrix", "bmatrix", "pmatrix", "smallmatrix"}
ENVIRONMENT_ARGUMENTS = {  # where they are more than one optional argument
    **dict.fromkeys(["array", "subfigure", "subtable", "alignat", "IEEEeqnarray"], "om"),
    **dict.fromkeys(["multicols", "spacing", "adjustbox", "otherlanguage", "column", "turn", "rotate"], "m"),
    **dict.fromkeys(["wrapfigure", "wraptable"], "omom"),
    **dict.fromkeys(["adjustwidth", "list", "CJK"], "mm"),
    "minipage": "ooom",
}

# Each row: the arguments that the commands take, what they stand for, and their names.
_TEMPLATES = (
    ("som", "", "includeonly bstctlcite tablewidth tabletypesize tablenum tablecolumns robustify"),
    ("mm", "", "defcitealias icmlauthor icmlaffiliation newcolumntype"),
    ("m", r"\begin{abstract}#1\end{abstract}", "abstract"),
    ("sm", r"\caption", "captionof"),
    ("m", "#1", "AtBeginDocument"),
    ("mm", r"\begin{quote}#1\end{quote}— #2\par", "epigraph"),
    ("om", r"\begin{quote}#2\end{quote}— #1\par", "dictum"),
    ("oom", r"\begin{subtable}{}\caption{#1}#3\end{subtable}", "subfloat"),
    ("moom", r"\begin{subtable}{}\caption{#1}#4\end{subtable}", "subcaptionbox"),
    ("mm", r"\caption{#1}#2", "tbl"),
    ("m", r"#1\\\midrule", "tablehead"),
    ("m", "{#1}", "colhead"),
    ("m", r"\multicolumn{2}{c}{#1}", "twocolhead"),
    ("m", r"\midrule #1\\", "cutinhead sidehead"),
    ("", r"\\", "enddata"),
    ("", "", "startdata phn phs phd"),
    ("", "…", "nodata"),
    ("m", r"\(^{#1}\)", "tnote tablenotemark tablefootmark"),
    ("mm", r"\tablecomments{\(^{#1}\) #2}", "tablenotetext tablefoottext"),
    ("omm", "#2 / #3", "diagbox backslashbox"),
    ("om", "#2", "added hl"),
    ("om", "", "deleted"),
    ("omm", "#2", "replaced"),
    ("soom", r"“#4” #2", "textquote blockquote"),
    ("soomom", r"“#6”\cite{#4}", "textcquote blockcquote"),
    ("smoomom", r"“#7”\cite{#5}", "foreigntextcquote foreignblockcquote hyphentextcquote hyphenblockcquote"),
    ("smm", r"\ref{}", "crefrange Crefrange"),
    ("m", "", "string meaning"),
)
# The author may define these to print their text, as in a copy with the changes accepted.
REDEFINABLE = commands("added deleted replaced hl epigraph")
DOCUMENT_MACROS = {
    name: Macro(signature, tokenize(body)) for signature, body, names in _TEMPLATES for name in commands(names)
}


def cites(command: str) -> bool:
    return bool(CITING.fullmatch(command)) and not NOT_CITING.fullmatch(command)
