"""What serving needs beside the ledger: credentials, jobs, scheduled work and messages on their way."""

from registry.models.accounts import Invitation, SignInAttempt, SignInLink, Token
from registry.models.deliveries import Delivery, Webhook
from registry.models.jobs import Duty, Job, Pulse

__all__ = ["Delivery", "Duty", "Invitation", "Job", "Pulse", "SignInAttempt", "SignInLink", "Token", "Webhook"]
