"""Who is acting, and what that allows."""

from dataclasses import dataclass
from typing import Literal

from ledger.models import Member, Project
from registry_common.errors import Forbidden
from registry_common.messages import message as _

Via = Literal["browser", "token", "command", "schedule"]
EVERY_ROLE = tuple(Member.Role)
REVIEWERS = (Member.Role.OWNER, Member.Role.AUDITOR)
OWNERS = (Member.Role.OWNER,)


@dataclass(frozen=True)
class Actor:
    project: Project
    via: Via
    member: Member | None = None  # the schedule is nobody

    @classmethod
    def of(cls, member: Member, via: Via) -> "Actor":
        return cls(member.project, via, member)

    @property
    def is_person(self) -> bool:
        """An agent can read its owner's token and use their shell, so only a browser session counts as a person."""
        return self.via == "browser"

    @property
    def name(self) -> str:
        return f"{self.member} ({self.via})" if self.member else self.via

    def may(self, roles: tuple[str, ...] = EVERY_ROLE) -> bool:
        return self.is_person and self.member is not None and self.member.role in roles

    def require_person(self, deed: str, roles: tuple[str, ...] = EVERY_ROLE) -> None:
        if not self.is_person:
            raise Forbidden("person_required", f"Only a person can {deed}.", "Ask a member to do it in the admin.")
        if not self.may(roles):
            if Member.Role.AUDITOR in roles:
                raise Forbidden("role_required", _("Only an owner or an auditor of the project can do that."))
            raise Forbidden("role_required", _("Only an owner of the project can do that."))

    def require_network(self) -> None:
        if not self.project.network:
            raise Forbidden(
                "network_off",
                _("This needs a scholarly source, and the project's policy switches the network off."),
                _("An owner can switch it on in the admin."),
            )
