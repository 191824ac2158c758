"""Zip archives, read in memory and only as far as they are needed."""

import io
import posixpath
import unicodedata
import zipfile
import zlib
from collections.abc import Iterator, Mapping
from typing import BinaryIO

from ledger.manuscripts.folder import leaves_folder
from registry_common.errors import Refusal, TooLarge
from registry_common.messages import message as _
from retrieval.formats.bibliography import suffix_of
from retrieval.formats.decoding import decode
from retrieval.formats.entries import check_size

MAX_FILES = 5_000
MAX_UNPACKED_BYTES = 300_000_000
UTF8_NAME = 0x800
DAMAGE = (zipfile.BadZipFile, zlib.error, EOFError, OSError, RuntimeError, ValueError, OverflowError)


class Archive(Mapping[str, bytes]):
    """The files of a zip by path. A member is never inflated past the size that it declares."""

    def __init__(self, name: str, data: bytes | BinaryIO, *, most_bytes: int = MAX_UNPACKED_BYTES) -> None:
        self.name = name
        try:
            self._zip = zipfile.ZipFile(io.BytesIO(data) if isinstance(data, bytes) else data)
        except DAMAGE as error:
            raise self._damaged(error) from error
        members = [member for member in self._zip.infolist() if not member.filename.endswith("/")]
        _check_size(name, len(members), sum(member.file_size for member in members), most_bytes)
        self._members = dict(zip(self._paths(members), members, strict=True))

    def _paths(self, members: list[zipfile.ZipInfo]) -> Iterator[str]:
        # Windows and macOS write names in their own encodings and do not say so. One name alone is too short to tell.
        unmarked = [
            member.filename.encode("cp437", "replace") for member in members if not member.flag_bits & UTF8_NAME
        ]
        try:
            encoding = decode(self.name, b"\n".join(unmarked)).encoding
        except Refusal:  # a figure's name need not be understood, and an include that is not found is reported
            encoding = "cp437"
        for member in members:
            path = member.filename
            if not member.flag_bits & UTF8_NAME:
                path = path.encode("cp437", "replace").decode(encoding, "replace")
            path = posixpath.normpath(unicodedata.normalize("NFC", path).replace("\\", "/"))
            if leaves_folder(path):
                message = _("{file} holds “{path}”, which leaves its folder.", file=self.name, path=path)
                raise Refusal("path_leaves_folder", message, _("Remove it."))
            yield path

    def __getitem__(self, path: str) -> bytes:
        member = self._members[path]
        check_size(path, member.file_size)
        if member.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):  # zipfile bounds no other method
            raise self._damaged(_("{file} is not compressed in the usual way", file=path))
        try:
            with self._zip.open(member) as stream:
                return stream.read(member.file_size + 1)
        except DAMAGE as error:
            raise self._damaged(error) from error

    def size(self, path: str) -> int:
        return self._members[path].file_size

    def __contains__(self, path: object) -> bool:
        return path in self._members

    def __iter__(self) -> Iterator[str]:
        return iter(self._members)

    def __len__(self) -> int:
        return len(self._members)

    def _damaged(self, cause: object) -> Refusal:
        message = _("{file} cannot be unpacked: {cause}.", file=self.name, cause=cause)
        return Refusal("unreadable_archive", message, _("Save or download it again."))


class Unpacked(Mapping[str, bytes]):
    """Loose files and the members of zips as one folder. Each is read only when it is asked for."""

    def __init__(self, sources: Mapping[str, tuple[Mapping[str, bytes], str]]) -> None:
        self._sources = sources  # by path: what holds the file, and its name there

    def __getitem__(self, path: str) -> bytes:
        holder, name = self._sources[path]
        return holder[name]

    def __contains__(self, path: object) -> bool:
        return path in self._sources

    def __iter__(self) -> Iterator[str]:
        return iter(self._sources)

    def __len__(self) -> int:
        return len(self._sources)


def unpack_among(files: Mapping[str, bytes]) -> Mapping[str, bytes]:
    """Puts each zip's files in its place. One whose names are taken gets a folder of its own, so that none is lost."""
    zips = [name for name in files if suffix_of(name) == ".zip"]
    sources = {name: (files, name) for name in files if name not in zips}
    unpacked_bytes = 0
    for name in zips:
        archive = Archive(name, files[name])
        unpacked_bytes += sum(map(archive.size, archive))
        _check_size(name, len(archive) + len(sources), unpacked_bytes)
        folder = name if any(path in sources for path in archive) else ""
        sources |= {posixpath.join(folder, path): (archive, path) for path in archive}
    return Unpacked(sources) if zips else files


def _check_size(name: str, count: int, unpacked_bytes: int, most_bytes: int = MAX_UNPACKED_BYTES) -> None:
    hint = _("Leave out data and figures, which are not read.")
    if count > MAX_FILES:
        message = _("{file} is over the limit of {limit} files.", file=name, limit=f"{MAX_FILES:,}")
        raise TooLarge("archive_too_large", message, hint)
    if unpacked_bytes > most_bytes:
        message = _("{file} unpacks to more than the limit of {limit} MB.", file=name, limit=most_bytes // 10**6)
        raise TooLarge("archive_too_large", message, hint)
