"""What a result file holds once it has been read, whatever its format: tables of numbers under labels."""

from array import array
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from math import nan
from typing import Literal, NamedTuple

PATH = "/"  # the name of the label that says where in its file a row is: the keys above it, or its sheet
LONGEST_LABEL = 80  # anything longer is a note or a sample of data


@dataclass(frozen=True, slots=True)
class Frame:
    """Rows of values with the same names. Every column is as long as `places`, and a missing value is NaN."""

    file: str
    places: Sequence[int | str]  # each row's line, or its path of keys
    labels: Mapping[str, Sequence[str]]  # the columns of text
    values: Mapping[str, Sequence[float]]  # the columns of numbers
    origin: Literal["imported", "run"] = "imported"

    @property
    def size(self) -> int:
        return len(self.places) * len(self.values)


@dataclass(frozen=True, slots=True)
class ResultSet:
    frames: tuple[Frame, ...] = ()
    digests: dict[str, str] = field(default_factory=dict)  # the SHA-256 of each file that was read, by path
    unread: dict[str, str] = field(default_factory=dict)  # why, by path

    def __or__(self, other: "ResultSet") -> "ResultSet":
        """Both sets. Where both have a file of one name, the second's is taken."""
        own = tuple(frame for frame in self.frames if frame.file not in other.digests)
        return ResultSet(own + other.frames, self.digests | other.digests, self.unread | other.unread)


class ResultRow(NamedTuple):
    place: int | str
    labels: Mapping[str, str]
    values: Mapping[str, float]


def frames_of(file: str, rows: Iterable[ResultRow]) -> list[Frame]:
    """Rows that have the same names go into one frame."""
    shapes: dict[tuple[tuple[str, ...], ...], tuple[list[int | str], list[str], array[float]]] = {}
    for row in rows:
        if row.values:
            shape = (tuple(row.labels), tuple(row.values))
            if shape not in shapes:
                shapes[shape] = ([], [], array("d"))
            places, labels, values = shapes[shape]
            places.append(row.place)
            labels.extend(row.labels.values())
            values.extend(row.values.values())
    return [
        Frame(
            file,
            places,
            {name: labels[column :: len(label_names)] for column, name in enumerate(label_names)},
            {name: values[column :: len(value_names)] for column, name in enumerate(value_names)},
        )
        for (label_names, value_names), (places, labels, values) in shapes.items()
    ]


def as_float(value: float) -> float:
    """JSON's integers have no limit."""
    try:
        return float(value)
    except OverflowError:
        return nan
