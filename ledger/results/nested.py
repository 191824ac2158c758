"""Values under keys: JSON, JSON Lines and YAML."""

import json
import re
from collections.abc import Iterator, Mapping
from typing import Any

from ledger.results.cells import stored_numbers
from ledger.results.frames import LONGEST_LABEL, PATH, Frame, ResultRow, as_float, frames_of
from registry_common.errors import Refusal
from registry_common.messages import message as _
from retrieval.formats.decoding import read_text

SETTINGS_KEY = re.compile(r"_?(?:meta(?:data)?|config|cfg|args|h?params|hyperparameters|settings|setup)")
STATISTIC_KEY = re.compile(
    r"mean|avg|median|std|sd|sem?|stderr|min|max|n|count|values?|ci\w*|lo(?:w|wer)?|hi(?:gh)?|upper"
)
MOST_LABELS = 24
DEEPEST = 30


def read_json(name: str, data: bytes) -> list[Frame]:
    text = read_text(name, data)
    try:
        return tree_frames(name, json.loads(text))
    except json.JSONDecodeError as error:
        if error.msg == "Extra data":  # JSON Lines is often saved as .json
            return read_json_lines(name, data)
        raise _broken_json(error.lineno) from error
    except (RecursionError, ValueError) as error:
        raise _broken_json(1) from error


def read_json_lines(name: str, data: bytes) -> list[Frame]:
    return frames_of(name, _line_rows(read_text(name, data).split("\n")))


def _line_rows(lines: list[str]) -> Iterator[ResultRow]:
    for number, line in enumerate(lines, 1):
        try:
            tree = json.loads(line) if line.strip() else None
        except (RecursionError, ValueError) as error:
            if 1 < number == len(lines):  # a job that was stopped leaves half a line
                return
            raise _broken_json(number) from error
        for row in tree_rows(tree):
            yield ResultRow(f"line {number}, {row.place}" if row.place else number, row.labels, row.values)


def _broken_json(line: int) -> Refusal:
    return Refusal("broken_json", _("Line {line} is not valid JSON.", line=line))


def read_yaml(name: str, data: bytes) -> list[Frame]:
    return tree_frames(name, load_yaml(name, data))


def load_yaml(name: str, data: bytes) -> Any:
    """Scalars stay text, so no tag is acted on. Aliases are not followed, since they can multiply without end."""
    import yaml  # slow to import

    root: list[Any] = []
    open_nodes = [root]  # a mapping is gathered as a list of its keys and values
    try:
        for event in yaml.parse(read_text(name, data), getattr(yaml, "CBaseLoader", yaml.BaseLoader)):
            if isinstance(event, yaml.CollectionStartEvent):
                open_nodes.append([])
            elif isinstance(event, yaml.CollectionEndEvent):
                items = open_nodes.pop()
                pairs = (pair for pair in zip(items[::2], items[1::2], strict=False) if isinstance(pair[0], str))
                open_nodes[-1].append(dict(pairs) if isinstance(event, yaml.MappingEndEvent) else items)
            elif isinstance(event, yaml.NodeEvent):
                open_nodes[-1].append(getattr(event, "value", None))
            if len(open_nodes) > DEEPEST:
                raise Refusal("broken_yaml", _("It is nested too deeply."))
    except yaml.YAMLError as error:
        mark = getattr(error, "problem_mark", None)
        raise Refusal("broken_yaml", _("Line {line} is not valid YAML.", line=mark.line + 1 if mark else 1)) from error
    return root[0] if len(root) == 1 else root


def tree_frames(name: str, tree: Any) -> list[Frame]:
    return frames_of(name, tree_rows(tree))


def tree_rows(tree: Any) -> Iterator[ResultRow]:
    return _rows(tree, (), "", {}, 0)


def _rows(node: Any, keys: tuple[str, ...], place: str, above: Mapping[str, str], depth: int) -> Iterator[ResultRow]:
    """Each object is a row. Its words label its own numbers, and those of the objects within it."""
    if depth > DEEPEST:
        raise Refusal("broken_json", _("It is nested too deeply."))
    if isinstance(node, list):
        for index, item in enumerate(node):
            if isinstance(item, dict | list):
                yield from _rows(item, keys, f"{place}[{index}]", above, depth + 1)
            elif numbers := _numbers(keys[-1] if keys else "value", item):
                yield ResultRow(f"{place}[{index}]", {PATH: "/".join(keys[:-1]), **above}, numbers)
    elif isinstance(node, dict):
        labels, values, children = dict(above), dict[str, float](), list[tuple[str, Any]]()
        for key, item in node.items():
            if type(item) is float:
                values[key] = item
            elif isinstance(item, dict) and item and all(map(STATISTIC_KEY.fullmatch, item)):
                for statistic, value in item.items():  # "f1": {"mean": 0.9} is named by both keys
                    values |= _numbers(f"{key}.{statistic}", value)
                children += [(f"{key}.{name}", value) for name, value in item.items() if isinstance(value, list)]
            elif isinstance(item, dict | list):
                children.append((key, item))
            elif numbers := _numbers(key, item):
                values |= numbers
            elif isinstance(item, str) and len(item) <= LONGEST_LABEL and len(labels) < MOST_LABELS:
                labels[key] = item
        for key, item in children:
            if isinstance(item, dict) and SETTINGS_KEY.fullmatch(key):
                labels |= settings_labels(item)
        yield ResultRow(place, {PATH: "/".join(keys), **labels}, values)
        for key, item in children:
            yield from _rows(item, (*keys, key), f"{place}.{key}" if place else key, labels, depth + 1)


def _numbers(key: str, item: Any) -> dict[str, float]:
    if isinstance(item, int | float):
        return {key: as_float(item)}
    return {key + suffix: value for suffix, value in stored_numbers(item).items()} if isinstance(item, str) else {}


def settings_labels(settings: Any) -> dict[str, str]:
    """A run's settings, which name it. W&B wraps each in {"value": ...}."""
    labels: dict[str, str] = {}
    for key, item in settings.items() if isinstance(settings, dict) else ():
        value = item.get("value") if isinstance(item, dict) else item
        if isinstance(value, str | int | float) and len(str(value)) <= LONGEST_LABEL and len(labels) < MOST_LABELS:
            labels[key] = str(value)
    return labels
