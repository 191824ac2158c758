"""`.dsh/research.json`, with which a project switches the tools on. bundle/switch.js reads it by the same rules."""

import json
import os
import shutil
from dataclasses import dataclass
from pathlib import Path

from registry_common.errors import Refusal
from retrieval.records import Json

OUR_KEY, SEARCH_KEY = "research-registry", "academic-search"


@dataclass(frozen=True)
class Switch:
    root: Path

    @classmethod
    def nearest(cls, folder: Path) -> "Switch":
        return cls(next((parent for parent in (folder, *folder.parents) if (parent / ".git").exists()), folder))

    @property
    def file(self) -> Path:
        return self.root / ".dsh" / "research.json"

    def read(self) -> Json:
        try:
            content = json.loads(self.file.read_text(encoding="utf-8-sig"))
        except FileNotFoundError:
            return {}
        except (ValueError, RecursionError) as problem:
            raise self._broken(f"is not JSON in UTF-8 ({problem})") from None
        if not (isinstance(content, dict) and isinstance(content.get("plugins", {}), dict)):
            raise self._broken('is not of the form {"plugins": {...}}')
        return content

    def _broken(self, why: str) -> Refusal:
        return Refusal("switch_broken", f"{self.file} {why}, so the tools are off.", "Mend it or delete it.")

    def settings(self, key: str) -> Json | None:
        """What the file says under this key, or None unless that switches it on."""
        entry = _entry(self.read(), key)
        return entry if entry.get("enabled") is True else None

    def update(self, changes: Json) -> None:
        """Other plugins share the file, so every key but ours stays as it is."""
        content = self.read()
        entry = _entry(content, OUR_KEY) | changes
        content.pop(OUR_KEY, None)
        content.setdefault("plugins", {})[OUR_KEY] = entry
        file = self.file.resolve()  # a link stays a link
        file.parent.mkdir(exist_ok=True)
        draft = file.with_name(f".{file.name}.{os.getpid()}")
        draft.write_text(json.dumps(content, indent=2, ensure_ascii=False) + "\n", "utf-8", "backslashreplace")
        if file.exists():
            shutil.copymode(file, draft)
        draft.replace(file)

    def data_root(self, named: str) -> Path:
        folder = (self.root / os.path.expanduser(named)).resolve()  # noqa: PTH111 (Path's own raises on an unknown user)
        for account in filter(None, (os.environ.get("DSH_HOME"), "~/.dsh")):
            if folder.is_relative_to(Path(account).expanduser().resolve()):
                message = f"{folder} is inside DSH's own account folder."
                raise Refusal("data_root_refused", message, "Choose a folder elsewhere.")
        return folder


def _entry(content: Json, key: str) -> Json:
    entry = content.get("plugins", {}).get(key, content.get(key))
    return entry if isinstance(entry, dict) else {"enabled": entry is True}
