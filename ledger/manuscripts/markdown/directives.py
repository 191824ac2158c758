"""MyST's directives, and bookdown's chunks that hold prose."""

import csv
import re
from collections.abc import Iterator
from typing import NamedTuple

from ledger.manuscripts.markdown.tables import TypedRow

PROSE = re.compile(
    r"admonition|attention|caution|danger|error|hint|important|note|seealso|tip|warning|margin|sidebar|aside|topic"
    r"|dropdown|card|grid(?:-item(?:-card)?)?|tab-(?:set|item)|div|container|only|toggle|glossary|exercise|solution"
    r"|prf:\w+|block2?|asis|theorem|lemma|corollary|proposition|conjecture|definition|example|proof|remark"
)
QUOTATIONS = {"epigraph", "blockquote", "pull-quote"}
TABLES = {"table", "list-table", "csv-table"}


class Directive(NamedTuple):
    name: str
    argument: str
    options: dict[str, str]
    body: str
    body_offset: int  # in lines, from the fence

    @classmethod
    def of(cls, header: str, content: str) -> "Directive":
        name, _, argument = header.strip().removeprefix("{").partition("}")
        typed = re.match(r"---\n(?s:.*?)\n---\n|(?:[ \t]*:[\w-]++:.*+\n)*+", content + "\n")
        block = typed[0] if typed else ""
        options = {name: value.strip() for name, value in re.findall(r"(?m)^[ \t]*:?([\w-]++):(.*)", block)}
        return cls(re.split(r"[\s,]", name)[0], argument.strip(), options, content[len(block) :], block.count("\n") + 1)

    @property
    def label(self) -> str:
        return self.options.get("label") or self.options.get("name", "")

    def rows(self) -> Iterator[TypedRow]:
        """Of a table that is typed as a list of lists, or as CSV."""
        heads = self.options.get("header-rows", "")
        header_rows = int(heads) if re.fullmatch("[0-9]", heads) else 0
        rows: list[tuple[int, list[str]]] = []
        lines = list(enumerate(self.body.split("\n"), self.body_offset))
        if "header" in self.options:
            lines, header_rows = [(0, self.options["header"]), *lines], header_rows + 1
        for offset, line in lines:
            if self.name == "csv-table":
                rows.append((offset, next(csv.reader([line[:100_000]], skipinitialspace=True), [])))
            elif found := re.match(r"\s*(?P<row>[*-]\s+)?[*-](?:\s|$)", line):
                if found["row"] or not rows:
                    rows.append((offset, []))
                rows[-1][1].append(line[found.end() :])
            elif rows:
                rows[-1][1][-1] += f" {line}"
        for index, (offset, cells) in enumerate(row for row in rows if row[1]):
            yield TypedRow(offset, [(cell, 1) for cell in cells], index < header_rows)
