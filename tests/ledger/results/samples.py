"""Small result files in the binary formats, written by the formats' own libraries."""

import io
import tempfile
from pathlib import Path

import openpyxl
from tensorboard.compat.proto.event_pb2 import Event
from tensorboard.compat.proto.summary_pb2 import Summary
from tensorboard.summary.writer.record_writer import RecordWriter
from tensorboard.util.tensor_util import make_tensor_proto


def workbook(**sheets):
    book, stream = openpyxl.Workbook(), io.BytesIO()
    book.remove(book.active)
    for title, rows in sheets.items():
        sheet = book.create_sheet(title)
        for row in rows:
            sheet.append(row)
    book.save(stream)
    return stream.getvalue()


def events(tag, values, *, as_tensors=False):
    """PyTorch writes plain values, and TensorFlow tensors."""
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "events")
        with path.open("wb") as stream:
            writer = RecordWriter(stream)
            writer.write(Event(file_version="brain.Event:2").SerializeToString())
            for step, value in enumerate(values):
                content = {"tensor": make_tensor_proto(value)} if as_tensors else {"simple_value": value}
                summary = Summary(value=[Summary.Value(tag=tag, **content)])
                writer.write(Event(step=step, summary=summary).SerializeToString())
        return path.read_bytes()
