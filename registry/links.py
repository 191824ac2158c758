"""Addresses of the admin's pages, for results and messages that send a person there."""

from ledger.models import Claim, Gate
from registry.accounts import public_url


def claim_link(claim: Claim) -> str:
    return f"{public_url()}/admin/ledger/claim/{claim.pk}/change/"


def gate_link(gate: Gate) -> str:
    return f"{public_url()}/admin/ledger/gate/{gate.pk}/change/"
