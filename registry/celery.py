"""The Celery application: on Redis for a team, and in the server's own memory otherwise."""

import os
import sys
from typing import NamedTuple

from celery import Celery

os.environ.setdefault("DJANGO_SETTINGS_MODULE", "registry.settings")

from django.conf import settings


class QueueSize(NamedTuple):
    """Of one worker. See registry.jobs.fairness and registry.jobs.processes."""

    slots: int
    shared: int
    spare: int


# General jobs mostly wait for sources. Each job that runs the models takes a core and holds them in memory.
GENERAL, MODELS = "general", "models"
QUEUES = {GENERAL: QueueSize(slots=16, shared=8, spare=4), MODELS: QueueSize(slots=4, shared=2, spare=1)}
# Seconds between two starts.
SCHEDULE = {"jobs_sweep": 3, "reverify": 5, "deliver": 5, "mark_lost_runs": 60, "reload_dumps": 60, "tidy": 600}
# A caller must not wait on a broker that is down.
ON_REDIS = {"max_retries": 0, "socket_connect_timeout": 2, "socket_timeout": 5, "socket_keepalive": True}

# Celery puts the working folder first on the path, where a researcher's own tokenizers.py would stand in for ours.
path_before = sys.path.copy()
app = Celery("registry", broker=settings.REDIS_URL or "memory://localhost/", include=["registry.tasks"])
sys.path[:] = path_before
app.conf.update(
    task_ignore_result=True,
    task_default_queue=GENERAL,
    # These threads do the scheduled work, and hand jobs on to processes that we can stop.
    worker_pool="threads",
    worker_concurrency=len(SCHEDULE) + 2,
    # With a limit, a pool of threads stalls for a second or two whenever it is reached.
    worker_prefetch_multiplier=0,
    worker_hijack_root_logger=False,
    worker_enable_remote_control=False,
    broker_connection_retry_on_startup=True,
    broker_connection_max_retries=None,
    # A lost message costs nothing, since the sweep sends it again.
    task_publish_retry=False,
    broker_transport_options=ON_REDIS if settings.REDIS_URL else {"polling_interval": 0.01},
    beat_schedule={
        task: {"task": f"registry.tasks.{task}", "schedule": seconds, "options": {"expires": max(seconds, 30)}}
        for task, seconds in SCHEDULE.items()
    },
)
