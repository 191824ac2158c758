"""The commands and environments that give a LaTeX document its structure, by what they do."""

import re

from retrieval.formats.tex.macros import Macro
from retrieval.formats.tex.tokens import tokenize


def commands(names: str) -> frozenset[str]:
    return frozenset("\\" + name for name in names.split())


HEADINGS = commands("part chapter section subsection subsubsection addchap addsec bmhead frametitle")
RUN_IN_HEADINGS = commands("paragraph subparagraph")
ASIDES = commands(
    "footnote footnotetext endnote sidenote marginpar thanks caption subcaption tablecaption tablenotetext"
)
TITLES = commands("title icmltitle")
INCLUDES = commands("input include subfile subfileinclude includestandalone expandableinput @@input")
IMPORTS = commands("import subimport inputfrom subinputfrom includefrom subincludefrom")
BIBLIOGRAPHIES = commands("bibliography nobibliography addbibresource addglobalbib addsectionbib defaultbibliography")
TOGGLES = commands(
    "newtoggle toggletrue togglefalse settoggle newboolean setboolean newbool booltrue boolfalse setbool"
)
HIDERS = commands("excludecomment excludeversion lstnewenvironment DefineVerbatimEnvironment newtcblisting")
HIDERS |= commands("includecomment includeversion")
CROSS_REFERENCES = commands("ref eqref pageref autoref Autoref cref Cref vref nameref subref cpageref labelcref")
PLACEHOLDERS = commands("todo TODO Todo ToDo fixme FIXME fxnote fxfatal missingfigure")
ROW_ENDS = commands("\\ tabularnewline cr")

# Any command with "cite" in its name is taken to cite, so that none is missed, except for these.
CITING = re.compile(r"\\(?![a-zA-Z]*?(?:[eE]x|[rR]e|[iI]n)cite)[a-zA-Z]*?[cC]ite[a-zA-Z]*|\\bibentry")
NOT_CITING = re.compile(
    r"\\(?:[A-Z][a-z]+[a-zA-Z]*Cite\w+|mcite\w{4,}|\w*cite\w*(?:style|font|color|delim|punct|format|true|false|sep)\w*"
    r"|citetext|citereset|citesetup|citeauthoryear|citename|citeleft|citeright|citemid|citedash|citeform"
    r"|newcites|defcitealias|bibcite|bstctlcite|mancite|citecounter)"
)
STANDARD_CITING = commands("cite citep citet citealp citealt citeauthor citeyear nocite parencite textcite autocite")
CITING_BY_VOLUME = re.compile(r"\\[a-zA-Z]*[vV]olcites?")
CITING_A_FIELD = commands("citefield citelist")
CITING_SEVERAL = re.compile(r"\\[a-zA-Z]*[cC]ites|\\footcitetexts")

# Files of TeX itself, which documents load with \input.
DISTRIBUTED = re.compile(r"(?:glyphtounicode|epsf|epsfig|psfig|xy|xypic|amssym|pdfcolor|ulem|binhex|insbox)(?:\.\w+)?")
DISTRIBUTED_STRINGS = re.compile(r"IEEE(?:abrv|full)(?:\.bib)?")

REFERENCE_LISTS = {"thebibliography", "mcitethebibliography", "references", "biblist"}
TABLES = {"tabular", "tabularx", "tabulary", "longtable", "tabu", "supertabular", "xltabular", "tblr", "longtblr"}
TABLES |= {"deluxetable", "NiceTabular"}
DISPLAYS = {"equation", "align", "alignat", "flalign", "gather", "multline", "eqnarray", "displaymath", "dmath"}
DISPLAYS |= {"IEEEeqnarray"}
PICTURES = {"tikzpicture", "picture", "pgfpicture", "pspicture", "tikzcd", "forest", "circuitikz", "algorithmic"}
QUOTATIONS = {"quote", "quotation", "displayquote"}
INLINE = {"subequations", "small", "footnotesize", "em", "math", "array", "cases", "split", "aligned", "CJK"}
INLINE |= {"matrix", "bmatrix", "pmatrix", "smallmatrix"}
ENVIRONMENT_ARGUMENTS = {  # where they are more than one optional argument
    **dict.fromkeys([*TABLES, "array", "subfigure", "subtable", "alignat", "IEEEeqnarray"], "om"),
    **dict.fromkeys(["tabular*", "tabularx", "tabulary", "xltabular"], "mom"),
    **dict.fromkeys(["multicols", "spacing", "adjustbox", "otherlanguage", "column"], "m"),
    **dict.fromkeys(["wrapfigure", "wraptable"], "omom"),
    **dict.fromkeys(["adjustwidth", "list", "CJK"], "mm"),
    "minipage": "ooom",
}

# Each row: the arguments that the commands take, what they stand for, and their names.
_TEMPLATES = (
    (
        "som",
        "",
        "author affil affiliation address institute email date authorrunning titlerunning shorttitle shortauthors "
        "keywords includeonly bstctlcite fancyhead fancyfoot fancyhf lhead chead rhead lfoot cfoot rfoot",
    ),
    ("mm", "", "defcitealias icmlauthor icmlaffiliation newcolumntype"),
    ("m", r"\begin{abstract}#1\end{abstract}", "abstract"),
    ("sm", r"\caption", "captionof"),
    ("om", "#2", "added hl"),
    ("om", "", "deleted"),
    ("omm", "#2", "replaced"),
    ("soom", r"“#4” #2", "textquote blockquote"),
    ("soomom", r"“#6”\cite{#4}", "textcquote blockcquote"),
    ("smoomom", r"“#7”\cite{#5}", "foreigntextcquote foreignblockcquote hyphentextcquote hyphenblockcquote"),
    ("smm", r"\ref{}", "crefrange Crefrange"),
    ("m", "", "string meaning"),
)
DOCUMENT_MACROS = {
    name: Macro(signature, tokenize(body)) for signature, body, names in _TEMPLATES for name in commands(names)
}


def cites(command: str) -> bool:
    return bool(CITING.fullmatch(command)) and not NOT_CITING.fullmatch(command)
