"""Which files a manuscript needs, worked out for a client that has the folder and none of our readers."""

from collections.abc import Collection, Iterator, Mapping
from dataclasses import dataclass

from ledger.manuscripts.parts import Submission
from ledger.manuscripts.reading import narrow
from registry_common.errors import Refusal
from retrieval.formats.bibliography import DATABASE_SUFFIXES, suffix_of


@dataclass(frozen=True)
class Needs:
    wanted: list[str]  # to be sent, or declared absent, before the rest is known
    used: list[str]
    main: str


class DistantFolder(Mapping[str, bytes]):
    """Notes each file that a reader asks for and that has not been sent, and lets the reader go on without it."""

    def __init__(self, sent: Mapping[str, bytes], listing: Collection[str], absent: Collection[str]) -> None:
        self.sent, self.absent = sent, set(absent)
        self.names = {*sent, *listing} - self.absent
        self.wanted: set[str] = set()

    def __contains__(self, name: object) -> bool:
        if name not in self.names and name not in self.absent:
            self.wanted.add(str(name))
        return name in self.names

    def __getitem__(self, name: str) -> bytes:
        if name not in self:
            raise KeyError(name)
        # A database can be large and leads to no other file, so it is enough to know that it is there.
        if name not in self.sent and suffix_of(name) not in DATABASE_SUFFIXES:
            self.wanted.add(name)
        return self.sent.get(name, b"")

    def __iter__(self) -> Iterator[str]:
        return iter(sorted(self.names))

    def __len__(self) -> int:
        return len(self.names)


def needs(folder: DistantFolder, main: str) -> Needs:
    try:
        narrowed = narrow(Submission(folder, main))
    except Refusal:
        if not folder.wanted:  # otherwise it may be only for want of those files
            raise
    if folder.wanted:
        return Needs(sorted(folder.wanted), [], "")
    return Needs([], sorted(narrowed.files), narrowed.main)
