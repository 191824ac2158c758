"""What a result file holds once it has been read, whatever its format: tables of numbers under labels."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Literal


@dataclass(frozen=True, slots=True)
class Frame:
    """Rows of values with the same names. Every column is as long as `places`, and a missing value is NaN."""

    file: str
    places: Sequence[str]  # where each row is in the file: "line 3", or a path of keys
    labels: Mapping[str, Sequence[str]]  # the columns of text
    values: Mapping[str, Sequence[float]]  # the columns of numbers
    origin: Literal["imported", "run"] = "imported"


@dataclass(frozen=True, slots=True)
class ResultSet:
    frames: tuple[Frame, ...] = ()
    digests: dict[str, str] = field(default_factory=dict)  # the SHA-256 of each file that was read, by path
    unread: dict[str, str] = field(default_factory=dict)  # why, by path

    def __or__(self, other: "ResultSet") -> "ResultSet":
        """Both sets. Where both have a file of one name, the second's is taken."""
        own = tuple(frame for frame in self.frames if frame.file not in other.digests)
        return ResultSet(own + other.frames, self.digests | other.digests, self.unread | other.unread)
