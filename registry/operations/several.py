"""Operations that take one item or a list, and answer in kind."""

from typing import Generic, Self, TypeVar

from pydantic import ConfigDict, Field, RootModel

from registry.operations.base import Output
from registry_common.errors import Refusal

MOST_AT_ONCE = 50
Either = TypeVar("Either", bound=Output)


class OneOrSeveral(RootModel[Either], Output, Generic[Either]):
    """Its JSON is that of whichever result it holds."""

    model_config = ConfigDict(defer_build=True, json_schema_extra={"type": "object"})

    def as_text(self) -> str:
        return self.root.as_text()


class Failure(Output):
    """One item of a list that was refused. The others go on."""

    item: int = Field(description="Its place in the list, from 1.")
    error: dict[str, str]

    @classmethod
    def of(cls, item: int, refusal: Refusal) -> Self:
        return cls(item=item, error=refusal.as_json())

    def as_text(self) -> str:
        return f"Item {self.item} was refused: {self.error['message']} {self.error['hint']}".strip()
