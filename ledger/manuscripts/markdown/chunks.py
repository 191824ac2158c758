"""What a code chunk's options print or bring in. The code itself is not run."""

import re
from collections.abc import Iterator

from registry_common.errors import Refusal
from retrieval.formats.yamls import load_yaml

OPTION_LINE = re.compile(r"^[ \t]*(?:#|//|%%|--)\| ?(.*)", re.M)
CAPTION_OPTION = re.compile(r"(?:fig|tbl|tab|lst)[.-](?:sub)?cap")
STRING = r""""(?>[^"\\]|\\.)*+"|'(?>[^'\\]|\\.)*+'"""
ASSIGNED = re.compile(rf"\b(?P<name>[\w.-]++) ?= ?(?:c\()?(?P<strings>(?>(?:{STRING})[,\s]*+)++)")
MAKES_TABLE = re.compile(
    r"\b(?:kable|kbl|gt|flextable|xtable|stargazer|modelsummary|pander|to_markdown|to_latex)\(|tbl-cap|asis"
)


class Chunk:
    def __init__(self, header: str, code: str) -> None:
        self.makes_table = bool(MAKES_TABLE.search(f"{header}\n{code}"))
        commented = "\n".join(OPTION_LINE.findall(code))
        self.options: dict[str, list[str]] = {}
        for found in ASSIGNED.finditer(f"{header}\n{commented}"):  # knitr's own form
            strings = re.findall(STRING, found["strings"])
            self.options[found["name"]] = [re.sub(r"\\(.)", r"\1", string[1:-1]) for string in strings]
        self.options |= _yaml_options(commented)

    @property
    def captions(self) -> Iterator[str]:
        return (text for name, texts in self.options.items() if CAPTION_OPTION.fullmatch(name) for text in texts)

    @property
    def children(self) -> list[str]:
        return self.options.get("child", [])


def _yaml_options(text: str) -> dict[str, list[str]]:
    if not re.search(r"(?:cap|child):", text):
        return {}
    try:
        loaded = load_yaml("", text)
    except Refusal:  # a caption that is not quite YAML is still worth reading
        return {name: [value] for name, value in re.findall(r"(?m)^([\w.-]++): *(.+)", text)}
    options = loaded.items() if isinstance(loaded, dict) else ()
    lists = {name: value if isinstance(value, list) else [value] for name, value in options}
    return {name: [text for text in values if isinstance(text, str)] for name, values in lists.items()}
