"""Django's storage interface over a table."""

from typing import IO, Any

from django.core.files.base import ContentFile, File
from django.core.files.storage import Storage
from django.utils.deconstruct import deconstructible

from ledger.models import StoredFile


@deconstructible
class DatabaseStorage(Storage):
    def _open(self, name: str, mode: str = "rb") -> "File[bytes]":
        try:
            return ContentFile(bytes(StoredFile.objects.get(name=name).content), name)
        except StoredFile.DoesNotExist:
            raise FileNotFoundError(name) from None

    def _save(self, name: str, content: IO[Any]) -> str:
        content.seek(0)
        return StoredFile.objects.create(name=name, content=content.read()).name

    def exists(self, name: str) -> bool:
        return StoredFile.objects.filter(name=name).exists()

    def size(self, name: str) -> int:
        return self._open(name).size
