"""Stands in for registry.jobs.child. A job is named for what it does, and none listens when asked to stop."""

import os
import subprocess


def perform_jobs(pipe):
    while job := pipe.recv():
        pipe.send((os.getpid(), 0, "started"))
        if job[0] == "crash":
            os._exit(1)
        if job[0] == "spin":
            pipe.send((os.getpid(), subprocess.Popen(["sleep", "60"]).pid, "with a child"))
        hoard = []
        while job[0] in ("spin", "swell"):
            if job[0] == "swell" and len(hoard) < 200:
                hoard.append(b"x" * 10**6)
        pipe.send(None)
