"""Which files are results, and reading them within limits. A file that cannot be read is named, and stops nothing."""

import json
import posixpath
import re
from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping
from dataclasses import replace
from hashlib import sha256

from ledger.results.frames import Frame, ResultSet
from ledger.results.grids import read_delimited, read_workbook
from ledger.results.logs import read_log
from ledger.results.nested import read_json, read_json_lines, read_yaml, tree_frames
from ledger.results.relevance import is_a_report, possible_results
from ledger.results.trackers import MLFLOW_FILE, read_events, read_mlflow_metric, run_folder, run_settings
from registry_common.errors import Refusal
from registry_common.messages import message as _
from retrieval.records import Json

Reader = Callable[[str, bytes], list[Frame]]
READERS: dict[str, Reader] = {
    ".csv": read_delimited,
    ".tsv": read_delimited,
    ".tab": read_delimited,
    ".xlsx": read_workbook,
    ".json": read_json,
    ".jsonl": read_json_lines,
    ".ndjson": read_json_lines,
    ".yaml": read_yaml,
    ".yml": read_yaml,
    ".log": read_log,
    ".out": read_log,
    ".rout": read_log,
    ".txt": read_log,
    ".dat": read_log,
}
EVENT_FILE = re.compile(r"\.tfevents\.[^/]*$")
MOST_FILE_BYTES = 50_000_000
MOST_BYTES = 200_000_000
MOST_FILES = 20_000
MOST_VALUES = 5_000_000


def reader_for(name: str) -> Reader | None:
    if MLFLOW_FILE.fullmatch(name):
        return read_mlflow_metric
    if EVENT_FILE.search(name):
        return read_events
    return READERS.get(posixpath.splitext(name)[1].lower())


def read_results(files: Mapping[str, bytes]) -> ResultSet:
    """Takes the files that have a reader, in order, until a limit is reached. `files` may refuse to give one."""
    readers = {name: reader for name in possible_results(files) if (reader := reader_for(name))}
    frames: list[Frame] = []
    digests: dict[str, str] = {}
    unread: dict[str, str] = {}
    settings = defaultdict[str, dict[str, str]](dict)
    total_bytes = total_values = 0
    for position, (name, reader) in enumerate(readers.items()):
        if position >= MOST_FILES or total_bytes >= MOST_BYTES or total_values >= MOST_VALUES:
            unread[name] = _past_the_limits(len(readers) - position - 1)
            break
        try:
            data = files[name]
            total_bytes += len(data)
            found = _read(name, data, reader)
            settings[run_folder(name)] |= run_settings(name, data)
        except Refusal as refusal:
            unread[name] = refusal.message
            continue
        if found:
            frames += found
            digests[name] = sha256(data).hexdigest()
            total_values += sum(frame.size for frame in found)
    return ResultSet(tuple(_labelled(frame, settings[run_folder(frame.file)]) for frame in frames), digests, unread)


def _read(name: str, data: bytes, reader: Reader) -> list[Frame]:
    check_result_size(len(data))
    if data.startswith(b"version https://git-lfs"):
        raise Refusal("lfs_pointer", _("It only points to a file in Git LFS. Run `git lfs pull`."))
    return [] if is_a_report(data) else reader(name, data)


def check_result_size(size: int) -> None:
    if size > MOST_FILE_BYTES:
        raise Refusal("too_large", _("It is over the limit of {size} MB.", size=MOST_FILE_BYTES // 10**6))


def _past_the_limits(others: int) -> str:
    return _(
        "It and {others} more were left out, past the limit of {files} files, {size} MB or {values} values.",
        others=f"{others:,}",
        files=f"{MOST_FILES:,}",
        size=MOST_BYTES // 10**6,
        values=f"{MOST_VALUES:,}",
    )


def _labelled(frame: Frame, settings: Mapping[str, str]) -> Frame:
    added = {name: [text] * len(frame.places) for name, text in settings.items() if name not in frame.values}
    return replace(frame, labels={**added, **frame.labels}) if added else frame


def run_results(runs: Iterable[Json]) -> ResultSet:
    """The metrics of the recorded runs that ended well, each labelled by its command. `runs` are as `Run.as_json`."""
    frames, digests = [], {}
    for run in runs:
        if run["status"] == "finished" and run["exit_code"] == 0 and run["metrics"]:
            name = f"run {run['run_id']}"
            digests[name] = sha256(json.dumps(run["metrics"], sort_keys=True).encode()).hexdigest()
            for frame in tree_frames(name, run["metrics"]):
                frames.append(replace(_labelled(frame, {"command": run["command"]}), origin="run"))
    return ResultSet(tuple(frames), digests)
