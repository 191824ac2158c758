"""The data folder. It imports no Django, so that commands can find it before they load any."""

import os
import secrets
import tempfile
from contextlib import suppress
from functools import cache
from pathlib import Path

from platformdirs import user_data_path

DEFAULT_BIND = "127.0.0.1:8000"


def data_folder() -> Path:
    folder = Path(os.environ.get("REGISTRY_HOME") or user_data_path("research-registry", appauthor=False))
    folder = folder.expanduser().resolve()
    folder.mkdir(mode=0o700, parents=True, exist_ok=True)
    return folder


def stored_secret(folder: Path) -> str:
    """The instance's own signing key, made on first use."""
    path = folder / "secret-key"
    if not path.exists():
        # Linked into place when whole, so that two first commands agree on one key.
        with tempfile.NamedTemporaryFile("w", dir=folder) as draft, suppress(FileExistsError):
            draft.write(secrets.token_urlsafe(50))
            draft.flush()
            os.link(draft.name, path)
    return path.read_text()


@cache
def last_address(folder: Path) -> str:
    """Where `serve` last listened, for commands that print links."""
    path = folder / "address"
    return path.read_text() if path.exists() else f"http://{DEFAULT_BIND}"


def address_remember(folder: Path, address: str) -> None:
    (folder / "address").write_text(address)
    last_address.cache_clear()


def enter_demo_folder() -> Path:
    """Points this process at the example's own database, so that its invented records never vouch for a real check."""
    os.environ["REGISTRY_HOME"] = str(data_folder() / "demo")
    for name in ("REGISTRY_DATABASE_URL", "REGISTRY_REDIS_URL", "REGISTRY_URL", "REGISTRY_PUBLIC_URL"):
        os.environ.pop(name, None)
    return data_folder()
