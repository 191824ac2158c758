"""Getting the models from the Hugging Face hub, whose client resumes downloads and honours HF_ENDPOINT."""

import errno
import os
import shutil
import threading
from collections.abc import Iterator
from concurrent.futures import Future, wait
from contextlib import contextmanager, suppress
from pathlib import Path

from django.conf import settings

from registry_common.messages import message as _
from registry_common.progress import Progress, unwatched
from retrieval.inference.store import GRAPH, TOKENIZER, ModelsUnavailable, PinnedModel, missing_models

REPORT_EVERY = 0.5  # seconds
DISK_TROUBLE = (errno.ENOSPC, errno.EACCES, errno.EROFS)


def models_fetch(progress: Progress = unwatched) -> None:
    """Gets those that are missing. Processes that share the folder take turns, and a model is never half there."""
    for model in missing_models():
        unfinished = model.folder.with_name(f"{model.name}.unfinished")
        try:
            with _turn(model, progress):
                if not model.is_downloaded:
                    _download_watched(model, unfinished / "published", progress)
                    _prepare(model, unfinished, progress)
        except OSError as error:
            raise ModelsUnavailable(
                _("The models could not be written to {folder}: {why}.", folder=settings.MODELS, why=error.strerror),
                _("Set REGISTRY_MODELS to a folder that can be written, with 2 GB free."),
            ) from error


@contextmanager
def _turn(model: PinnedModel, progress: Progress) -> Iterator[None]:
    from filelock import FileLock, Timeout

    model.folder.parent.mkdir(parents=True, exist_ok=True)
    lock = FileLock(model.folder.with_name(f"{model.name}.lock"))
    while not lock.is_locked:
        progress(0, 0, "fetching the models")
        with suppress(Timeout):
            lock.acquire(timeout=REPORT_EVERY)
    try:
        yield
    finally:
        lock.release()


def _download_watched(model: PinnedModel, folder: Path, progress: Progress) -> None:
    """The client cannot be interrupted, so it works in a thread that a cancelled job may leave behind."""
    outcome: Future[None] = Future()

    def work() -> None:
        try:
            _download(model, folder)
            outcome.set_result(None)
        except BaseException as error:
            outcome.set_exception(error)

    threading.Thread(target=work, daemon=True).start()
    while not wait([outcome], REPORT_EVERY).done:
        progress(min(_megabytes_in(folder), model.megabytes), model.megabytes, f"MB of {model.name}")
    outcome.result()


def _download(model: PinnedModel, folder: Path) -> None:
    from huggingface_hub import hf_hub_download
    from huggingface_hub.utils import logging
    from huggingface_hub.utils.tqdm import disable_progress_bars

    disable_progress_bars()
    logging.set_verbosity(logging.log_levels["error"])
    endpoint = os.environ.get("HF_ENDPOINT", "").rstrip("/") or None
    try:
        for name in (TOKENIZER, "config.json", model.weights):
            hf_hub_download(
                model.repository, name, revision=model.revision, local_dir=folder, token=False, endpoint=endpoint
            )
    except Exception as error:  # the client raises its own errors and those of its HTTP library
        if isinstance(error, OSError) and error.errno in DISK_TROUBLE:
            raise
        raise ModelsUnavailable(
            _("The model {name} could not be downloaded.", name=model.name),
            _("Try again with a network, set HF_ENDPOINT to a mirror, or copy a models folder to REGISTRY_MODELS."),
        ) from error


def _megabytes_in(folder: Path) -> int:
    try:
        return sum(path.stat().st_size for path in folder.rglob("*")) // 10**6
    except FileNotFoundError:  # a file was finished, and moved, while we counted
        return 0


def _prepare(model: PinnedModel, unfinished: Path, progress: Progress) -> None:
    published = unfinished / "published"
    shutil.copyfile(published / TOKENIZER, unfinished / TOKENIZER)
    if model.weights.endswith(".onnx"):
        shutil.copyfile(published / model.weights, unfinished / GRAPH)
    else:
        from retrieval.inference.deberta import write_graph

        write_graph(published, unfinished / GRAPH, progress)
    shutil.rmtree(published)
    shutil.rmtree(model.folder, ignore_errors=True)  # what is left of a copy that lacks its graph
    unfinished.rename(model.folder)
