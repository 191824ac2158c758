"""Addresses of the admin's pages, for results and messages that send a person there."""

from ledger.models import Claim, Document, Gate, Search
from registry.accounts.users import public_url


def claim_link(claim: Claim) -> str:
    return f"{public_url()}/admin/ledger/claim/{claim.pk}/change/"


def gate_link(gate: Gate) -> str:
    return f"{public_url()}/admin/ledger/gate/{gate.pk}/change/"


def document_link(document_id: int) -> str:
    return f"{public_url()}/admin/ledger/document/{document_id}/change/"


def document_address(document: Document) -> str:
    """Where a member's token downloads the PDF."""
    return f"{public_url()}/api/v1/projects/{document.project.slug}/documents/{document.public_id}"


def search_address(search: Search, file: str) -> str:
    return f"{public_url()}/api/v1/projects/{search.project.slug}/searches/{search.uid}/{file}"
