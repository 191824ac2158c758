import html

import pytest
from markdown_it import MarkdownIt

from ledger.rules.markdown import literal, quoted, table

render = MarkdownIt().enable(["table", "strikethrough"]).render


@pytest.mark.parametrize(
    "text",
    [
        "![x](http://example.org)",
        "<b>a</b> &amp; b",
        "# a #",
        "1. a",
        "- a",
        "---",
        "`a` *b* _c_ ~~d~~",
        "a\\",
        "a | b",
    ],
)
def test_text_stays_text(text):
    shown = html.escape(text, quote=False)
    assert render(literal(text)) == f"<p>{shown}</p>\n"
    assert f"<td>{shown}</td>" in render(table(["h"], [[text]]))
    assert render(quoted(f"a\n{text}")) == f"<blockquote>\n<p>a<br />\n{shown}</p>\n</blockquote>\n"
