"""The errors that every floor raises on purpose. Each interface turns them into its own kind of reply."""


class Refusal(Exception):
    """A request that cannot be carried out: a stable code, what is wrong, and what to do about it."""

    status = 400

    def __init__(self, code: str, message: str, hint: str = "") -> None:
        super().__init__(code, message, hint)
        self.code, self.message, self.hint = code, message, hint

    def __str__(self) -> str:
        return f"{self.message} {self.hint}".strip()

    def as_json(self) -> dict[str, str]:
        return {"code": self.code, "message": self.message, "hint": self.hint}


class Forbidden(Refusal):
    status = 403


class Missing(Refusal):
    status = 404


class Conflict(Refusal):
    """The request is well formed, and what the ledger holds rules it out."""

    status = 409


class TooLarge(Refusal):
    """Past a stated limit. The message names it."""

    status = 413


class Fault(Refusal):
    """A mistake of ours. The log has the details."""

    status = 500


class Unavailable(Refusal):
    """Something could not be asked. It says nothing about what the answer would have been."""

    status = 503
