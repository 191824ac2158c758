"""The ways in which a source can fail to answer. None of them says anything about what the answer would be."""

from typing import Literal

from registry_common.errors import Unavailable
from registry_common.messages import message as _
from retrieval.services import label

Status = Literal[
    "rate_limited",
    "access_denied",
    "not_found",
    "http_error",
    "timeout",
    "network_error",
    "invalid_response",
    "too_large",
    "boundary_rejected",
]
BUDGET_SPENT = _("today's budget is spent")
OFFLINE = _("the check is offline")


class SourceFailure(Unavailable):
    def __init__(
        self, source: str, status: Status, detail: str, http_status: int | None = None, retry_after: float | None = None
    ) -> None:
        hint = (
            _("Try again in {seconds} s.", seconds=round(retry_after))
            if retry_after and retry_after >= 1
            else _("Try again later.")
        )
        super().__init__(status, _("{sources} could not be asked: {cause}.", sources=label(source), cause=detail), hint)
        self.source, self.detail, self.http_status, self.retry_after = source, detail, http_status, retry_after
        self.kind = status  # `status` is the HTTP status with which our own API reports any refusal
