"""E-mail addresses, which name users."""

from contextlib import suppress

from django.core.exceptions import ValidationError
from django.core.validators import validate_email

from registry_common.errors import Refusal
from registry_common.messages import message as _

LONGEST_ADDRESS = 150  # Django's limit on a user's name


def valid_address(typed: str) -> str:
    address = normal_address(typed)
    try:
        validate_email(address)
    except ValidationError:
        raise Refusal("invalid_email", _("“{address}” is not an e-mail address.", address=typed)) from None
    if len(address) > LONGEST_ADDRESS:
        raise Refusal("invalid_email", _("An address may have {most} characters at most.", most=LONGEST_ADDRESS))
    return address


def normal_address(typed: str) -> str:
    """In lower case, with its domain in its own script. A browser's e-mail field sends 例子 as xn--fsqu00a."""
    name, at, domain = typed.strip().lower().rpartition("@")
    with suppress(UnicodeError):
        domain = domain.encode("idna").decode("idna")
    return name + at + domain


def spellings(typed: str) -> set[str]:
    """The forms in which an address may be stored."""
    address = normal_address(typed)
    name, at, domain = address.rpartition("@")
    with suppress(UnicodeError):
        domain = domain.encode("idna").decode("ascii")
    return {address, name + at + domain}
