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

EVERY_SECONDS = 10
SILENT_AFTER, KEPT_FOR = timedelta(seconds=45), timedelta(days=7)


def heartbeat_start(role: str, part: threading.Thread) -> None:
    threading.Thread(target=_keep_beating, args=(role, part), daemon=True).start()


def _keep_beating(role: str, part: threading.Thread) -> None:
    me = {"role": role, "host": socket.gethostname(), "pid": os.getpid()}
    while part.is_alive():
        try:
            if not Heartbeat.objects.filter(**me).update(seen_at=Now()):
                Heartbeat.objects.create(**me, seen_at=Now())
        except (OperationalError, InterfaceError):
            connection.close()
        time.sleep(EVERY_SECONDS)


def heartbeats_alive(role: str) -> QuerySet[Heartbeat]:
    return Heartbeat.objects.filter(role=role, seen_at__gt=Now() - SILENT_AFTER).order_by("host", "pid")


def heartbeats_prune() -> None:
    Heartbeat.objects.filter(seen_at__lt=Now() - KEPT_FOR).delete()
