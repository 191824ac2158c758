"""Workers and beat say that they are alive, for the status page, `doctor` and a container's health check."""

import os
import socket
import threading
import time
from datetime import timedelta

from django.db import InterfaceError, OperationalError, connection
from django.db.models import QuerySet
from django.db.models.functions import Now

from registry.models import Heartbeat
from registry_common.messages import message as _

EVERY_SECONDS = 10
SILENT_AFTER, KEPT_FOR = timedelta(seconds=45), timedelta(days=7)
WORKER_ROLES = {"general": "worker", "models": "models"}  # by the queue that it serves


def heartbeat_start(roles: list[str], watched: threading.Thread) -> None:
    threading.Thread(target=_keep_beating, args=(roles, watched), daemon=True).start()


def _keep_beating(roles: list[str], watched: threading.Thread) -> None:
    me = {"host": socket.gethostname(), "pid": os.getpid()}
    while watched.is_alive():
        try:
            for role in roles:
                if not Heartbeat.objects.filter(role=role, **me).update(seen_at=Now()):
                    Heartbeat.objects.create(role=role, **me, seen_at=Now())
        except (OperationalError, InterfaceError):
            connection.close()
        time.sleep(EVERY_SECONDS)


def heartbeats_alive(role: str) -> QuerySet[Heartbeat]:
    return Heartbeat.objects.filter(role=role, seen_at__gt=Now() - SILENT_AFTER).order_by("host", "pid")


def why_unserved(queue: str) -> str:
    """Why nobody takes this queue's jobs, or nothing if a worker does."""
    role = WORKER_ROLES[queue]
    if heartbeats_alive(role).exists():
        return ""
    if Heartbeat.objects.filter(role=role).exists():
        return _("No worker for the queue “{queue}” has been heard from lately.", queue=queue)
    return _("No worker for the queue “{queue}” has started.", queue=queue)


def heartbeats_prune() -> None:
    Heartbeat.objects.filter(seen_at__lt=Now() - KEPT_FOR).delete()
