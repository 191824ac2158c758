"""Finding operations, and describing them to clients."""

import pkgutil
from difflib import get_close_matches
from functools import cache
from importlib import import_module
from typing import Any

import registry.operations
from registry.operations.base import DEFINED, Operation
from registry_common.errors import Missing
from retrieval.records import Json

MODULES = [module.name for module in pkgutil.iter_modules(registry.operations.__path__)]


def every_operation() -> list[Operation]:
    for module in MODULES:
        import_module(f"registry.operations.{module}")
    return sorted(DEFINED.values(), key=lambda operation: operation.name)


def operation_named(name: str) -> Operation:
    """Imports no more than it must, starting with the module named for the operation's noun: commands start faster."""
    noun = name.partition("_")[0]
    for module in sorted(MODULES, key=lambda module: not module.startswith(noun)):
        if name in DEFINED:
            break
        import_module(f"registry.operations.{module}")
    if name not in DEFINED:
        close = get_close_matches(name, DEFINED, n=1)
        hint = f"Did you mean {close[0]}?" if close else "`research-registry tools` lists them."
        raise Missing("unknown_tool", f"There is no tool {name!r}.", hint)
    return DEFINED[name]


def parameters(operation: Operation) -> Json:
    """The JSON schema of its arguments, whole and with no references."""
    schema = operation.input.model_json_schema()
    definitions = schema.pop("$defs", {})

    def inlined(node: Any) -> Any:
        if isinstance(node, list):
            return [inlined(item) for item in node]
        if not isinstance(node, dict):
            return node
        target = definitions[node["$ref"].rpartition("/")[2]] if "$ref" in node else {}
        # pydantic's own titles only repeat the names; a property that is called "title" holds an object.
        return {
            name: inlined(value)
            for name, value in (target | node).items()
            if name != "$ref" and not (name == "title" and isinstance(value, str))
        }

    whole: Json = inlined(schema)
    return whole


@cache
def tools() -> list[Json]:
    return [
        {"name": operation.name, "description": operation.description, "parameters": parameters(operation)}
        for operation in every_operation()
        if operation.listed
    ]
