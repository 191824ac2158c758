"""The ledger's tables. Only ledger.services writes to them, and ledger.guards says what the database refuses."""

from ledger.models.claims import Claim, Judgement, Retirement
from ledger.models.gates import Gate, Signature, Waiver
from ledger.models.manuscripts import Citation, Manuscript, ManuscriptVersion
from ledger.models.notifications import Notification
from ledger.models.papers import CheckedReference, Document, Note, Paper, PaperName, StoredFile
from ledger.models.plans import ReproPlan
from ledger.models.projects import Event, Member, Project
from ledger.models.reviews import ReviewComment, ReviewRound
from ledger.models.runs import Run
from ledger.models.searches import ExaSpend, Search

__all__ = [
    "CheckedReference",
    "Citation",
    "Claim",
    "Document",
    "Event",
    "ExaSpend",
    "Gate",
    "Judgement",
    "Manuscript",
    "ManuscriptVersion",
    "Member",
    "Note",
    "Notification",
    "Paper",
    "PaperName",
    "Project",
    "ReproPlan",
    "Retirement",
    "ReviewComment",
    "ReviewRound",
    "Run",
    "Search",
    "Signature",
    "StoredFile",
    "Waiver",
]
