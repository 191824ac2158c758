"""A command calls operations through a client, and never knows whether they run here or on a team's server."""

import os
from base64 import b64encode
from collections.abc import Mapping
from contextlib import suppress
from typing import Protocol

from ledger.manuscripts.parts import Submission
from registry.cli.console import warn
from registry.cli.runs import outbox
from registry.cli.startup import start_django
from registry_common.errors import Refusal
from registry_common.progress import Progress, unwatched
from retrieval.records import Json


class Client(Protocol):
    project: str

    def call(self, tool: str, arguments: object, progress: Progress = unwatched) -> Json: ...

    def tools(self) -> list[Json]: ...


class LocalClient:
    """Runs each operation inline, with a token's rights and not a person's."""

    def __init__(self, project: str) -> None:
        self.project = project

    def call(self, tool: str, arguments: object, progress: Progress = unwatched) -> Json:
        start_django()
        from registry.accounts.users import command_actor
        from registry.operations.base import Call
        from registry.operations.catalogue import operation_named

        operation = operation_named(tool)
        return operation.run(Call(command_actor(self.project), progress), operation.parse(arguments))

    def tools(self) -> list[Json]:
        start_django()
        from registry.operations.catalogue import tools

        return tools()


def client_for(*, patient: bool = True) -> Client:
    project = os.environ.get("REGISTRY_PROJECT", "")
    if url := os.environ.get("REGISTRY_URL"):
        from registry.cli.remote import RemoteClient

        return RemoteClient(url, os.environ.get("REGISTRY_TOKEN", ""), project or "default", patient=patient)
    return LocalClient(project or "default")


def connect() -> Client:
    """Runs that are waiting to be reported go first, so that no command judges without them."""
    with suppress(Refusal, OSError):
        if outbox.waiting():
            runs_deliver(client_for(patient=False))
    return client_for()


def runs_deliver(client: Client) -> int:
    return outbox.deliver(lambda record: client.call("run_report", record), warn)


def project_pins(client: Client) -> list[Json]:
    """People's pointers from numbers to their sources, which tracing on this machine must follow."""
    pins: list[Json] = client.call("manuscript_pins", {})["pins"]
    return pins


def encoded_files(files: Mapping[str, bytes]) -> list[Json]:
    return [{"path": path, "base64": b64encode(content).decode()} for path, content in files.items()]


def files_argument(submission: Submission) -> Json:
    """The arguments that hand a submission to an operation."""
    return {"files": encoded_files(submission.files), "main": submission.main}
