"""The bundle as `dsh bundle` writes it."""

import json
import re
from pathlib import Path
from typing import Literal

import pytest
from pydantic import BaseModel, Field

from registry.dsh.build import SOURCES
from registry.dsh.schemas import in_subset
from registry.dsh.skills import skills
from registry.operations.catalogue import every_operation, tools

SUBSET = {"type", "oneOf", "properties", "required", "additionalProperties", "items", "enum", "const", "description"}


def nodes(schema):
    yield schema
    for inner in [
        *schema.get("properties", {}).values(),
        *schema.get("oneOf", []),
        *filter(None, [schema.get("items")]),
    ]:
        yield from nodes(inner)


def test_every_schema_is_in_the_subset_that_dsh_takes():
    for tool in tools():
        subset = in_subset(tool["parameters"])
        assert subset["properties"].keys() == tool["parameters"]["properties"].keys()
        assert subset.get("required") == tool["parameters"].get("required")
        for node in nodes(subset):
            assert node.keys() <= SUBSET, tool["name"]
            assert isinstance(node.get("type"), str) != ("oneOf" in node), tool["name"]


def test_what_the_subset_lacks_is_said_in_words():
    class Arguments(BaseModel):
        limit: int | None = Field(20, ge=1, le=100, description="How many.")
        format: Literal["short", "long"] | None = None
        value: int | str
        scores: dict[str, float]

    assert in_subset(Arguments.model_json_schema())["properties"] == {
        "limit": {"type": "integer", "description": "How many. (at least 1; at most 100; default 20)"},
        "format": {"type": "string", "enum": ["short", "long"]},
        "value": {"oneOf": [{"type": "integer"}, {"type": "string"}]},
        "scores": {"type": "object", "additionalProperties": True, "description": '(each value is {"type": "number"})'},
    }


def test_the_javascript_names_only_operations_that_exist():
    code = "".join(file.read_text() for file in SOURCES.glob("*.js"))
    named = {*re.findall(r"\.call\('(\w+)'", code), *re.findall(r"^  ([a-z]+_\w+):", code, re.MULTILINE)}
    assert {"gate_check", "manuscript_pins"} <= named <= {operation.name for operation in every_operation()}


@pytest.mark.parametrize("skill", skills(), ids=lambda skill: skill.name)
def test_a_skill_names_only_tools_and_arguments_that_exist(skill):
    names = {tool["name"] for tool in tools()}
    names |= {
        name for tool in tools() for node in nodes(in_subset(tool["parameters"])) for name in node.get("properties", {})
    }
    named = set(re.findall(r"`([a-z]+_\w+)`", skill.content))
    assert named
    assert named <= names


def test_the_bundle_follows_the_operations_and_status_says_when_it_has_drifted(embedded):
    folder = Path(embedded.run("dsh", "bundle").stdout.strip())
    catalogue = json.loads((folder / "catalogue.json").read_text())
    assert catalogue["tools"] == [tool | {"parameters": in_subset(tool["parameters"])} for tool in tools()]
    assert (len(catalogue["tools"]), len(catalogue["skills"])) == (25, 4)
    assert "dependencies" not in json.loads((folder / "package.json").read_text())
    assert "is current" in embedded.run("dsh", "status").stdout

    (folder / "catalogue.json").write_text(json.dumps(catalogue | {"tools": catalogue["tools"][1:]}))
    assert "is out of date" in embedded.run("dsh", "status").stdout
    assert embedded.run("dsh", "bundle").returncode == 0
    assert json.loads((folder / "catalogue.json").read_text()) == catalogue


def test_the_bundle_is_not_written_over_other_files(embedded):
    (embedded.folder / "package.json").write_text("Mine.")
    assert embedded.run("dsh", "bundle", ".").returncode == 2
    assert (embedded.folder / "package.json").read_text() == "Mine."
