"""Runs the command in a process of its own, forked from one that has already imported what needs no settings.

Importing is most of a short command's time, and the tests run hundreds of them.
"""

import atexit
import gc
import json
import os
import pkgutil
import select
import socket
import socketserver
import subprocess
import sys
import tempfile
import threading
import traceback
from contextlib import suppress
from functools import cache
from importlib import import_module
from pathlib import Path

LIBRARIES = (
    "django.contrib.admin django.core.management.commands.migrate django.db.models "
    "django.db.backends.sqlite3.base django.forms django.http django.template.loader django.urls "
    "celery.app.base dj_database_url feedparser filelock httpcore httpx platformdirs psutil pydantic.main redis"
)
PURE_PACKAGES = (
    "ledger.evidence ledger.manuscripts ledger.numbers ledger.quotations ledger.results ledger.review ledger.rules "
    "ledger.text retrieval.formats retrieval.matching"
)
_starting = threading.Lock()


def run(command, *, env, cwd, input=None):
    """As `subprocess.run` with `capture_output` and `text`."""
    with _starting:
        address = _address()
    with tempfile.TemporaryDirectory() as folder, socket.socket(socket.AF_UNIX) as link:
        stdin, stdout, stderr = streams = [Path(folder, name) for name in ("stdin", "stdout", "stderr")]
        stdin.write_text(input or "")
        link.settimeout(300)
        link.connect(address)
        request = {"command": command, "env": env, "cwd": cwd, "streams": streams}
        link.sendall(json.dumps(request, default=str).encode() + b"\n")
        return subprocess.CompletedProcess(command, int(link.recv(16)), stdout.read_text(), stderr.read_text())


@cache
def _address():
    folder = tempfile.TemporaryDirectory()
    atexit.register(folder.cleanup)
    address = f"{folder.name}/launcher"
    env = {name: value for name, value in os.environ.items() if not name.startswith(("DJANGO_", "REGISTRY_"))}
    env.pop("PYTHONDONTWRITEBYTECODE", None)
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
    server = subprocess.Popen([sys.executable, "-P", __file__, address], env=env, **pipes)
    atexit.register(server.communicate)  # which closes its input, and so ends it
    assert server.stdout.readline() == b"ready\n"
    return address


class Launch(socketserver.StreamRequestHandler):
    def handle(self):
        request = json.loads(self.rfile.readline())
        if (child := os.fork()) == 0:
            os._exit(_become(**request))
        self.wfile.write(str(os.waitstatus_to_exitcode(os.waitpid(child, 0)[1])).encode())


def _become(command, env, cwd, streams):
    os.chdir(cwd)
    os.environ.clear()
    os.environ.update(env)
    for number, path in enumerate(streams):
        os.dup2(os.open(path, os.O_RDWR | os.O_CREAT), number)
    sys.argv = command
    try:
        return import_module("registry.cli.main").main()
    except SystemExit as ending:
        return ending.code or 0
    except BaseException:
        traceback.print_exc()
        return 1
    finally:
        sys.stdout.flush()
        if "django.db" in sys.modules and "DJANGO_SETTINGS_MODULE" in os.environ:
            with suppress(Exception):  # as Python's own exit would; SQLite then folds its log into the file
                sys.modules["django.db"].connections.close_all()


class Server(socketserver.ForkingMixIn, socketserver.UnixStreamServer):
    timeout = 0.5


def _serve(address):
    for name in LIBRARIES.split():
        import_module(name)
    for package in PURE_PACKAGES.split():
        for module in pkgutil.walk_packages(import_module(package).__path__, f"{package}."):
            import_module(module.name)
    gc.freeze()
    with Server(address, Launch) as server:
        print("ready", flush=True)
        while not select.select([sys.stdin], [], [], 0)[0]:
            server.handle_request()
            server.collect_children()


if __name__ == "__main__":
    _serve(sys.argv[1])
