"""The reference lists of a typeset paper, where footnotes and floats break into them and appendices follow them."""
