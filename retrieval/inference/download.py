"""Getting a model's files from the Hugging Face hub, whose client resumes downloads and honours HF_ENDPOINT."""

import threading
from collections.abc import Sequence
from concurrent.futures import Future, wait
from pathlib import Path

from registry_common.errors import Unavailable
from registry_common.messages import message as _
from registry_common.progress import Progress

REPORT_EVERY = 0.5  # seconds


def download(
    repository: str, revision: str, files: Sequence[str], folder: Path, megabytes: int, progress: Progress
) -> None:
    """The client cannot be interrupted, so it works in a thread that a cancelled job may leave behind."""
    outcome: Future[None] = Future()

    def work() -> None:
        try:
            outcome.set_result(_download(repository, revision, files, folder))
        except BaseException as error:
            outcome.set_exception(error)

    threading.Thread(target=work, daemon=True).start()
    while not wait([outcome], REPORT_EVERY).done:
        progress(min(_megabytes_in(folder), megabytes), megabytes, f"downloading {repository} (MB)")
    outcome.result()


def _download(repository: str, revision: str, files: Sequence[str], folder: Path) -> None:
    from huggingface_hub import hf_hub_download
    from huggingface_hub.utils import disable_progress_bars, logging

    disable_progress_bars()
    logging.set_verbosity_error()
    try:
        for name in files:
            hf_hub_download(repository, name, revision=revision, local_dir=folder, token=False)
    except Exception as error:  # the client raises its own errors, those of its HTTP library, and OSError
        if isinstance(error, OSError) and error.errno and error.filename:
            raise
        raise Unavailable(
            "models_unavailable",
            _("The model {name} could not be downloaded ({error}).", name=repository, error=type(error).__name__),
            _("Try again with a network, set HF_ENDPOINT to a mirror, or copy a models folder to REGISTRY_MODELS."),
        ) from error


def _megabytes_in(folder: Path) -> int:
    try:
        return sum(path.stat().st_size for path in folder.rglob("*")) // 10**6
    except FileNotFoundError:  # a file was finished, and moved, while we counted
        return 0
