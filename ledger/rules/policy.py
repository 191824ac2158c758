"""What a project asks of its evidence, and the stages that it moves through."""

from dataclasses import dataclass

STAGES = ("scoping", "reading", "reproducing", "drafting", "review", "submitted", "revision", "accepted")


@dataclass(frozen=True, slots=True)
class Policy:
    """The part of a project's policy that decides statuses and gates."""

    require_anchors: bool = True
    support_judges: str = "person"  # person, agent or none
    block_on: tuple[str, ...] = ("unverified", "contradicted")


def moves_back(old: str, new: str) -> bool:
    return STAGES.index(new) < STAGES.index(old)


def needs_signature(old: str, new: str) -> bool:
    """Each submission does, though the project be at `submitted` already, and so does leaping over that stage."""
    submitted = STAGES.index("submitted")
    return new == "submitted" or STAGES.index(old) < submitted < STAGES.index(new)
