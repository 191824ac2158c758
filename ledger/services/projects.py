"""Projects, their policy and their stage."""

from typing import Any

from django.contrib.auth.models import User
from django.core.exceptions import ValidationError
from django.db import transaction

from ledger.models import Member, Project
from ledger.rules.policy import moves_back
from ledger.services.actors import OWNERS, Actor, Via
from ledger.services.checks import claims_assess
from ledger.services.events import Change, events_append, locked
from registry_common.errors import Conflict, Refusal

POLICY_FIELDS = (
    "network",
    "sources",
    "max_hits",
    "require_anchors",
    "support_judges",
    "block_on_unverified",
    "exa_daily_budget",
)


def _validate(project: Project) -> None:
    try:
        project.clean_fields()
    except ValidationError as invalid:
        problems = "; ".join(f"{name}: {' '.join(errors)}" for name, errors in invalid.message_dict.items())
        raise Refusal("invalid_project", problems) from None


@transaction.atomic
def project_create(slug: str, owner: User, via: Via = "command") -> Project:
    project = Project(slug=slug)
    _validate(project)
    if Project.objects.filter(slug=slug).exists():
        raise Conflict("project_exists", f"There is already a project {slug}.")
    project.save()
    member = Member.objects.create(project=project, user=owner, role=Member.Role.OWNER)
    events_append(Actor.of(member, via), Change("project.created", slug, {"owner": str(member)}))
    return project


def policy_change(actor: Actor, **policy: Any) -> None:
    """Claims are assessed again at once, so that none stays verified on a basis that is no longer allowed."""
    actor.require_person("change the policy", OWNERS)
    project = actor.project
    with locked(project):
        before = project.policy
        changed = {
            name: policy[name] for name in POLICY_FIELDS if policy.get(name, ...) not in (..., getattr(project, name))
        }
        if not changed:
            return
        for name, value in changed.items():
            setattr(project, name, value)
        _validate(project)
        project.save(update_fields=list(changed))
        change = Change("policy.changed", project.slug, {name: str(value) for name, value in changed.items()})
        events_append(actor, change, outdates=project if project.policy != before else None)
        if project.policy != before:
            claims_assess(actor, project.claims.exclude(checked_at=None))


def stage_move(actor: Actor, stage: str, reason: str = "") -> None:
    """Call it inside `locked`. Whether the evidence allows the move is for the gate to say."""
    project, old = actor.project, actor.project.stage
    if stage == old:
        return
    back = moves_back(old, stage)
    if back and not reason.strip():
        raise Conflict("reason_required", f"Going back from {old} to {stage} takes a reason.", "Give `reason`.")
    project.stage, project.stage_reason = stage, f"{old} to {stage}: {reason}" if back else ""
    project.save(update_fields=["stage", "stage_reason"])
    events_append(actor, Change("stage.moved", project.slug, {"from": old, "to": stage, "reason": reason}))
