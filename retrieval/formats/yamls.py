"""Bibliographies in YAML: Pandoc's CSL and Typst's Hayagriva. Also the front matter of Markdown."""

import re
from collections.abc import Iterator
from functools import cache
from typing import Any

from registry_common.errors import Refusal, TooLarge
from registry_common.messages import message as _
from retrieval.formats.csl import csl_entry, plain
from retrieval.formats.entries import Entry
from retrieval.records import Json

MAX_VALUES, MAX_DEPTH = 1_000_000, 50
LINE = "\0line"  # the key under which each mapping notes where it begins
HAYAGRIVA_TYPES = {"web": "webpage", "blog": "post-weblog", "repository": "software", "anthos": "chapter"}


def load_yaml(name: str, text: str) -> Any:
    """Every scalar stays a string, as it was typed."""
    import yaml  # slow to import, and LaTeX and BibTeX do without it

    try:
        depth = 0
        for count, event in enumerate(yaml.parse(text, yaml.CBaseLoader)):  # building it recurses in C, unchecked
            depth += isinstance(event, yaml.CollectionStartEvent) - isinstance(event, yaml.CollectionEndEvent)
            if depth > MAX_DEPTH or count > MAX_VALUES:
                message = _(
                    "The YAML of {file} is over the limit of {values} values, or {depth} levels.",
                    file=name,
                    values=f"{MAX_VALUES:,}",
                    depth=MAX_DEPTH,
                )
                raise TooLarge("file_too_large", message, _("Split it."))
        return yaml.load(text, _loader())
    except (yaml.YAMLError, RecursionError, ValueError, OverflowError) as error:
        mark = getattr(error, "problem_mark", None)
        message = _("The YAML of {file} cannot be read at line {line}.", file=name, line=mark.line + 1 if mark else 1)
        raise Refusal("broken_yaml", message, _("Mend it.")) from error


@cache
def _loader() -> Any:
    import yaml

    class Loader(yaml.CBaseLoader):
        def construct_mapping(self, node: yaml.MappingNode, deep: bool = False) -> Any:
            return super().construct_mapping(node, deep) | {LINE: node.start_mark.line + 1}

    return Loader


def scan_yaml(name: str, text: str) -> Iterator[Entry]:
    loaded = load_yaml(name, re.sub(r"\n---\s*\Z", "\n", text))
    if isinstance(loaded, dict) and "references" not in loaded:
        for key, fields in loaded.items():
            if isinstance(fields, dict) and "type" in fields:
                yield csl_entry(_from_hayagriva(fields), name, max(1, fields[LINE] - 1), plain(key))
    else:
        yield from csl_entries(name, loaded.get("references") if isinstance(loaded, dict) else loaded)


def csl_entries(name: str, listed: Any) -> Iterator[Entry]:
    for fields in listed if isinstance(listed, list) else []:
        yield csl_entry(fields, name, fields[LINE] if isinstance(fields, dict) else 1)


def _from_hayagriva(fields: Json) -> Json:
    parent = fields.get("parent")
    parent = parent[0] if isinstance(parent, list) and parent else parent
    parent = parent if isinstance(parent, dict) else {}
    numbers = fields.get("serial-number")
    numbers = fields | numbers if isinstance(numbers, dict) else fields
    kind = plain(fields["type"]).lower()
    if kind == "article":
        in_proceedings = plain(parent.get("type")).lower() in ("proceedings", "conference")
        kind = "paper-conference" if in_proceedings else "article-journal"
    return {
        "type": HAYAGRIVA_TYPES.get(kind, kind),
        "title": re.sub("[{}]", "", _value(fields.get("title"))),
        "author": fields.get("author"),
        "issued": fields.get("date") or parent.get("date"),
        "container-title": _value(parent.get("title")),
        "volume": fields.get("volume") or parent.get("volume"),
        "page": fields.get("page-range"),
        "publisher": _value(fields.get("publisher") or parent.get("publisher")),
        "URL": _value(fields.get("url")),
        "number": f"arXiv:{plain(numbers['arxiv'])}" if "arxiv" in numbers else "",
        **{name.upper(): numbers.get(name) for name in ("doi", "isbn", "pmid")},
    }


def _value(field: Any) -> str:
    return plain(field.get("value") or field.get("name") if isinstance(field, dict) else field)
