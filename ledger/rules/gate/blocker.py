"""One reason for which a gate blocks."""

from dataclasses import dataclass, replace
from typing import Any, Literal, Self

from ledger.rules.units import Place, TextUnit
from retrieval.records import Json, with_tuples

Deed = Literal["waive", "judge_doubt", "vouch", "pin", "accept_draft", "judge_claim", "carry_over", "retire"]


@dataclass(frozen=True, slots=True)
class Blocker:
    code: str
    message: str
    remedy: str
    file: str = ""
    line: int | None = None
    claim_id: str = ""
    key: str = ""  # of the reference, or of the works that the sentence cites
    sentence: str = ""
    waivable: str = ""  # its subject, if a waiver can set it aside
    subject: str = ""  # a hash of what blocks, the same for as long as that is unchanged
    settled_by: tuple[Deed, ...] = ()  # what a person can do about it, besides editing the manuscript
    needs_reviewer: bool = False  # whichever deed it is, only an owner or an auditor can do it
    manuscript: str = ""
    title: str = ""  # of the reference
    severity: str = "error"  # a reference's may be "warning"
    doubt: float = 0.0
    # Indexes into the version's sentences and tables, and into its audit's citations and numbers.
    sentence_index: int | None = None
    table: int | None = None
    row: int | None = None
    citation_index: int | None = None
    number_index: int | None = None

    @classmethod
    def from_json(cls, stored: Json) -> Self:
        """A report of stored format 1 knows waivers and no other deed."""
        waivable = stored.get("waivable", "")
        return cls(**with_tuples({"subject": waivable, "settled_by": ["waive"] if waivable else []} | stored))

    @property
    def place(self) -> Place:
        return self.sentence_index, self.table, self.row

    def at(self, unit: TextUnit | None, **more: Any) -> Self:
        if unit is None:
            return replace(self, **more)
        sentence_index, table, row = unit.place
        return replace(
            self,
            file=unit.file,
            line=unit.line,
            sentence=unit.text,
            sentence_index=sentence_index,
            table=table,
            row=row,
            **more,
        )
