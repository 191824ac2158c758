"""Running heads, running feet and printed page numbers."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence

from retrieval.formats.layout.lines import Line

NUMBER = re.compile(r"(?<![\d.,])\d{1,6}(?![.,]?\d)")
MOST_LINES = 3  # in a head or a foot
FEWEST_CHANGING_HEADS = 8  # fewer may be sections 1, 2 and 3, each at the top of its page
SET_APART = 1.7  # times the size of the type, from baseline to baseline


def _sideways(lines: Sequence[Line]) -> set[Line]:
    """Those that are turned from the rest of the page, as arXiv's stamp and a watermark are."""
    weights: Counter[int] = Counter()
    for line in lines:
        weights[line.angle] += len(line.text)
    main = max(weights, key=weights.__getitem__, default=0)
    return {line for line in lines if 10 < abs(line.angle - main) < 350}


def _edges(lines: Sequence[Line]) -> list[Line]:
    """The lines at the very top and bottom, down to a gap."""
    found: list[Line] = []
    downward = sorted(lines, key=lambda line: -line.baseline)
    for ordered in (downward, downward[::-1]):
        outer = ordered[: MOST_LINES + 1]
        gaps = [n for n in range(1, len(outer)) if _are_apart(outer[n - 1], outer[n])]
        found += outer[: gaps[-1]] if gaps else []
    return found


def _are_apart(one: Line, other: Line) -> bool:
    return abs(one.baseline - other.baseline) > SET_APART * min(one.size, other.size)


def _numbers(line: Line) -> Iterator[re.Match[str]]:
    """Those that stand where a page number could: at either end, or as in "page 3 of 9"."""
    for found in NUMBER.finditer(line.text):
        before, after = line.text[: found.start()], line.text[found.end() :]
        opens = re.fullmatch(r"\W*(?:page\s*)?", before, re.IGNORECASE) and not after.startswith(".")
        if opens or re.fullmatch(r"\s*(?:(?:of|/)\s*\d+)?[^\w.]*|\s*页.*", after):
            yield found


def running_lines(pages: Sequence[Sequence[Line]]) -> tuple[list[set[Line]], list[str]]:
    """Each page's running lines, and the pages' printed numbers if they have any."""
    sideways = [_sideways(lines) for lines in pages]
    edges = [
        _edges([line for line in lines if line not in other]) for lines, other in zip(pages, sideways, strict=True)
    ]
    offsets = Counter(
        offset
        for index, lines in enumerate(edges)
        for offset in {int(found[0]) - index for line in lines for found in _numbers(line)}
    )
    offset, votes = (offsets.most_common(1) or [(0, 0)])[0]
    is_numbered = votes >= max(2, len(pages) / 2)

    def unnumbered(line: Line, index: int) -> str:
        own = [found for found in _numbers(line) if is_numbered and int(found[0]) == index + offset]
        return (line.text[: own[0].start()] + line.text[own[0].end() :] if own else line.text).strip()

    def place(line: Line, index: int) -> tuple[str, int]:
        return unnumbered(line, index), round(line.baseline / 4)

    seen = Counter(key for index, lines in enumerate(edges) for key in {place(line, index) for line in lines})
    # A head that changes with the chapter is known by the page number in it, at the height of the others.
    numbered = [{line for line in lines if unnumbered(line, n) != line.text} for n, lines in enumerate(edges)]
    heights = Counter(round(line.baseline) for lines in numbered for line in lines)
    running = [
        sideways[index]
        | {
            line
            for line in lines
            if seen[place(line, index)] > 1
            or not unnumbered(line, index)
            or (line in numbered[index] and heights[round(line.baseline)] >= FEWEST_CHANGING_HEADS)
        }
        for index, lines in enumerate(edges)
    ]
    printed = [str(index + offset) if index + offset > 0 else "" for index in range(len(pages))]
    return running, printed if is_numbered else []
