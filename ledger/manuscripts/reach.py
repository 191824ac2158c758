"""How far a citation reaches: to what a reader would take it to cover, beyond its own sentence."""

import re
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace
from itertools import pairwise

from ledger.manuscripts.paragraphs import Container
from ledger.manuscripts.passages import PassageDraft

FIRST_PERSON = re.compile(r"\b(?:[Ww]e|[Oo]urs?|us|[Mm]y|[Tt]his (?:paper|article|thesis))\b|我们|本文")
REFERS_BACK = re.compile(
    r"(?:(?:[A-Z][a-z]+ly|However|Moreover|Furthermore"
    r"|In (?:particular|addition|contrast)|For (?:example|instance)), )?"
    r"(?:(?i:its?|they|their|he|she|his|her|th(?:e|ese|ose|e same) authors|the (?:latter|former)"
    r"|(?:in )?(?:that|their|the same) (?:work|paper|study|trial|model|method|system))\b"
    r"|(?i:this (?:model|method|system|approach|technique|algorithm|parser|tool|dataset|benchmark))\b|它|他们|其|该)"
)
EMPTY_IT = re.compile(
    r"(?:[\w ]+, )?[Ii]t (?:follows|turns out|remains"
    r"|(?:is|was|seems|appears|(?:\w+ )?(?:be|been)) .{0,40}?\b(?:that|to|whether)\b)"
)
NAME_FIRST = re.compile(r"[A-Za-z][a-z]*[A-Z][\w-]*")  # such as ASN, ResNet or mBART
ANNOUNCES = re.compile(r"\b(?:follow(?:s|ing)|below)\b|如下")
ATTRIBUTION = re.compile(r"[—–―-]")


def spread_citations(flow: Sequence[PassageDraft]) -> list[PassageDraft]:
    """Takes the passages of the running text in order, and returns those that have words."""
    kept = _with_stray_citations_attached(flow)
    for before, passage in pairwise(kept):
        is_continued = before.paragraph is passage.paragraph or before.paragraph.kind == "heading"
        if (passage.text[:1].islower() and before.spans.get("display")) or (
            is_continued and not passage.citations and _goes_on_about(before, passage)
        ):  # a formula has interrupted the sentence
            passage.reach(before.keys)
    _spread_into_containers(kept)
    return kept


def _with_stray_citations_attached(flow: Sequence[PassageDraft]) -> list[PassageDraft]:
    """A citation or a footnote that stands alone, as under a block quotation, belongs to what came before."""
    kept: list[PassageDraft] = []
    for passage in flow:
        if kept and not passage.has_words:
            _move_marks(passage, kept[-1], len(passage.citations))
            kept[-1].footnotes += [(len(kept[-1].text), note) for _, note in passage.footnotes]
        elif passage.has_words or passage.footnotes:
            if kept and _follows_quotation(kept[-1], passage):
                if ATTRIBUTION.match(passage.text) or _is_only_names(passage):
                    kept[-1].reach(passage.own_keys)
                elif not passage.text[0].islower():
                    _move_marks(passage, kept[-1], sum(mark.position == 0 for mark in passage.citations))
            kept.append(passage)
    return kept


def _follows_quotation(before: PassageDraft, passage: PassageDraft) -> bool:
    return before.paragraph.kind == "quotation" and passage.paragraph.kind != "quotation"


def _is_only_names(passage: PassageDraft) -> bool:
    return len(passage.text) <= sum(len(mark.authors) + 3 for mark in passage.citations)


def _move_marks(source: PassageDraft, target: PassageDraft, count: int) -> None:
    moved, source.citations = source.citations[:count], source.citations[count:]
    target.citations += [replace(mark, position=len(target.text), authors="", note="") for mark in moved]


def _goes_on_about(before: PassageDraft, passage: PassageDraft) -> bool:
    """Whether a sentence goes on about the cited work: "ASN is a parser [1]. It obtains 97.2 BLEU." """
    if not (before.citations or before.reached_by):
        return False
    if FIRST_PERSON.search(before.text) or FIRST_PERSON.search(passage.text):
        return False
    if passage.text[:1].islower():  # it completes a heading that runs into it
        return True
    name = NAME_FIRST.match(before.text)
    if name and re.match(rf"{re.escape(name[0])}(?![\w-])", passage.text):
        return True
    return bool(REFERS_BACK.match(passage.text)) and not EMPTY_IT.match(passage.text)


def _spread_into_containers(kept: Sequence[PassageDraft]) -> None:
    members: dict[Container, list[PassageDraft]] = defaultdict(list)
    introductions: dict[Container, PassageDraft] = {}
    for index, passage in enumerate(kept):
        for container in passage.paragraph.containers:
            if index and container not in members:
                introductions[container] = kept[index - 1]
            members[container].append(passage)
    for container, inside in members.items():  # an outer one comes first, and so hands its works on
        introduction = introductions.get(container)
        keys = introduction.keys if introduction and _introduces(introduction, container) else []
        if container.kind == "quotation":
            keys = inside[-1].keys + keys
        for passage in inside:
            if container.kind == "quotation" or not passage.citations:
                passage.reach(keys)


def _introduces(passage: PassageDraft, container: Container) -> bool:
    if passage.paragraph.kind in ("heading", "caption"):
        return False
    if container.kind == "quotation":
        return passage.paragraph.kind != "quotation"
    names_authors = any(mark.authors for mark in passage.citations)
    return names_authors or not passage.text.endswith((".", "。")) or bool(ANNOUNCES.search(passage.text))
