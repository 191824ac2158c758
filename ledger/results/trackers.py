"""What experiment trackers leave on disk: MLflow's folders, TensorBoard's event files, and a run's settings."""

import json
import posixpath
import re
import struct
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from math import isfinite

from ledger.results.frames import LONGEST_LABEL, Frame, ResultRow, frames_of
from ledger.results.nested import load_yaml, settings_labels
from registry_common.errors import Refusal
from registry_common.messages import message as _
from retrieval.formats.decoding import read_text

MLFLOW_FILE = re.compile(r"(?P<run>(?:.*/)?[0-9a-f]{32})/(?:metrics/(?P<metric>.+)|params/.+|tags/mlflow\.runName)")
SETTINGS_FILE = re.compile(r"(?:.*/)?(?:config|args|hparams|params)\.(?:json|ya?ml)")
RECORD_HEADER, RECORD_FOOTER = 12, 4  # a length and its checksum; the data's checksum


def read_mlflow_metric(name: str, data: bytes) -> list[Frame]:
    """Each line has a time, a value and a step."""
    found = MLFLOW_FILE.fullmatch(name)
    if not found or not found["metric"]:
        return []
    try:
        fields = [line.split() for line in read_text(name, data).splitlines() if line.strip()]
        history = sorted((int(step), int(time), float(value)) for time, value, step, *_rest in fields)
    except ValueError as error:
        raise Refusal("broken_metric", _("It is not one of MLflow's metric files.")) from error
    return _history_frames(name, {found["metric"]: [value for _step, _time, value in history]})


def read_events(name: str, data: bytes) -> list[Frame]:
    try:
        from google.protobuf.message import DecodeError
        from tensorboard.compat.proto.event_pb2 import Event
        from tensorboard.util.tensor_util import make_ndarray
    except ImportError as error:
        message = _("TensorBoard's files need `pip install tensorboard`.")
        raise Refusal("extra_needed", message) from error

    histories = defaultdict[str, list[float]](list)
    try:
        for record in _records(data):
            for value in Event.FromString(record).summary.value:
                if value.HasField("simple_value"):
                    histories[value.tag].append(value.simple_value)
                elif value.HasField("tensor") and not value.tensor.tensor_shape.dim and not value.tensor.string_val:
                    histories[value.tag].append(float(make_ndarray(value.tensor)))
    except (DecodeError, KeyError, TypeError, ValueError) as error:
        raise _not_events() from error
    return _history_frames(name, histories)


def _records(data: bytes) -> Iterator[bytes]:
    """TensorBoard's own reader wants a path. A job that is still running leaves its last record unfinished."""
    position = 0
    while position + RECORD_HEADER <= len(data):
        start = position + RECORD_HEADER
        end = start + struct.unpack_from("<Q", data, position)[0]
        if end > len(data):
            break
        yield data[start:end]
        position = end + RECORD_FOOTER
    if data and not position:
        raise _not_events()


def _not_events() -> Refusal:
    return Refusal("broken_events", _("It is not one of TensorBoard's event files."))


def _history_frames(name: str, histories: Mapping[str, Sequence[float]]) -> list[Frame]:
    """A curve passes through almost any number on its way, so only its end and its extremes are results."""
    values: dict[str, float] = {}
    for metric, history in histories.items():
        if finite := list(filter(isfinite, history)):
            values[metric] = history[-1]
            if len(finite) > 1:
                values |= {f"{metric} (max)": max(finite), f"{metric} (min)": min(finite)}
    return frames_of(name, [ResultRow("", {}, values)])


def run_folder(name: str) -> str:
    found = MLFLOW_FILE.fullmatch(name)
    return found["run"] if found else posixpath.dirname(name)


def run_settings(name: str, data: bytes) -> dict[str, str]:
    """What a file says of the run in its folder, which may have no other name than a random id."""
    if (found := MLFLOW_FILE.fullmatch(name)) and not found["metric"]:
        return {posixpath.basename(name): read_text(name, data).strip()[:LONGEST_LABEL]}
    if not SETTINGS_FILE.fullmatch(name):
        return {}
    try:
        return settings_labels(json.loads(read_text(name, data)) if name.endswith("json") else load_yaml(name, data))
    except ValueError:  # it was JSON Lines
        return {}
