"""The data folder. It imports no Django, so that commands can find it before they load any."""

import os
import secrets
import tempfile
from contextlib import suppress
from pathlib import Path

from platformdirs import user_data_path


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
