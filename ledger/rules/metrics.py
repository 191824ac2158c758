"""Reading a run's metrics from its marked output lines or from a JSON file."""

import json
import math
import re
from collections.abc import Iterator
from dataclasses import dataclass, field

MARK = "REGISTRY_METRIC"
MOST_METRICS = 10_000
LONGEST_NAME = 200
LONGEST_LIST = 20  # folds and seeds are results; anything longer is a curve
NUMBER = re.compile(r"([-+]?(?:\d{1,40}(?:\.\d{0,60})?|\.\d{1,60})(?:[eE][-+]?\d{1,3})?)%?", re.ASCII)
SPACED = re.compile(r"(?<=\S) {0,3}= {0,3}| (?=%)")


def _number(value: object) -> float | None:
    if isinstance(value, str) and (match := NUMBER.fullmatch(value.strip())):
        is_whole = match[1].lstrip("+-").isdecimal()
        value = int(match[1]) if is_whole else float(match[1])
    if isinstance(value, bool) or not isinstance(value, int | float):
        return None
    return value if abs(value) < 1e308 and math.isfinite(value) else None


def _leaves(name: str, value: object) -> Iterator[tuple[str, object]]:
    if isinstance(value, dict) or (isinstance(value, list) and len(value) <= LONGEST_LIST):
        for key, inner in value.items() if isinstance(value, dict) else enumerate(value):
            yield from _leaves(f"{name}.{key}" if name else str(key), inner)
    else:
        yield name, value


@dataclass
class Metrics:
    """The last value given for a name counts. If that is no number, such as NaN, the name has none."""

    values: dict[str, float] = field(default_factory=dict)
    complaints: dict[str, str] = field(default_factory=dict)  # by what each is about

    def read_line(self, line: str) -> None:
        """The mark may follow a logger's prefix: `12:00 INFO REGISTRY_METRIC accuracy=0.924 f1=88.1%`."""
        _, marked, rest = line.partition(f"{MARK} ")
        if not marked:
            return
        pairs = [word.rstrip(",;").partition("=") for word in SPACED.sub(lambda gap: gap[0].strip(), rest).split()]
        if not any(equals for _, equals, _ in pairs):
            self.complaints[MARK] = f"A marked line holds no NAME=VALUE: {rest[:80]}"
        for name, equals, value in pairs:
            if equals:
                self._set(name, value)

    def read_file(self, path: str, content: bytes) -> None:
        """Nested names are joined with dots. Text and long lists may stand beside the numbers, and are passed over."""
        try:
            document = json.loads(content)
            leaves = list(_leaves("", document))
        except (ValueError, RecursionError) as problem:
            self.complaints[path] = f"{path} is not one JSON object, so it gives no metrics: {problem}."
            return
        if not isinstance(document, dict):
            self.complaints[path] = f"{path} is not a JSON object of names and numbers, so it gives no metrics."
            return
        for name, value in leaves:
            if isinstance(value, float) or name in self.values or _number(value) is not None:
                self._set(name, value)

    def _set(self, name: str, given: object) -> None:
        is_new = self.values.pop(name, None) is None and name not in self.complaints
        if not (0 < len(name) <= LONGEST_NAME and name.isprintable()):
            self.complaints["names"] = f"A metric's name must be 1 to {LONGEST_NAME} printable characters."
        elif is_new and len(self.values) + len(self.complaints) >= MOST_METRICS:
            self.complaints["count"] = f"Metrics past the limit of {MOST_METRICS:,} were left out."
        elif (number := _number(given)) is None:
            self.complaints[name] = f"The metric {name} is left out: {str(given)[:80]} is not a finite number."
        else:
            self.values[name] = number
            self.complaints.pop(name, None)
