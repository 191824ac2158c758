"""Keeps each paper's result out of memory until it is printed."""

import json
from typing import IO

from retrieval.records import Json


class Spool:
    def __init__(self, file: IO[bytes]) -> None:
        """`file` is an empty temporary one, which has no name and so cannot outlive the process."""
        self._file = file
        self._offsets: dict[str, int] = {}

    def put(self, paper: Json) -> None:
        self._offsets[paper["path"]] = self._file.seek(0, 2)
        self._file.write(json.dumps(paper).encode() + b"\n")

    def get(self, path: str) -> Json:
        self._file.seek(self._offsets[path])
        return dict(json.loads(self._file.readline()))
