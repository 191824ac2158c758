"""The ledger's tables. Only ledger.services writes to them, and ledger.guards says what the database refuses."""

from ledger.models.attachments import Attachment
from ledger.models.claims import Claim, Judgement, Retirement
from ledger.models.decisions import Decision, NumberPin, Waiver
from ledger.models.gates import Gate, Signature, SubmittedVersion
from ledger.models.manuscripts import AuditRecord, Citation, Manuscript, ManuscriptVersion
from ledger.models.notifications import Notification
from ledger.models.papers import CheckedReference, Document, Note, Paper, PaperName, StoredFile
from ledger.models.plans import ReproPlan
from ledger.models.projects import Event, Member, Project
from ledger.models.reviews import ReviewComment, ReviewRound
from ledger.models.runs import Run
from ledger.models.searches import ExaSpend, Search

__all__ = [
    "Attachment",
    "AuditRecord",
    "CheckedReference",
    "Citation",
    "Claim",
    "Decision",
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
    "NumberPin",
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
    "SubmittedVersion",
    "Waiver",
]
