"""Other people's text must not steer the terminal in which it is printed, or in which a file of ours is shown."""

import json
import re

CONTROL = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff]")


def without_controls(text: str) -> str:
    return CONTROL.sub("\ufffd", text)


def readable_json(value: object, *, indent: int, sort_keys: bool = False, ensure_ascii: bool = False) -> str:
    """Letters of every script stand as themselves, and controls as JSON's escapes."""
    text = json.dumps(value, indent=indent, sort_keys=sort_keys, ensure_ascii=ensure_ascii)
    return CONTROL.sub(lambda match: f"\\u{ord(match[0]):04x}", text)
