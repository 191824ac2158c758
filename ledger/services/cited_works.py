"""Gathering the texts of cited works: what the project holds, what was handed in, and what the sources give."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import partial

from django.db.models import Q

from ledger.models import Paper, Project
from ledger.quotations.abstracts import abstract_text
from ledger.quotations.texts import Text
from ledger.readings.works import CitedWork, SourceText
from ledger.rules.works import WorkIdentity, records_of
from ledger.services.documents import UNCONFIRMED
from ledger.services.papers import papers_for
from ledger.services.texts import pinned_texts, sha256_of_abstract
from registry_common.progress import Progress, unwatched
from retrieval.findings import Finding
from retrieval.fulltext.abstracts import abstracts_for
from retrieval.fulltext.links import open_links
from retrieval.fulltext.pdfs import ExtractedText, Failures, open_text
from retrieval.records import Record, Reference
from retrieval.search.sidebyside import watched


@dataclass(frozen=True, slots=True)
class GatheredWork:
    work: CitedWork
    versions: Sequence[Record]  # what the sources know of it, by which its full text is looked for
    rejected: frozenset[str]  # the hashes of the PDFs that a person has taken trust from
    paper_id: str  # empty until the work is taken in


def works_gather(
    project: Project,
    references: Sequence[Reference],
    findings: Sequence[Finding],
    *,
    handed_in: Mapping[str, SourceText],
    offline: bool,
    progress: Progress = unwatched,
) -> list[GatheredWork]:
    """One for each reference. `handed_in` has full texts by key. No PDF is downloaded."""
    papers = papers_for(project, [WorkIdentity.of(*pair) for pair in zip(references, findings, strict=True)])
    pinned = pinned_texts({paper.pk for paper in papers if paper})
    distrusted = ~Q(rejected_by="") | Q(doubt=UNCONFIRMED, confirmed_by="")
    rejections = list(project.documents.filter(distrusted).values_list("paper", "sha256"))
    versions = [records_of(finding) for finding in findings]
    abstracts = abstracts_for(versions, offline=offline, progress=progress)
    gathered = []
    for reference, records, paper, described in zip(references, versions, papers, abstracts, strict=True):
        number = paper.pk if paper else 0
        rejected = frozenset(sha256 for paper_number, sha256 in rejections if paper_number == number)
        texts = [SourceText(each.text, each.sha256, each.trusted) for each in pinned[number] if each.is_the_paper]
        if (given := handed_in.get(reference.key)) and given.sha256 not in rejected:
            texts.append(given)
        if described:
            texts.append(SourceText(abstract_text(described.abstract), sha256_of_abstract(described.abstract)))
            records = (*records, described)
        work = _work(reference, records, texts)
        gathered.append(GatheredWork(work, records, rejected, Paper.id_for(number)))
    return gathered


def _work(reference: Reference, records: Sequence[Record], texts: Sequence[SourceText]) -> CitedWork:
    """An entry that neither a source nor a PDF bears out has no title to read: that title may be invented."""
    typed_title = reference.title if texts else ""
    return CitedWork(
        reference.key,
        title=records[0].title if records else typed_title,
        authors=records[0].authors if records else reference.authors,
        abstract=next((source for source in texts if source.text.is_abstract), None),
        full_texts=sorted((source for source in texts if not source.text.is_abstract), key=lambda s: not s.trusted),
    )


def with_open_texts(
    works: Sequence[GatheredWork], *, offline: bool, progress: Progress = unwatched
) -> dict[str, CitedWork]:
    """By key. Each has its full text if an open archive has that, and otherwise links to any other open copy."""
    failing: Failures = {}
    found = {}
    for done, each in enumerate(works):
        report = partial(progress, done, len(works), "full texts")
        found[each.work.key] = _with_open_text(each, offline, failing, report)
    lacking = [each for each in works if not found[each.work.key].full_texts]
    for each, links in zip(lacking, open_links([each.versions for each in lacking], offline=offline), strict=True):
        found[each.work.key] = replace(each.work, links=links) if links else each.work
    return found


def _with_open_text(gathered: GatheredWork, offline: bool, failing: Failures, report: Callable[[], None]) -> CitedWork:
    if not gathered.versions or any(source.trusted for source in gathered.work.full_texts):
        return gathered.work
    look_up = partial(open_text, gathered.versions, offline=offline, failing=failing)
    found = look_up() if offline else watched(look_up, report)
    if found is None or found.sha256 in gathered.rejected:
        return gathered.work
    return replace(gathered.work, full_texts=[source_text(found), *gathered.work.full_texts])


def source_text(extracted: ExtractedText, *, trusted: bool = True) -> SourceText:
    return SourceText(Text(extracted.text.pages, extracted.text.labels), extracted.sha256, trusted)
