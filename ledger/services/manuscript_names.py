"""Finding a project's manuscript by its name or by its content, and renaming and archiving one."""

from itertools import count

from django.utils import timezone

from ledger.manuscripts.parts import ParsedManuscript
from ledger.models import Manuscript, Project
from ledger.rules.recognition import ManuscriptProfile, recognise
from ledger.services.actors import Actor
from ledger.services.events import Change, events_append, locked
from registry_common.errors import Conflict, Missing, Refusal
from registry_common.messages import message as _

LONGEST_NAME = 240  # leaves room for a number after it
MOST_NAMES_LISTED = 20


def manuscript_named(project: Project, name: str = "") -> Manuscript | None:
    """With no name, the one handed in last. A bare bibliography has no sentences, and never displaces a paper."""
    manuscripts = project.manuscripts.order_by("-handed_in_at")
    if name:
        return manuscript_required(project, name)
    standing = manuscripts.filter(archived=False)
    return standing.exclude(latest__sentences=[], latest__tables=[]).first() or standing.first()


def manuscript_required(project: Project, name: str) -> Manuscript:
    if manuscript := project.manuscripts.filter(name=name).first():
        return manuscript
    names = ", ".join(project.manuscripts.order_by("name").values_list("name", flat=True)[:MOST_NAMES_LISTED])
    hint = _("Its manuscripts: {names}.", names=names) if names else _("Hand one in first.")
    raise Missing("manuscript_not_found", _("This project has no manuscript {name}.", name=repr(name)), hint)


def name_for(project: Project, upload: ParsedManuscript, *, may_guess: bool = False) -> str:
    """The name of the manuscript that this is a version of, or a name that is free if it is another one."""
    known = {}
    for manuscript in project.manuscripts.select_related("latest"):
        if version := manuscript.latest:
            texts = (sentence["text"] for sentence in version.sentences)
            known[manuscript.name] = ManuscriptProfile.of(version.main, version.title, texts)
    profile = ManuscriptProfile.of(upload.main, upload.title, (sentence.text for sentence in upload.sentences))
    likeness, names = recognise(profile, known)
    if likeness == "unsure" and not may_guess:
        raise Conflict(
            "manuscript_unclear",
            _("This may be a new version of {names}, or another manuscript.", names=", ".join(names)),
            _("Give its name: that one for a new version, or a new one for another manuscript."),
        )
    return names[0] if names else _free_name(upload, set(known))


def _free_name(upload: ParsedManuscript, taken: set[str]) -> str:
    main, title = upload.main[-LONGEST_NAME:], upload.title[:LONGEST_NAME]
    for name in filter(None, (main, title)):
        if name not in taken:
            return name
    return next(name for number in count(2) if (name := f"{main} ({number})") not in taken)


def manuscript_rename(actor: Actor, manuscript: Manuscript, name: str) -> None:
    actor.require_person("rename a manuscript")
    if not (name := name.strip()):
        raise Refusal("name_required", _("A manuscript needs a name."))
    with locked(actor.project):
        manuscript.refresh_from_db()
        if name == manuscript.name:
            return
        if actor.project.manuscripts.filter(name=name).exists():
            raise Conflict("name_taken", _("This project already has a manuscript {name}.", name=repr(name)))
        events_append(actor, Change("manuscript.renamed", "", {"from": manuscript.name, "to": name}))
        manuscript.name = name
        manuscript.save(update_fields=["name"])


def manuscript_archive(actor: Actor, manuscript: Manuscript, archived: bool) -> None:
    """Nothing is deleted. An archived manuscript is not watched, cannot be submitted, and holds up no other."""
    actor.require_person("archive a manuscript")
    with locked(actor.project):
        manuscript.refresh_from_db()
        archived_set(actor, manuscript, archived)


def archived_set(actor: Actor, manuscript: Manuscript, archived: bool) -> None:
    """Call it inside `locked`."""
    if manuscript.archived == archived:
        return
    manuscript.archived = archived
    manuscript.save(update_fields=["archived"])
    if manuscript.latest:
        manuscript.latest.citations.update(due_at=None if archived else timezone.now())
    change = Change("manuscript.archived", "", {"name": manuscript.name, "archived": archived})
    events_append(actor, change, outdates=actor.project)  # claims on sentences that moved to it block again
