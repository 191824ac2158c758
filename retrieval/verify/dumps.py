"""What the loaded dumps hold of the references of one inquiry."""

from collections.abc import Iterable, Sequence
from datetime import date, timedelta

from retrieval.cache import Question
from retrieval.dumps import table
from retrieval.dumps.retractions import NAME as RETRACTION_WATCH
from retrieval.matching.identifiers import identifiers_of
from retrieval.matching.title_variants import is_variant
from retrieval.models import Dump
from retrieval.records import Notice, Record, Reference

FRESH_FOR = timedelta(days=7)  # as long as the ledger goes between two checks of a reference
# Whose dump tells whether the work that an identifier names has been taken back.
WATCHED_BY = {"doi": RETRACTION_WATCH, "arxiv": "arxiv"}


class DumpRecords:
    def __init__(self, dumps: Sequence[Dump] = (), *, spare_registries: bool = False) -> None:
        self.dumps, self.spare_registries = dumps, spare_registries
        self.works: dict[str, list[Record]] = {}

    @classmethod
    def about(cls, references: Sequence[Reference], *, spare_registries: bool) -> "DumpRecords":
        found = cls(Dump.in_use(), spare_registries=spare_registries)
        if found.dumps:
            found._fetch({key for reference in references for key in _keys(reference)})
            # A preprint that dblp knows by its title is confirmed by arXiv's record of it.
            found.look_up([record for records in found.works.values() for record in records])
        return found

    def look_up(self, records: Iterable[Record]) -> None:
        """Fetches what the dumps hold under these records' identifiers, all at once."""
        if self.dumps:
            self._fetch({key for one in records for key in table.identifier_keys(one.doi, one.arxiv, one.pmid)})

    def _fetch(self, keys: set[str]) -> None:
        while new := keys - self.works.keys():
            found = [table.find(dump, new) for dump in self.dumps]
            if self.dumps == (in_use := Dump.in_use()):
                self.works |= {key: [record for own in found for record in own.get(key, ())] for key in new}
            else:  # one was replaced meanwhile and may have lost rows, and a missing notice would read as no retraction
                self.dumps, keys, self.works = in_use, keys | self.works.keys(), {}

    def _under(self, keys: Iterable[str]) -> list[Record]:
        return list(dict.fromkeys(record for key in sorted(keys) for record in self.works.get(key, ())))

    @property
    def registry_questions(self) -> list[Question]:
        """Those that a dump might answer."""
        keys = (key.partition(" ") for key, records in self.works.items() if records)
        return [(field, value) for field, _, value in keys if field in WATCHED_BY]

    def candidates(self, reference: Reference) -> list[Record]:
        return [record for record in self._under(_keys(reference)) if record.title] if self.dumps else []

    def in_place_of_registry(self, field: str, value: str) -> list[Record]:
        """The records with this identifier, if a dump that is fresh would tell of their retraction."""
        watcher = next((dump for dump in self.dumps if dump.source == WATCHED_BY[field]), None)
        if not self.spare_registries or not watcher or watcher.date < date.today() - FRESH_FOR:
            return []
        origin = "dblp" if field == "doi" else "arxiv"
        return [record for record in self._under(table.identifier_keys(**{field: value})) if record.origin == origin]

    def notices(self, record: Record) -> list[Notice]:
        """Retraction Watch's, on a record from any source that has been given to `look_up`."""
        rows = self._under(table.identifier_keys(doi=record.doi, pmid=record.pmid))
        about_it = [row for row in rows if row.origin == RETRACTION_WATCH and _is_about(row, record)]
        return [notice for row in about_it for notice in row.notices]


def _is_about(row: Record, record: Record) -> bool:
    """Some rows have a wrong PMID, so that alone is not enough."""
    if row.doi and row.doi == record.doi:
        return True
    return any(is_variant(record.title, title) or is_variant(title, record.title) for title in row.other_titles)


def _keys(reference: Reference) -> set[str]:
    ids = identifiers_of(reference)
    return table.title_keys(reference.title) | table.identifier_keys(ids.doi, ids.arxiv, ids.pmid)
