"""`audit --only numbers` through the command: the sample papers, then invented papers against many stored values."""

import json
import os
import random
import subprocess
import sys
import tempfile
import time
from collections import Counter
from pathlib import Path

from tests.fixtures.rig import COMMAND

METRICS = ("accuracy", "f1", "auc", "precision", "recall", "loss", "mae", "rmse", "bleu", "ece")
MODELS, SEEDS = 20, 5  # so each data set has 1,000 values, of which a table prints 200 means


def audit(paper: Path, folder: Path, home: str) -> str:
    command = [COMMAND, "audit", str(paper), "--only", "numbers", "--offline", "--format", "json"]
    with tempfile.TemporaryFile() as output:
        started = time.perf_counter()
        process = subprocess.Popen(command, cwd=folder, env=os.environ | {"REGISTRY_HOME": home}, stdout=output)
        usage = os.wait4(process.pid, 0)[2]
        seconds = time.perf_counter() - started
        output.seek(0)
        statuses = Counter(row["status"] for row in json.load(output)["numbers"])
    cpu = usage.ru_utime + usage.ru_stime
    return f"{seconds:.1f} s ({cpu:.1f} s of CPU), {usage.ru_maxrss // 1024} MB, {dict(statuses)}"


def invent(folder: Path, data_sets: int, numbers: int, as_json: bool) -> Path:
    """One cell in a hundred is stale."""
    generator, tables = random.Random(14), []
    (folder / "results").mkdir()
    lines = [",".join(["model", "dataset", "seed", *METRICS])]
    for data_set in range(data_sets):
        runs = {model: [[generator.uniform(0.5, 1) for _ in METRICS] for _ in range(SEEDS)] for model in range(MODELS)}
        rows = [(f"net{model}", seed, run) for model in runs for seed, run in enumerate(runs[model])]
        if as_json:
            stored = [{"model": name, "seed": seed, **dict(zip(METRICS, run, strict=True))} for name, seed, run in rows]
            (folder / f"results/set{data_set}.json").write_text(json.dumps(stored))
        else:
            lines += [",".join(map(str, [name, f"set{data_set}", seed, *run])) for name, seed, run in rows]
        for first in range(0, MODELS, 10):
            if len(tables) * 100 < numbers:
                tables.append(_table(data_set, {model: runs[model] for model in range(first, first + 10)}))
    if not as_json:
        (folder / "results/all.csv").write_text("\n".join(lines))
    (folder / "paper.md").write_text("# Results\n\n" + "\n\n".join(tables))
    return folder / "paper.md"


def _table(data_set: int, runs: dict[int, list[list[float]]]) -> str:
    lines = [f"| Model | {' | '.join(METRICS)} |", "|---" * (len(METRICS) + 1) + "|"]
    for model, seeds in runs.items():
        means = [sum(column) / SEEDS for column in zip(*seeds, strict=True)]
        means[3] += 0.02 if model % 10 == 4 else 0
        lines.append(f"| Net{model} | {' | '.join(f'{mean:.3f}' for mean in means)} |")
    return "\n".join([*lines, "", f"Table: Means over seeds on Set{data_set}."])


def main() -> None:
    print(f"load average {os.getloadavg()[0]:.1f}")
    with tempfile.TemporaryDirectory() as home:
        subprocess.run(
            [COMMAND, "call", "project_status"], env=os.environ | {"REGISTRY_HOME": home}, capture_output=True
        )
        if (shared := os.environ.get("REGISTRY_TEST_SHARED")) and "--invented" not in sys.argv:
            samples = Path(shared, "samples/numbers")
            for case in map(json.loads, (samples / "cases.jsonl").read_text().splitlines()):
                folder = samples / case["name"]
                print(f"{case['name']}: {audit(folder / case['main'], folder, home)}", flush=True)
        for data_sets, numbers, as_json in ((100, 100, False), (1000, 1000, False), (1000, 1000, True)):
            with tempfile.TemporaryDirectory() as name:
                paper = invent(Path(name), data_sets, numbers, as_json)
                where = f"{data_sets:,} JSON files" if as_json else "one CSV file"
                size = f"{numbers:,} numbers, {data_sets * 1000:,} values in {where}"
                print(f"{size}: {audit(paper, Path(name), home)}", flush=True)


if __name__ == "__main__":
    main()
