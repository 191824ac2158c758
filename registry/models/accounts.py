"""How people and programs prove who they are."""

from django.conf import settings
from django.db import models

from ledger.models import Member


class Token(models.Model):
    """Only its hash is stored. The secret is random and long, so a fast hash is enough."""

    member = models.ForeignKey(Member, models.CASCADE, related_name="tokens")
    name = models.CharField(max_length=100, blank=True)
    sha256 = models.CharField(max_length=64, unique=True)
    prefix = models.CharField(max_length=8)
    created_at = models.DateTimeField(auto_now_add=True)
    revoked_at = models.DateTimeField(null=True, blank=True)

    def __str__(self) -> str:
        return f"{self.prefix}… {self.name}".strip()


class SignInLink(models.Model):
    user = models.ForeignKey(settings.AUTH_USER_MODEL, models.CASCADE, related_name="+")
    sha256 = models.CharField(max_length=64, unique=True)
    expires_at = models.DateTimeField()

    def __str__(self) -> str:
        return f"Sign-in link for {self.user}"


class SignInAttempt(models.Model):
    """A password that was tried and has not proved right. In the database, so that every web process counts it."""

    account = models.CharField(max_length=64, db_index=True)  # a hash: people type passwords into the wrong box
    address = models.CharField(max_length=64, db_index=True)
    at = models.DateTimeField(auto_now_add=True, db_index=True)

    def __str__(self) -> str:
        return f"Sign-in attempt from {self.address}"


class Invitation(models.Model):
    """It ends with its sender's membership."""

    sender = models.ForeignKey(Member, models.CASCADE, related_name="invitations")
    email = models.CharField(max_length=150)
    role = models.CharField(max_length=7, choices=Member.Role)
    sha256 = models.CharField(max_length=64, unique=True)
    expires_at = models.DateTimeField()

    def __str__(self) -> str:
        return self.email
