"""The Celery application: on Redis for a team, and in the server's own memory otherwise."""

import os

from celery import Celery

os.environ.setdefault("DJANGO_SETTINGS_MODULE", "registry.settings")

from django.conf import settings

app = Celery("registry", broker=settings.REDIS_URL or "memory://", include=["registry.tasks"])
app.conf.update(
    task_ignore_result=True,
    # Work is mostly waiting for sources, and threads share the prepared texts.
    worker_pool="threads",
    worker_concurrency=16,
    worker_hijack_root_logger=False,
    worker_enable_remote_control=False,
    broker_connection_retry_on_startup=True,
    broker_connection_max_retries=None,
    # A lost message costs nothing, since the sweep sends it again. A caller must not wait on a broker that is down.
    task_publish_retry=False,
    broker_transport_options={"max_retries": 1} if settings.REDIS_URL else {"polling_interval": 0.01},
    # What is due is kept in rows, so beat needs no file of its own.
    beat_scheduler="celery.beat:Scheduler",
    beat_schedule={
        "sweep jobs": {"task": "registry.tasks.jobs_sweep", "schedule": 3, "options": {"expires": 3}},
        "tidy": {"task": "registry.tasks.tidy", "schedule": 3600},
    },
)
