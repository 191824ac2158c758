"""Changing a project's policy."""

from collections.abc import Mapping
from typing import Any

from django.core.exceptions import ValidationError

from ledger.models import Project
from ledger.services.actors import OWNERS, Actor
from ledger.services.checks import claims_assess
from ledger.services.events import Change, events_append, locked
from ledger.services.projects import project_validate
from registry_common.errors import Conflict, Refusal
from registry_common.messages import message as _

POLICY_FIELDS = (
    "network",
    "sources",
    "max_hits",
    "require_anchors",
    "support_judges",
    "block_on_unverified",
    "exa_daily_budget",
)


def _differing(project: Project, policy: Mapping[str, Any]) -> dict[str, Any]:
    """The settings that are not as the project has them. A value may come as a form or JSON gives it."""
    if unknown := sorted(policy.keys() - set(POLICY_FIELDS)):
        raise Refusal("invalid_project", _("The policy has no setting {names}.", names=", ".join(unknown)))
    fields = {field.name: field for field in Project._meta.concrete_fields}
    try:
        typed = {name: fields[name].to_python(value) for name, value in policy.items()}
    except ValidationError as invalid:
        raise Refusal("invalid_project", " ".join(invalid.messages)) from None
    return {name: value for name, value in typed.items() if value != getattr(project, name)}


def policy_change(actor: Actor, /, opened_with: Mapping[str, Any] | None = None, **policy: Any) -> None:
    """Claims are assessed again at once, so that none stays verified on a basis that is no longer allowed.

    `opened_with` is the policy that the owner saw, so that a page left open cannot undo another owner's change.
    """
    actor.require_person("change the policy", OWNERS)
    project = actor.project
    with locked(project):
        before = project.policy
        if _differing(project, opened_with or {}):
            message = _("Another owner has changed the policy since this page was opened.")
            raise Conflict("policy_changed", message, _("Look at the policy as it is now, and make your change again."))
        changed = _differing(project, policy)
        if not changed:
            return
        for name, value in changed.items():
            setattr(project, name, value)
        project_validate(project)
        project.save(update_fields=list(changed))
        change = Change("policy.changed", project.slug, {name: str(value) for name, value in changed.items()})
        events_append(actor, change, outdates=project if project.policy != before else None)
        if project.policy != before:
            claims_assess(actor, project.claims.exclude(checked_at=None))
