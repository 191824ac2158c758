"""The panel on the sample manuscripts, through the command. `--findings` lists all that it raises."""

import json
import os
import resource
import subprocess
import sys
import tempfile
import time
from collections import Counter
from pathlib import Path
from typing import Any

from tests.fixtures.rig import COMMAND, running_rig

MAINS = {
    "euler-inversion": "preprint.tex",
    "nc-approximation": "ncapproximation.tex",
    "scipy": "paper.tex",
    "sympy": "paper.tex",
    "textdescriptives": "paper_quarto.qmd",
}


def call(environment: dict[str, str], tool: str, **arguments: object) -> tuple[Any, str]:
    before, started = sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2]), time.perf_counter()
    command = [COMMAND, "call", tool, "--json", "-"]
    done = subprocess.run(
        command, input=json.dumps(arguments).encode(), env=environment, capture_output=True, check=True
    )
    cpu = sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2]) - before
    return json.loads(done.stdout), f"{time.perf_counter() - started:.2f} s ({cpu:.2f} s of CPU)"


def main() -> None:
    samples = Path(os.environ["REGISTRY_TEST_SHARED"], "samples/manuscripts")
    print(f"load average {os.getloadavg()[0]:.1f}")
    with tempfile.TemporaryDirectory() as home, running_rig(1000) as rig:
        environment = rig.environment(home)
        for name, main_file in MAINS.items():
            call(environment, "manuscript_check", path=str(samples / name / main_file), name=name)
            gates = {blocker["code"] for blocker in call(environment, "gate_check")[0]["blockers"]}
            result, timing = call(environment, "review_panel")
            own = [found for found in result["findings"] if found["code"] not in gates]
            counts = dict(Counter(found["code"] for found in own))
            print(f"{name}: {timing}; {len(result['findings']) - len(own)} from the gate, and {counts}", flush=True)
            for found in result["findings"] if "--findings" in sys.argv else ():
                print(f"  {found['code']} {found['file']}:{found['line']} {found['message']} {found['sentence']}")
        comments = "\n".join(f"{n % 99 + 1}. Table {n} needs error bars, and the text a reason." for n in range(1000))
        print(f"review_response, 1,000 comments: {call(environment, 'review_response', comments=comments)[1]}")


if __name__ == "__main__":
    main()
