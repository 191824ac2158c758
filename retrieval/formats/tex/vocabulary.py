"""What LaTeX's own commands, and those of the usual packages, print."""

from functools import cache

from retrieval.formats.tex.macros import Macro
from retrieval.formats.tex.tokens import tokenize


def _pairs(table: str) -> dict[str, str]:
    return {"\\" + pair.partition("=")[0]: pair.partition("=")[2] for pair in table.split()}


ACCENTS = {"\\=": "\u0304"} | _pairs(
    "`=\u0300 '=\u0301 ^=\u0302 ~=\u0303 u=\u0306 .=\u0307 \"=\u0308 h=\u0309 r=\u030a H=\u030b v=\u030c d=\u0323 "
    "c=\u0327 k=\u0328 b=\u0331 grave=\u0300 acute=\u0301 hat=\u0302 widehat=\u0302 tilde=\u0303 widetilde=\u0303 "
    "bar=\u0304 breve=\u0306 dot=\u0307 ddot=\u0308 check=\u030c textcommabelow=\u0326"
)
SYMBOLS = _pairs(
    "%=% &=& #=# $=$ _=_ {={ }=} |=‖ i=ı j=ȷ l=ł L=Ł o=ø O=Ø ss=ß aa=å AA=Å ae=æ AE=Æ oe=œ OE=Œ dh=ð DH=Ð dj=đ DJ=Đ "
    "th=þ TH=Þ ng=ŋ NG=Ŋ S=§ P=P TeX=TeX LaTeX=LaTeX LaTeXe=LaTeX2e BibTeX=BibTeX ldots=… dots=… dotsc=… dotsb=… "
    "textless=< textgreater=> textbackslash=\\ textunderscore=_ textbar=| textasciitilde=~ textasciicircum=^ "
    "textquotesingle=' textquotedbl=\" slash=/ hyphen=- hyp=- sim=∼ le=≤ ge=≥ ne=≠ lt=< gt=> to=→ degree=° percent=% "
    "colon=: mid=| lvert=| rvert=| textdegree=° textpm=± texttimes=× textmu=µ euro=€ pounds=£ bibrangedash=– "
    "textendash=– textemdash=— textquoteleft=‘ textquoteright=’ textquotedblleft=“ textquotedblright=” "
    "textregistered=® texttrademark=™ textcopyright=© times=× pm=± cdot=· approx=≈ leq=≤ geq=≥ "
    "textbraceleft={ textbraceright=} dag=† ddag=‡ textdagger=† textdaggerdbl=‡ checkmark=✓ cmark=✓ xmark=✗ "
    "textminus=− leqslant=≤ geqslant=≥ lesssim=≲ gtrsim=≳ "
    "sin=sin cos=cos tan=tan log=log ln=ln exp=exp max=max min=min"
)
SPACES = {"\\" + name for name in (*" \n\t,;:>", "quad", "qquad", "space", "enspace", "thinspace", "newblock", "hfill")}
UNITS = _pairs(
    "femto=f pico=p nano=n micro=µ milli=m centi=c deci=d hecto=h kilo=k mega=M giga=G tera=T peta=P kibi=Ki mebi=Mi "
    "gibi=Gi meter=m metre=m second=s gram=g kilogram=kg ampere=A kelvin=K mole=mol hertz=Hz newton=N pascal=Pa "
    "joule=J watt=W volt=V ohm=Ω tesla=T liter=L litre=L minute=min hour=h day=d byte=B decibel=dB electronvolt=eV "
    "degree=° celsius=°C degreeCelsius=°C angstrom=Å percent=% %=% per=/ squared=² cubed=³ um=µm us=µs radian=rad"
)

# Each row: the arguments that the commands take (m mandatory, o optional, s a star), what they print, and their names.
TEMPLATES = (
    (
        "",
        "",
        "- / ! @ relax protect xspace unskip ignorespaces em it bf rm sf tt sc sl cal itshape bfseries rmfamily "
        "sffamily ttfamily scshape slshape upshape mdseries normalfont selectfont tiny scriptsize footnotesize small "
        "normalsize large Large LARGE huge Huge HUGE left right big Big bigg Bigg bigl bigr Bigl Bigr biggl biggr "
        "displaystyle textstyle scriptstyle limits nolimits nonumber notag allowbreak nobreak boldmath centering "
        "Centering RaggedRight FloatBarrier arraybackslash raggedright raggedleft "
        "strut noindent expandafter global long DontPrintSemicolon BODY "
        "IEEEpeerreviewmaketitle BIBentryALTinterwordspacing BIBentrySTDinterwordspacing EndOfBibitem urlprefix "
        "emph textbf textit textrm textsf texttt textsc textsl textup textnormal text mbox hbox mathrm mathbf mathit "
        "mathsf mathtt mathcal mathbb mathfrak mathscr boldsymbol bm operatorname underline overline vec url "
        "nolinkurl path MakeUppercase MakeLowercase NoCaseChange",
    ),
    ("o", "", "linebreak pagebreak nopagebreak footnotemark"),
    (
        "som",
        "",
        "label index vspace color pagecolor rowcolor cellcolor columncolor arrayrulecolor includegraphics includepdf "
        "includesvg pagestyle thispagestyle pagenumbering bibliographystyle citestyle setcitestyle phantom hphantom "
        "vphantom noopsort SortNoop natexlab tag noalign setstretch linespread selectlanguage urlstyle "
        "hyphenation graphicspath hypersetup geometry captionsetup lstset tikzset pgfplotsset sisetup setlist "
        "usetikzlibrary theoremstyle stepcounter refstepcounter newlength newcounter fontfamily fontseries fontshape "
        "lstinputlisting verbatiminput externaldocument xymatrix orcidlink orcid ccsdesc enlargethispage setmainfont",
    ),
    (
        "somm",
        "",
        "setlength addtolength setcounter addtocounter fontsize rule numberwithin markboth inputminted pdfbookmark "
        "addtocontents DeclareUnicodeCharacter colorlet crefname Crefname",
    ),
    ("ommm", "", "definecolor addcontentsline"),
    ("sm", " ", "hspace"),
    ("som", "#3", "num numprint tablenum"),
    ("mm", "#2", "href hyperlink hypertarget foreignlanguage bibinfo bibfield BIBforeignlanguage"),
    ("omm", "#3", "textcolor colorbox rotatebox"),
    ("mom", "#3", "scalebox raisebox"),
    ("smmm", "#4", "resizebox"),
    ("mm", "#2", "adjustbox"),
    ("soom", "{#4}", "makebox framebox makecell thead rothead shortstack hyperref"),
    ("ooomm", "{#5}", "parbox"),
    ("mm", "#1", "texorpdfstring"),
    ("m", "doi:#1", "doi"),
    ("om", "arXiv:#2", "showeprint"),
    ("sm", "“#2”", "enquote mkbibquote say"),
    ("mm", "#1/#2", "frac dfrac tfrac nicefrac sfrac"),
    ("om", "√#2", "sqrt"),
    ("m", r"\(#1\)", "ensuremath"),
    ("m", r"\(^{#1}\)", "textsuperscript"),
    ("m", r"\(_{#1}\)", "textsubscript"),
    ("omom", r"#2 \si{#4}", "SI qty"),
    ("ommm", r"#2 to #3 \si{#4}", "SIrange qtyrange"),
    ("omm", "#2 to #3", "numrange"),
    ("om", "#2°", "ang"),
    ("", "et al.", "etal"),
    ("", "e.g.", "eg"),
    ("", "i.e.", "ie"),
)
_ROWS = {"\\" + name: (signature, body) for signature, body, names in TEMPLATES for name in names.split()}


def standard_macro(command: str) -> Macro | None:
    return _compiled(*_ROWS[command]) if command in _ROWS else None


@cache
def _compiled(signature: str, body: str) -> Macro:
    return Macro(signature, tokenize(body))


def symbol(command: str) -> str | None:
    return SYMBOLS.get(command) or _rarer_symbols().get(command)


@cache
def _rarer_symbols() -> dict[str, str]:
    from pylatexenc.latex2text import get_default_latex_context_db  # slow to import, and most fields do without it

    printed = {spec.macroname: spec.simplify_repl for spec in get_default_latex_context_db().iter_macro_specs()}
    return {"\\" + name: text for name, text in printed.items() if isinstance(text, str) and len(text) == 1}
