"""A Jupyter notebook as the Markdown that Quarto or MyST would make of it."""

import json
import re

from registry_common.errors import Refusal
from registry_common.messages import message as _

SOURCE = re.compile(r'^ {1,6}"source": (\[$)?', re.M)
FENCE = "`" * 12  # longer than any that a cell's code would hold


def notebook_markdown(name: str, text: str) -> tuple[str, int | None]:
    """Each cell stands on the lines that it has in the file. Also returns the line of the first with output."""
    try:
        cells = [
            (cell["cell_type"], "".join(cell["source"]), cell.get("outputs")) for cell in json.loads(text)["cells"]
        ]
    except (ValueError, LookupError, TypeError, AttributeError, RecursionError) as error:
        message = _("{file} cannot be read as a Jupyter notebook.", file=name)
        raise Refusal("unreadable_notebook", message, _("Open it in Jupyter and save it again.")) from error
    starts, line, position = [], 1, 0
    for found in SOURCE.finditer(text):
        line, position = line + text.count("\n", position, found.start()), found.start()
        starts.append(line + 1 if found[1] else line)
    lines: list[str] = []
    first_output = None
    for index, (kind, source, outputs) in enumerate(cells):
        start = starts[index] if len(starts) == len(cells) else 0
        typed = source.encode(errors="replace").decode().replace("\r", "").replace("\0", "").split("\n")
        if kind == "code":
            typed, start = [FENCE + "{python}", *typed, FENCE], start - 1
        lines += [""] * max(1, start - 1 - len(lines))
        if outputs and first_output is None:
            first_output = len(lines) + 1
        lines += typed
    return "\n".join(lines), first_output
