"""Projects and their stage."""

from django.contrib.auth.models import User
from django.core.exceptions import ValidationError
from django.db import transaction

from ledger.models import Member, Project
from ledger.rules.policy import moves_back
from ledger.services.actors import Actor, Via
from ledger.services.events import Change, events_append
from registry_common.errors import Conflict, Refusal
from registry_common.messages import message as _


def project_validate(project: Project) -> None:
    try:
        project.clean_fields()
    except ValidationError as invalid:
        problems = "; ".join(f"{name}: {' '.join(errors)}" for name, errors in invalid.message_dict.items())
        raise Refusal("invalid_project", problems) from None


@transaction.atomic
def project_create(slug: str, owner: User, via: Via = "command") -> Project:
    project = Project(slug=slug)
    project_validate(project)
    if Project.objects.filter(slug=slug).exists():
        raise Conflict("project_exists", _("There is already a project {slug}.", slug=slug))
    project.save()
    member = Member.objects.create(project=project, user=owner, role=Member.Role.OWNER)
    events_append(Actor.of(member, via), Change("project.created", slug, {"owner": str(member)}))
    return project


def stage_move(actor: Actor, stage: str, reason: str = "") -> None:
    """Call it inside `locked`. Whether the evidence allows the move is for the gate to say."""
    project, old = actor.project, actor.project.stage
    if stage == old:
        return
    back = moves_back(old, stage)
    if back and not reason.strip():
        raise Conflict("reason_required", _("Going back from {old} to {new} takes a reason.", old=old, new=stage))
    project.stage, project.stage_reason = stage, f"{old} to {stage}: {reason}" if back else ""
    project.save(update_fields=["stage", "stage_reason"])
    events_append(actor, Change("stage.moved", project.slug, {"from": old, "to": stage, "reason": reason}))
