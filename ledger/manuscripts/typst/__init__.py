"""Typst manuscripts. Their markup is read, and their code only as far as it plainly prints something."""
