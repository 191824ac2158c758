"""Plain text as the value of a BibTeX field."""

import re

from retrieval.matching.names import is_group

SPECIALS = {character: "\\" + character for character in "&%#_$"} | {
    "\\": r"\textbackslash{}",
    "{": r"\textbraceleft{}",
    "}": r"\textbraceright{}",
    "~": r"\textasciitilde{}",
    "^": r"\textasciicircum{}",
}
# Sources keep some titles' mathematics as TeX. Only harmless commands are passed on, since a paper will run them.
SAFE_COMMANDS = (
    "alpha|beta|gamma|delta|(?:var)?epsilon|zeta|eta|theta|kappa|lambda|mu|nu|xi|pi|rho|sigma|tau|phi|chi|psi|omega"
    "|Gamma|Delta|Theta|Lambda|Pi|Sigma|Phi|Psi|Omega|ell|infty|times|sqrt|log|math(?:cal|bb|rm|bf)|text(?:tt|bf|it)?"
)
_SAFE = rf"(?>[\w +\-*/=<>(),.|]|\^(?!\^)|\\(?:{SAFE_COMMANDS})(?![a-zA-Z]))"
MATHEMATICS = re.compile(rf"(\$(?! )(?>{_SAFE}|\{{(?>{_SAFE}|\{{{_SAFE}*+\}})*+\}})++(?<! )\$)")


def escaped(text: str) -> str:
    return " ".join("".join(SPECIALS.get(character, character) for character in text).split())


def escaped_title(title: str) -> str:
    """Braces keep a style from turning "BERT" into "bert"."""
    return "".join(
        f"{{{piece}}}"
        if index % 2
        else re.sub(r"(?<![\\\w])\w+?[A-Z]\w*", r"{\g<0>}", "".join(SPECIALS.get(letter, letter) for letter in piece))
        for index, piece in enumerate(MATHEMATICS.split(" ".join(title.split())))
    )


def escaped_name(name: str) -> str:
    is_one_word = is_group(name) or re.search(r"\band\b|,.*,", name, re.I)
    return f"{{{escaped(name)}}}" if is_one_word else escaped(name)
