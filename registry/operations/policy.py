"""Changing what a project asks of its evidence."""

from typing import Any

from pydantic import Field

from ledger.services import policy
from registry.operations.base import Call, Input, Output, operation


class PolicyInput(Input):
    opened_with: dict[str, Any] = Field(description="The policy as the owner saw it.")
    policy: dict[str, Any]


class PolicyResult(Output):
    policy: dict[str, Any]


@operation(writes=True, listed=False)
def policy_change(call: Call, args: PolicyInput) -> PolicyResult:
    """Change the policy, as an owner. Refused if somebody else has changed it since it was shown."""
    policy.policy_change(call.actor, opened_with=args.opened_with, **args.policy)
    return PolicyResult(policy={name: getattr(call.project, name) for name in policy.POLICY_FIELDS})
