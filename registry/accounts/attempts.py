"""The throttle on passwords. A sign-in link is never throttled, so guessing cannot lock a member out for good."""

from datetime import timedelta

from django.utils import timezone

from registry.accounts.users import secret_hash
from registry.models import SignInAttempt

WINDOW = timedelta(minutes=15)
MOST_FOR_AN_ACCOUNT, MOST_FROM_AN_ADDRESS = 10, 100


def attempt_allowed(username: str, address: str) -> bool:
    """Writes before it counts, so that guesses sent side by side cannot all slip under the limit."""
    attempts = SignInAttempt.objects
    attempts.filter(at__lt=timezone.now() - WINDOW).delete()
    attempt = attempts.create(account=secret_hash(username), address=address[:64])
    allowed = (
        attempts.filter(account=attempt.account).count() <= MOST_FOR_AN_ACCOUNT
        and attempts.filter(address=attempt.address).count() <= MOST_FROM_AN_ADDRESS
    )
    if not allowed:
        attempt.delete()  # no password is tried, so the wait grows no longer
    return allowed


def attempts_forgive(username: str) -> None:
    SignInAttempt.objects.filter(account=secret_hash(username)).delete()
