"""JSON Schema as DSH takes it. One keyword outside its subset makes a tool's arguments untyped in code mode."""

import json

from retrieval.records import Json

KEPT = ("type", "enum", "const", "required")
# The server enforces these; a model needs only to be told.
IN_WORDS = {
    "minimum": "at least {}",
    "exclusiveMinimum": "more than {}",
    "maximum": "at most {}",
    "exclusiveMaximum": "less than {}",
    "maxLength": "up to {} characters",
    "minItems": "at least {} item(s)",
    "maxItems": "up to {} items",
    "pattern": "matching {}",
}
FORMATS = {"date": "YYYY-MM-DD", "uuid": "a UUID"}


def in_subset(schema: Json) -> Json:
    """`schema` has no references. An argument that may be null becomes one that may be left out."""
    choices = [choice for choice in schema.get("anyOf", []) + schema.get("oneOf", []) if choice.get("type") != "null"]
    if len(choices) == 1:
        return in_subset(choices[0] | {name: schema[name] for name in schema.keys() - {"anyOf", "oneOf"}})
    subset = {name: schema[name] for name in KEPT if name in schema}
    if choices:
        subset["oneOf"] = [in_subset(choice) for choice in choices]
    if "properties" in schema:
        subset["properties"] = {name: in_subset(value) for name, value in schema["properties"].items()}
    if "items" in schema:
        subset["items"] = in_subset(schema["items"])
    if schema.get("type") == "object":
        subset["additionalProperties"] = schema.get("additionalProperties") is not False
    if description := _description(schema):
        subset["description"] = description
    return subset


def _description(schema: Json) -> str:
    notes = [words.format(schema[name]) for name, words in IN_WORDS.items() if name in schema]
    if schema.get("format") in FORMATS:
        notes.append(FORMATS[schema["format"]])
    if isinstance(values := schema.get("additionalProperties"), dict) and values:
        notes.append(f"each value is {json.dumps(in_subset(values), ensure_ascii=False)}")
    if schema.get("default") not in (None, "", [], {}):
        notes.append(f"default {json.dumps(schema['default'], ensure_ascii=False)}")
    bounds = f"({'; '.join(notes)})" if notes else ""
    return f"{schema.get('description', '')} {bounds}".strip()
