"""The hash chain of a project's events."""

import hashlib
import json
from collections.abc import Iterable
from dataclasses import fields, is_dataclass
from typing import Any

from retrieval.records import Json

GENESIS = "0" * 64


def _plain(value: object) -> object:
    if is_dataclass(value) and not isinstance(value, type):
        return {field.name: getattr(value, field.name) for field in fields(value)}  # asdict would copy it all first
    raise TypeError(f"{type(value).__name__} has no canonical form")


def canonical(value: object) -> str:
    """The one JSON spelling of a value, so that its hash is the same on every machine."""
    return json.dumps(value, sort_keys=True, separators=(",", ":"), allow_nan=False, default=_plain)


def sha256(text: str) -> str:
    return hashlib.sha256(text.encode()).hexdigest()


def digest(value: object) -> str:
    return sha256(canonical(value))


def strict_json(text: bytes) -> Any:
    """Refuses a name that an object has twice, since a reader might see one value and a hash cover the other."""
    return json.loads(text, object_pairs_hook=_unique)


def _unique(pairs: list[tuple[str, Any]]) -> Json:
    if len(named := dict(pairs)) != len(pairs):
        raise ValueError("an object has the same name twice")
    return named


def event_hash(event: Json) -> str:
    """Covers every other field, `previous` among them, which is what ties an event to all before it."""
    return digest({name: value for name, value in event.items() if name != "hash"})


def first_break(events: Iterable[Json]) -> str | None:
    """What is wrong with the first event that does not follow from those before it.

    An unbroken chain may still have been cut short, or rewritten whole. Only a head kept elsewhere shows that.
    """
    previous = GENESIS
    for seq, event in enumerate(events, 1):
        if event.get("seq") != seq:
            return f"event {seq} is missing or out of order: event {event.get('seq')} stands in its place"
        if event.get("hash") != event_hash(event):
            return f"event {seq} was edited: its hash does not match its content"
        if event.get("previous") != previous:
            return f"event {seq} does not follow from the event before it"
        previous = event["hash"]
    return None
