"""What serving needs beside the ledger: credentials, jobs, scheduled work and messages on their way."""

from registry.models.accounts import Invitation, SignInAttempt, SignInLink, Token
from registry.models.deliveries import Delivery, Webhook
from registry.models.jobs import Heartbeat, Job, ScheduledTask

__all__ = [
    "Delivery",
    "Heartbeat",
    "Invitation",
    "Job",
    "ScheduledTask",
    "SignInAttempt",
    "SignInLink",
    "Token",
    "Webhook",
]
