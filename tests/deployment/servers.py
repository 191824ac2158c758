"""Servers that a test starts for itself, and so may stop, starve or empty."""

import os
import shlex
import shutil
import signal
import socket
import subprocess
import tempfile
from contextlib import contextmanager, suppress
from itertools import count
from pathlib import Path

import psycopg

from tests.fixtures.instances import wait_until

ROOT = Path(__file__).parents[2]
# PostgreSQL refuses to run as root.
AS_DATABASE_USER = ["setpriv", "--reuid=postgres", "--regid=postgres", "--clear-groups"] if os.geteuid() == 0 else []


# Below the range that the system hands out, so that nobody is given one while its server is down.
# Each xdist worker has its own thousand.
_ports = count(20_000 + 1000 * int(os.environ.get("PYTEST_XDIST_WORKER", "gw0").removeprefix("gw")))


def free_port():
    while True:
        with suppress(OSError), socket.create_server(("127.0.0.1", next(_ports))) as trial:
            return trial.getsockname()[1]


def postgres_program(name):
    """Debian keeps the server's programs off the PATH."""
    return str(max(Path("/usr/lib/postgresql").glob(f"*/bin/{name}"), default=shutil.which(name)))


class Supervised:
    """A command that starts again whenever it ends, as it would under Docker or systemd.

    With `disk`, that folder is moved onto a small file system that only the command sees, and that `disk_full` fills.
    """

    def __init__(self, instance, *command, disk=None, megabytes=0):
        self.disk, self.pid_file = disk, instance.folder / f"process-{len(instance.processes)}.pid"
        pid_file = shlex.quote(str(self.pid_file))
        script, bubble = (
            f"while :; do {shlex.join(map(str, command))} & echo $! > {pid_file}; wait; sleep 0.2; done",
            [],
        )
        if disk:
            seed = disk.rename(f"{disk}-seed")
            disk.mkdir()
            script = f"cp -a {shlex.quote(f'{seed}/.')} {shlex.quote(str(disk))}; {script}"
            bubble = ["bwrap", "--dev-bind", "/", "/", "--size", str(megabytes * 2**20), "--tmpfs", str(disk)]
        self.process = instance.start(*bubble, "bash", "-c", script)

    @property
    def pid(self):
        return int(wait_until(lambda: self.pid_file.exists() and self.pid_file.read_text()))

    def kill(self, how=signal.SIGKILL):
        """Returns once its successor has been started."""
        pid = self.pid
        os.kill(pid, how)
        wait_until(lambda: self.pid != pid)

    @contextmanager
    def disk_full(self):
        folder = os.open(f"/proc/{self.pid}/root{self.disk}", os.O_RDONLY)
        filler = os.open("filler", os.O_CREAT | os.O_WRONLY, dir_fd=folder)
        os.unlink("filler", dir_fd=folder)  # its space is freed when it is closed

        def top_up():
            with suppress(OSError):
                while True:
                    os.write(filler, bytes(2**20))

        try:
            top_up()
            yield top_up
        finally:
            os.close(filler)
            os.close(folder)


@contextmanager
def postgres_folder(*options):
    """A new cluster's folder, outside pytest's own, which the database's user could not enter."""
    with tempfile.TemporaryDirectory() as outer:
        if AS_DATABASE_USER:
            shutil.chown(outer, "postgres")
        initdb = [postgres_program("initdb"), "-D", f"{outer}/data", "-U", "postgres", "-E", "UTF8", "--no-locale"]
        options = ("--no-sync", "--wal-segsize=1", "--auth-local=trust", *options)
        subprocess.run([*AS_DATABASE_USER, *initdb, *options], check=True, capture_output=True, cwd=outer)
        yield Path(outer, "data")


def postgres_command(folder, port, *options):
    where = ["-D", folder, "-p", port, "-k", folder.parent, "-h", "127.0.0.1"]
    return [*AS_DATABASE_USER, postgres_program("postgres"), *map(str, where), *options]


def postgres_answers(folder, port):
    with suppress(psycopg.OperationalError), psycopg.connect(host=str(folder.parent), port=port, user="postgres"):
        return True
    return False
