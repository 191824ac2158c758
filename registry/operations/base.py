"""What an operation is made of."""

import json
import re
from collections.abc import Callable
from dataclasses import dataclass
from inspect import getdoc
from typing import Any, TypeVar, get_type_hints

from pydantic import BaseModel, ConfigDict, ValidationError, field_validator

from ledger.models import Project
from ledger.services.actors import Actor
from ledger.services.events import locked
from registry_common.errors import Refusal
from registry_common.progress import Progress, unwatched
from retrieval.records import Json

UNSTORABLE = re.compile("[\0\ud800-\udfff]")
Handler = TypeVar("Handler", bound=Callable[..., "Output"])


class Input(BaseModel):
    model_config = ConfigDict(extra="forbid", defer_build=True, allow_inf_nan=False)

    @field_validator("*", mode="before")
    @classmethod
    def _is_storable(cls, value: object) -> object:
        items = [*value, *value.values()] if isinstance(value, dict) else value if isinstance(value, list) else [value]
        if any(isinstance(item, str) and UNSTORABLE.search(item) for item in items):
            raise ValueError("text cannot hold a NUL or half of a surrogate pair")
        return value


class Output(BaseModel):
    model_config = ConfigDict(defer_build=True)

    def as_text(self) -> str:
        """The result as a model or a person reads it. The JSON is whole; this is short."""
        stated = {name: value for name, value in self.model_dump(mode="json").items() if value not in (None, "", [])}
        return json.dumps(stated, ensure_ascii=False)


@dataclass(frozen=True)
class Call:
    actor: Actor
    progress: Progress = unwatched

    @property
    def project(self) -> Project:
        return self.actor.project


def describe_errors(errors: list[Any]) -> str:
    return "; ".join(f"{'.'.join(map(str, error['loc'])) or 'arguments'}: {error['msg']}" for error in errors[:10])


@dataclass(frozen=True)
class Operation:
    """An operation has up to two steps.

    `ask` is whatever is slow or reaches a source. It runs in a worker, outside any transaction, writes nothing to the
    ledger and may be repeated. `handler` gets its answer. If it writes, it runs under the project's lock, in the one
    transaction that also finishes its job, so a crash can neither lose nor double the write.
    """

    name: str
    description: str
    input: type[Input]
    output: type[Output]
    handler: Callable[..., Output]
    ask: Callable[[Call, Any], Any] | None
    writes: bool
    uses_models: bool  # its slow step may run the local models, so it waits in their queue
    listed: bool  # offered to agents as a tool; the others serve our own clients
    invalid_code: str
    cancelled_code: str

    @property
    def queued(self) -> bool:
        return self.ask is not None

    def parse(self, arguments: object) -> Input:
        # Models often send null for an argument that they mean to leave out.
        if isinstance(arguments, dict):
            known = self.input.model_fields
            arguments = {name: value for name, value in arguments.items() if value is not None or name not in known}
        try:
            return self.input.model_validate(arguments)
        except ValidationError as invalid:
            message = UNSTORABLE.sub("?", describe_errors(invalid.errors()))
            hint = f"{self.name} takes: {', '.join(self.input.model_fields) or 'no arguments'}."
            raise Refusal(self.invalid_code, message, hint) from None

    def run(self, call: Call, arguments: Input, keep: Callable[[Json], None] = lambda result: None) -> Json:
        """`keep` is given the result before a write commits. If it raises, the write is undone."""
        answer = (self.ask(call, arguments),) if self.ask else ()

        def finish() -> Json:
            result = self.handler(call, arguments, *answer).model_dump(mode="json")
            keep(result)
            return result

        if not self.writes:
            return finish()
        with locked(call.project):
            return finish()

    def text(self, result: Json) -> str:
        return self.output.model_validate(result).as_text()


DEFINED: dict[str, Operation] = {}


def operation(
    *,
    ask: Callable[[Call, Any], Any] | None = None,
    writes: bool = False,
    uses_models: bool = False,
    listed: bool = True,
    invalid_code: str = "invalid_arguments",
    cancelled_code: str = "job_cancelled",
) -> Callable[[Handler], Handler]:
    """Defines an operation from its handler's name, docstring and annotations: `(call, args[, answer]) -> Output`."""

    def define(handler: Handler) -> Handler:
        types, name = get_type_hints(handler), handler.__name__
        description = " ".join((getdoc(handler) or "").split())
        DEFINED[name] = Operation(
            name,
            description,
            types["args"],
            types["return"],
            handler,
            ask,
            writes,
            uses_models,
            listed,
            invalid_code,
            cancelled_code,
        )
        return handler

    return define
