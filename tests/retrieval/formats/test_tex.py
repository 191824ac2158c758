from itertools import pairwise

import pytest

from registry_common.errors import TooLarge
from retrieval.formats.tex import to_text


@pytest.mark.parametrize(
    ("tex", "text"),
    [
        (r"\v{Z}\'{\i}dek, Gr\o{}n, \L ukasz, Fran\c cois, Nguy\~{\^e}n", "Žídek, Grøn, Łukasz, François, Nguyễn"),
        ("``Deep'' nets --- 1--2~times", "“Deep” nets — 1–2 times"),
        (r"\emph{In vivo} {\bf and} \textsc{more}", "In vivo and more"),
        (r"CO$_2$ at $10^{-3}$ and $30^\circ$", "CO₂ at 10⁻³ and 30°"),
        (r"50% off \& $5 each #1", "50% off & $5 each #1"),
        (r"\SI{5}{\kilo\metre}", "5 km"),
        (r"\url{https://example.org/~a_b%20c}", "https://example.org/~a_b%20c"),
        (r"\noopsort{z}The \NP{} problem", "The NP problem"),
        (r"\def\x{\x y}\x", "x y"),
    ],
)
def test_tex_is_printed_as_a_reader_sees_it(tex, text):
    assert to_text(tex) == text


def test_macros_that_multiply_are_refused():
    names = "abcdefghijklmnopqrstuvwxyz"
    doubling = "".join(rf"\def\x{name}{{\x{after}\x{after}}}" for name, after in pairwise(names))
    with pytest.raises(TooLarge, match="times its size"):
        to_text(doubling + r"\xa")
