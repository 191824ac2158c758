"""Claims that the gate wants, drafted as far as the ledger can take them."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from ledger.models import Project
from ledger.quotations.passages import Passage, best_passages
from ledger.quotations.texts import Text
from ledger.rules.gate.state import GateState
from ledger.rules.works import records_of
from ledger.services.papers import papers_held
from ledger.services.texts import texts_held
from retrieval.findings import Finding

MOST_DRAFTS = 50


@dataclass(frozen=True, slots=True)
class ClaimDraft:
    sentence: str
    file: str
    line: int
    key: str
    paper_id: str  # empty until the work is taken in
    identifier: str
    title: str
    passages: Sequence[Passage]


def drafts_for(project: Project, state: GateState, sentences: Iterable[str]) -> list[ClaimDraft]:
    """One for each work that each of these sentences cites, with its best passages in whatever text is at hand."""
    wanted, cited = set(sentences), {cited.reference.key: cited for cited in state.cited}
    pairs = [(s, key) for s in state.sentences if s.text in wanted for key in s.keys if key in cited][:MOST_DRAFTS]
    papers = papers_held(project, [state.works[key] for _, key in pairs])
    held = texts_held({paper.pk for paper in papers if paper})
    drafts = []
    for (sentence, key), paper in zip(pairs, papers, strict=True):
        texts = [found.text for found in held[paper.pk]] if paper else _abstracts(cited[key].finding)
        ids = dict(sorted(state.works[key].ids))
        drafts.append(
            ClaimDraft(
                sentence=sentence.text,
                file=sentence.file,
                line=sentence.line,
                key=key,
                paper_id=paper.public_id if paper else "",
                identifier=ids.get("doi") or ids.get("arxiv", ""),
                title=cited[key].reference.title,
                passages=best_passages(texts[0], sentence.text) if texts else (),
            )
        )
    return drafts


def _abstracts(finding: Finding) -> list[Text]:
    return [Text([record.abstract], is_abstract=True) for record in records_of(finding) if record.abstract]
