"""Screens piles of 20 and 200 PDFs, asking no source: `python -m benchmarks.screening FOLDER_OF_PDFS`.

The folder's PDFs are repeated to fill each pile. It prints the time, and the most memory that any one process had.
"""

import os
import shutil
import subprocess
import sys
import tempfile
import time
from itertools import cycle
from pathlib import Path

COMMAND = Path(sys.executable).with_name("research-registry")


def screen(pdfs: list[Path], count: int) -> None:
    with tempfile.TemporaryDirectory() as scratch:
        pile = Path(scratch, "pile")
        pile.mkdir()
        for number, pdf in zip(range(count), cycle(pdfs)):
            shutil.copyfile(pdf, pile / f"{number}.pdf")
        started = time.monotonic()
        child = subprocess.Popen(
            [COMMAND, "check", pile, "--offline", "--format", "json"],
            env=os.environ | {"REGISTRY_HOME": f"{scratch}/home"},
            stdout=subprocess.DEVNULL,
            stderr=subprocess.DEVNULL,
        )
        usage = os.wait4(child.pid, 0)[2]
        seconds, processor = time.monotonic() - started, usage.ru_utime + usage.ru_stime
    print(f"{count:4} PDFs: {seconds:5.1f} s, {processor:5.1f} s of processor time, {usage.ru_maxrss // 1024} MB")


if __name__ == "__main__":
    for size in (20, 200):
        screen(sorted(Path(sys.argv[1]).glob("*.pdf")), size)
