"""The Celery application: on Redis for a team, and in the server's own memory otherwise."""

import os

from celery import Celery

os.environ.setdefault("DJANGO_SETTINGS_MODULE", "registry.settings")

from django.conf import settings

THREADS, SHARED_THREADS = 16, 8  # of a worker; see registry.jobs.fairness
# Seconds between two starts.
SCHEDULE = {"jobs_sweep": 3, "reverify": 5, "deliver": 5, "mark_lost_runs": 60, "reload_dumps": 60, "tidy": 600}
# A caller must not wait on a broker that is down.
ON_REDIS = {"max_retries": 0, "socket_connect_timeout": 2, "socket_timeout": 5, "socket_keepalive": True}

app = Celery("registry", broker=settings.REDIS_URL or "memory://localhost/", include=["registry.tasks"])
app.conf.update(
    task_ignore_result=True,
    # Work is mostly waiting for sources, and threads share the prepared texts.
    worker_pool="threads",
    worker_concurrency=THREADS,
    # With a limit, a pool of threads stalls for a second or two whenever it is reached.
    worker_prefetch_multiplier=0,
    worker_hijack_root_logger=False,
    worker_enable_remote_control=False,
    broker_connection_retry_on_startup=True,
    broker_connection_max_retries=None,
    # A lost message costs nothing, since the sweep sends it again.
    task_publish_retry=False,
    broker_transport_options=ON_REDIS if settings.REDIS_URL else {"polling_interval": 0.01},
    # What is due is kept in rows, so beat needs no file of its own, and a second beat does no harm.
    beat_scheduler="celery.beat:Scheduler",
    beat_schedule={
        task: {"task": f"registry.tasks.{task}", "schedule": seconds, "options": {"expires": max(seconds, 30)}}
        for task, seconds in SCHEDULE.items()
    },
)
