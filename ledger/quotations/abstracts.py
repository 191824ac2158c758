"""An abstract as a reader sees it. arXiv's are written in TeX, and many sources copy them."""

import re

from ledger.quotations.texts import Text

# Two prices are no formula: "$5 and $10".
TEX = re.compile(r"\$(?=[^$]*\\)[^$]{1,300}\$|\$(?!\s)[^$]{1,300}(?<!\s)\$(?!\d)|\\[%&_#]|\\(?:text\w+|emph)\{[^{}]*\}")


def abstract_text(abstract: str) -> Text:
    return Text([without_tex(abstract)], is_abstract=True)


def without_tex(words: str) -> str:
    if not TEX.search(words):
        return words
    from retrieval.formats.tex import to_text  # seldom needed, and slow to import

    return TEX.sub(lambda found: to_text(found[0]), words)
