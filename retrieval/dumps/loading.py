"""Loading a dump. It is written beside the one in use, and takes that one's place only when it has proved whole."""

import csv
import gzip
import logging
import re
import zlib
from codecs import BOM_UTF8
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from datetime import UTC, date, datetime
from itertools import islice
from pathlib import Path
from typing import BinaryIO, NamedTuple, cast
from xml.etree.ElementTree import ParseError

from registry_common.errors import Refusal
from registry_common.progress import Progress, unwatched
from retrieval.dumps import arxiv, dblp, retractions, table
from retrieval.index import store
from retrieval.models import Dump
from retrieval.records import Record

log = logging.getLogger(__name__)


class Format(NamedTuple):
    opens: Callable[[bytes], bool]
    read: Callable[[BinaryIO], Iterator[tuple[Record, str]]]


FORMATS = {
    "dblp": Format(dblp.opens, dblp.read),
    "arxiv": Format(arxiv.opens, arxiv.read),
    retractions.NAME: Format(retractions.opens, retractions.read),
}
DAMAGE = (OSError, EOFError, zlib.error, ParseError, csv.Error, ValueError, LookupError, TypeError, AttributeError)
KEPT = "Nothing was replaced. Download it again."
LEAST_SHARE = 0.99  # of the records in use; dumps grow, and a file cut between two records looks whole
SEARCHED_UP_TO = 200_000  # records, as for a bibliography
REPORT_EVERY = 1000
DAY = re.compile(r"20\d\d-[01]\d-[0-3]\d")


def source_of(path: Path) -> str | None:
    """Whose dump the file is, by how it begins."""
    with _opened(path) as (file, _), _damage_refused(path):
        start = file.read(2**16).removeprefix(BOM_UTF8).lstrip()
    return next((source for source, form in FORMATS.items() if form.opens(start)), None)


def load_dump(path: Path, source: str, progress: Progress = unwatched, *, smaller: bool = False) -> Dump:
    """`smaller` accepts a file with fewer records than the dump in use."""
    saved = path.stat().st_mtime
    dump = Dump.objects.create(source=source, path=str(path.absolute()), saved=saved, date=date.min)
    try:
        table.write(dump, _counted(path, dump, progress))
        _require_whole(path, dump, smaller=smaller)
    except BaseException:
        table.delete(dump)
        raise
    dump.ready = True
    dump.save(force_update=True)
    for earlier in Dump.objects.filter(source=source, pk__lt=dump.pk):
        table.delete(earlier)
    return dump


def make_searchable(dump: Dump, progress: Progress = unwatched) -> None:
    """Hands its records to the full-text index, which costs far more time and disk than the dump itself."""
    if dump.source == retractions.NAME:  # notices, not works
        return
    records, done = table.every_record(dump, f"{dump.source} dump"), 0
    while batch := list(islice(records, REPORT_EVERY)):
        store.add(batch)
        done += len(batch)
        progress(done, dump.records, "indexing words")


def changed_dumps() -> list[Dump]:
    """Those whose file has been saved anew since it was last read."""
    return [dump for dump in Dump.in_use() if Path(dump.path).is_file() and _saved(dump) != dump.saved]


def refresh_dumps(progress: Progress = unwatched) -> None:
    for dump in changed_dumps():
        saved = _saved(dump)
        try:
            loaded = load_dump(Path(dump.path), dump.source, progress)
        except Refusal as refusal:
            log.error("%s stays in use. %s", dump, refusal)
            Dump.objects.filter(pk=dump.pk).update(saved=saved)  # it is tried again when it changes again
        else:
            if loaded.records <= SEARCHED_UP_TO:
                make_searchable(loaded, progress)


def _saved(dump: Dump) -> float:
    return Path(dump.path).stat().st_mtime


def _counted(path: Path, dump: Dump, progress: Progress) -> Iterator[Record]:
    """A dump's date is the latest in it or in its name. Copying a file renews its time, and not what it knows."""
    size, saved_on = path.stat().st_size, datetime.fromtimestamp(dump.saved, UTC).date().isoformat()
    days = set(DAY.findall(path.name))
    with _opened(path) as (file, raw), _damage_refused(path):
        for record, day in FORMATS[dump.source].read(file):
            days.add(day)
            dump.records += 1
            if dump.records % REPORT_EVERY == 0:
                progress(raw.tell() // 10**6, size // 10**6, f"MB of {path.name}, {dump.records:,} records")
            yield record
        # A journal may date a notice by an issue that is still to come.
        dump.date = max((date.fromisoformat(day) for day in days if "" < day <= saved_on), default=date.min)


def _require_whole(path: Path, dump: Dump, *, smaller: bool) -> None:
    if not dump.records:
        raise Refusal("broken_dump", f"{path} holds no records.", KEPT)
    for in_use in Dump.in_use():
        if in_use.source == dump.source and dump.records < LEAST_SHARE * in_use.records and not smaller:
            message = f"{path} has {dump.records:,} records and {in_use} has {in_use.records:,}, so it seems cut short."
            raise Refusal("broken_dump", message, "Nothing was replaced. If that is intended, add --smaller.")


@contextmanager
def _opened(path: Path) -> Iterator[tuple[BinaryIO, BinaryIO]]:
    """The file's content, and the file itself, whose position tells the progress."""
    with path.open("rb") as raw:
        yield cast(BinaryIO, gzip.open(raw)) if path.suffix.lower() == ".gz" else raw, raw  # noqa: SIM115


@contextmanager
def _damage_refused(path: Path) -> Iterator[None]:
    try:
        yield
    except DAMAGE as problem:
        why = f"a record has no {problem}" if isinstance(problem, KeyError) else problem
        raise Refusal("broken_dump", f"{path} is broken or cut short: {why}.", KEPT) from None
