"""What `run` adds to a command: embedded, against a server, and with that server down."""

import os
import resource
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from tests.fixtures.instances import COMMAND, Instance
from tests.ports import CLOSED

REPEATS = 5
CHATTER = "import sys; [sys.stdout.write('step 1 loss 0.123456 ' * 4 + '\\n') for _ in range(1_200_000)]"
COMMANDS = {"true": ["true"], "sleep 2": ["sleep", "2"], "100 MB of output": [sys.executable, "-c", CHATTER]}


def timed(command: list[str], environment: dict[str, str]) -> tuple[float, float]:
    """The median seconds on the clock, and the mean of the processor's. It runs in this repository, so git is asked."""
    walls, before = [], resource.getrusage(resource.RUSAGE_CHILDREN)
    for _ in range(REPEATS):
        started = time.perf_counter()
        subprocess.run(command, env=environment, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL, check=True)
        walls.append(time.perf_counter() - started)
    after = resource.getrusage(resource.RUSAGE_CHILDREN)
    return statistics.median(walls), (sum(after[:2]) - sum(before[:2])) / REPEATS


def show(way: str, name: str, environment: dict[str, str]) -> None:
    bare, recorded = timed(COMMANDS[name], environment), timed([COMMAND, "run", "--", *COMMANDS[name]], environment)
    print(f"{way:12} {name:18} adds {recorded[0] - bare[0]:.2f} s ({recorded[1] - bare[1]:.2f} s of CPU)", flush=True)


def main() -> None:
    os.environ |= {"REGISTRY_SOURCES_URL": f"http://{CLOSED}", "REGISTRY_SOURCES_SPEED": "1"}  # none is asked
    print(f"load average {os.getloadavg()[0]:.1f}")
    with tempfile.TemporaryDirectory() as folder:
        instance = Instance(Path(folder))
        try:
            instance.run("migrate")
            for name in COMMANDS:
                show("embedded", name, instance.env)
            instance.serve()
            client = instance.env | instance.client_env()
            show("server", "true", client)
        finally:
            instance.stop()
        show("server down", "true", client)


if __name__ == "__main__":
    main()
