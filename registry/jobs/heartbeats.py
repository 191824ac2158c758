"""Workers and beat say that they are alive, for the status page, `doctor` and a container's health check."""

import os
import socket
import threading
import time
from datetime import timedelta

from django.db import InterfaceError, OperationalError, connection
from django.db.models import QuerySet
from django.db.models.functions import Now

from registry.models import Pulse

EVERY_SECONDS = 10
SILENT_AFTER, KEPT_FOR = timedelta(seconds=45), timedelta(days=7)


def pulse_start(role: str, part: threading.Thread) -> None:
    threading.Thread(target=_keep_pulsing, args=(role, part), daemon=True).start()


def _keep_pulsing(role: str, part: threading.Thread) -> None:
    me = {"role": role, "host": socket.gethostname(), "pid": os.getpid()}
    while part.is_alive():
        try:
            if not Pulse.objects.filter(**me).update(seen_at=Now()):
                Pulse.objects.create(**me, seen_at=Now())
        except (OperationalError, InterfaceError):
            connection.close()
        time.sleep(EVERY_SECONDS)


def pulses_alive(role: str) -> QuerySet[Pulse]:
    return Pulse.objects.filter(role=role, seen_at__gt=Now() - SILENT_AFTER).order_by("host", "pid")


def pulses_prune() -> None:
    Pulse.objects.filter(seen_at__lt=Now() - KEPT_FOR).delete()
