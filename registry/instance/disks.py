"""Saying which disk is full. A failed write does not name its file."""

import errno
import shutil
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from registry.instance.home import data_folder
from registry_common.errors import Unavailable
from registry_common.messages import message as _

NEARLY_FULL_BYTES = 50 * 10**6  # what was being written has usually been removed again


@contextmanager
def writing(path: Path) -> Iterator[None]:
    """Gives a failed write the name of its file."""
    try:
        yield
    except OSError as problem:
        problem.filename = str(path)
        raise


def full_disk(problem: BaseException) -> Unavailable | None:
    """The refusal to give, if the cause is a full disk."""
    # Django wraps the database's own error.
    cause = problem if isinstance(problem, OSError) else problem.__cause__ or problem
    sqlite_error = getattr(cause, "sqlite_errorname", "")
    if getattr(cause, "sqlstate", "") == "53100":
        message = _("The disk of the PostgreSQL server is full.")
    elif sqlite_error == "SQLITE_FULL" or (sqlite_error.startswith("SQLITE_IOERR") and _is_nearly_full(data_folder())):
        message = _("The disk that holds {path} is full.", path=data_folder())
    elif isinstance(cause, OSError) and cause.errno in (errno.ENOSPC, errno.EDQUOT):
        path = cause.filename or next(_full_folders(), None)
        message = (
            _("The disk that holds {path} is full.", path=path)
            if path
            else _("The disk to which the output goes is full.")
        )
    else:
        return None
    return Unavailable("disk_full", message, _("Free some space there, and try again."))


def _full_folders() -> Iterator[Path]:
    for find in (Path.cwd, data_folder, tempfile.gettempdir):
        with suppress(OSError):
            folder = Path(find())
            if _is_nearly_full(folder):
                yield folder


def _is_nearly_full(folder: Path) -> bool:
    return shutil.disk_usage(folder).free < NEARLY_FULL_BYTES
