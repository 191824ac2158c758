"""Waiting for several sources at once, while the caller stays free to report progress and to give up."""

import threading
from collections.abc import Callable, Sequence
from concurrent.futures import Future, wait
from dataclasses import replace
from typing import TypeVar

from django.db import connection

from retrieval.time_limits import TimeLimit, current_time_limit, with_time_limit

Result = TypeVar("Result")
LOOK_EVERY = 0.05  # seconds


def side_by_side(
    tasks: Sequence[Callable[[], Result]], keep_waiting: Callable[[], bool], seconds: float = float("inf")
) -> list[Result]:
    """Once the time is up, or `keep_waiting` says no or raises, whatever a task asks of a source times out at once."""
    time_limit = replace(current_time_limit().within(seconds), abandoned=threading.Event())
    futures = [_start(task, time_limit) for task in tasks]
    try:
        while wait(futures, LOOK_EVERY).not_done and keep_waiting():
            pass
    finally:
        time_limit.abandoned.set()
        wait(futures)
    return [future.result() for future in futures]


def watched(task: Callable[[], Result], report: Callable[[], None], seconds: float = float("inf")) -> Result:
    def keep_waiting() -> bool:
        report()
        return True

    return side_by_side([task], keep_waiting, seconds)[0]


def _start(task: Callable[[], Result], time_limit: TimeLimit) -> Future[Result]:
    future: Future[Result] = Future()

    def run() -> None:
        try:
            with with_time_limit(time_limit):
                result = task()
        except BaseException as error:
            connection.close()
            future.set_exception(error)
        else:
            connection.close()
            future.set_result(result)

    threading.Thread(target=run, daemon=True).start()
    return future
