"""From glyphs placed on pages to text in reading order: glyphs, then lines, then margins, then blocks."""

# In a page's text, what follows this stands outside the running text: running heads, and the footnotes and floats
# that would cut a sentence in two.
ASIDE = "\f"
# Where the size or the height of type changes inside a word. Other programs may or may not put a space there.
SEAM = "\u200b"
# A glyph whose character the PDF does not name.
UNKNOWN = "\ufffd"
