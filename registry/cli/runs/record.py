"""A run's record, in the form that `run_report` takes. No credential gets into it."""

import os
import platform
import uuid
from collections.abc import Mapping, Sequence
from datetime import UTC, datetime
from pathlib import Path

from ledger.rules.masking import SHORTEST_ANYWHERE, masked, masked_command, secrets_in
from ledger.rules.metrics import LONGEST_NAME, Metrics
from registry.cli.runs.log import Log
from registry.cli.runs.process import ProcessExit
from registry.cli.runs.provenance import content_hash, git_state
from registry_common.errors import Refusal, TooLarge
from retrieval.records import Json

MOST_FILES = 1000
LONGEST_COMMAND = 50_000
LARGEST_METRICS_FILE = 16 * 2**20


def _storable(text: str) -> str:
    """Arguments and file names need not be UTF-8."""
    return text.encode(errors="backslashreplace").decode()


def _stamp(path: Path | None) -> tuple[int, ...]:
    status = path.stat() if path and path.is_file() else None
    return (status.st_ino, status.st_size, status.st_mtime_ns) if status else ()


class Recording:
    def __init__(
        self,
        command: Sequence[str],
        environment: Mapping[str, str],
        inputs: Sequence[Path],
        outputs: Sequence[Path],
        metrics_file: Path | None,
    ) -> None:
        self.metrics_file, self.metrics_before = metrics_file, _stamp(metrics_file)
        self.outputs = [*outputs, *filter(None, [metrics_file])]
        if max(len(inputs), len(self.outputs)) > MOST_FILES:
            raise TooLarge("too_many_files", f"A run declares at most {MOST_FILES:,} files.", "Declare their folder.")
        if absent := [path for path in inputs if not (path.is_file() or path.is_dir())]:
            raise Refusal("input_missing", f"The input {absent[0]} is no file or folder, so nothing was run.")
        self.secrets = secrets_in(environment, command)
        self.complaints: list[str] = []
        shown = _storable(masked_command(command, self.secrets))
        state = git_state(command, self.outputs)
        self.start: Json = {
            "run_id": str(uuid.uuid4()),
            "status": "running",
            "command": shown if len(shown) <= LONGEST_COMMAND else f"{shown[:LONGEST_COMMAND]}…",
            **state,
            "directory": self._name(state.get("directory", "")),
            "env_keys": sorted(self._name(name)[:1000] for name in environment if "=" not in name),
            "inputs": {self._name(path.as_posix()): content_hash(path) for path in inputs},
            "platform": f"{platform.system()} {platform.release()} {platform.machine()}, {os.cpu_count()} CPUs",
            "started_at": datetime.now(UTC).isoformat(),
        }

    def _name(self, text: str) -> str:
        """A name must stay usable, so a value as short as `1` or `false` is not looked for in it."""
        return _storable(masked(text, [secret for secret in self.secrets if len(secret) >= SHORTEST_ANYWHERE]))

    def end(self, ending: ProcessExit, log: Log) -> Json:
        finished_at = datetime.now(UTC).isoformat()
        if self.metrics_file:
            self._read_metrics(self.metrics_file, log.metrics)
        outputs = {self._name(path.as_posix()): self._output_hash(path) for path in self.outputs}
        said = [ending.remark, *list(log.metrics.complaints.values())[:10], *self.complaints[:10]]
        self.complaints = [_storable(masked(line, self.secrets))[:500] for line in said if line]
        remarks = "".join(f"\n[research-registry] {line}" for line in self.complaints)
        return self.start | {
            "status": "cancelled" if ending.cancelled else "finished",
            "exit_code": None if ending.cancelled else ending.code,
            "finished_at": finished_at,
            "outputs": outputs,
            "metrics": {self._name(name)[:LONGEST_NAME]: value for name, value in log.metrics.values.items()},
            "log_tail": log.tail(self.secrets) + remarks,
        }

    def _read_metrics(self, path: Path, metrics: Metrics) -> None:
        try:
            # What an earlier run left there must never pass for this run's result.
            if _stamp(path) in ((), self.metrics_before):
                self.complaints.append(f"The command did not write {path}, so it gives no metrics.")
            elif path.stat().st_size > LARGEST_METRICS_FILE:
                self.complaints.append(f"{path} is over the limit of 16 MB, so it gives no metrics.")
            else:
                metrics.read_file(str(path), path.read_bytes())
        except OSError as problem:
            self.complaints.append(f"{path} cannot be read, so it gives no metrics: {problem.strerror}.")

    def _output_hash(self, path: Path) -> str:
        try:
            if not (found := content_hash(path)) and path != self.metrics_file:
                self.complaints.append(f"The output {path} is missing.")
        except OSError as problem:
            self.complaints.append(f"The output {path} cannot be read: {problem.strerror}.")
            return ""
        return found
