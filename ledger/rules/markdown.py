"""Other people's text inside the Markdown that we write."""

import re

MARKUP = re.compile(r"[\\`*_\[\]<>|~$]|&(?=#?\w+;)|^[#=]|^[-+](?= |-*$|[- ]+$)|(?<=\s)#+$")
LIST_NUMBER = re.compile(r"^(\d+)([.)])(?=\s|$)")


def literal(text: str) -> str:
    """One line that renders as this text, and never as a link, an image, HTML or a table's next cell."""
    return LIST_NUMBER.sub(r"\1\\\2", MARKUP.sub(r"\\\g<0>", " ".join(text.split())))


def paragraphs(text: str) -> str:
    """The same, keeping its lines."""
    blocks = [block.splitlines() for block in re.split(r"\n\s*\n", text.strip())]
    return "\n\n".join("  \n".join(map(literal, lines)) for lines in blocks)


def quoted(text: str) -> str:
    return "\n".join(f"> {line}" if line else ">" for line in paragraphs(text).split("\n"))


def table(header: list[str], rows: list[list[str]]) -> str:
    lines = [header, ["---"] * len(header), *([literal(cell) for cell in row] for row in rows)]
    return "\n".join(f"| {' | '.join(cells)} |" for cells in lines)
