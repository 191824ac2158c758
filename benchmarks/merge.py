"""Precision and recall of merging, on labelled pairs of DBLP and ACM records. `--errors` lists the wrong ones."""

import gzip
import html
import os
import re
import sys
import time
from pathlib import Path

from retrieval.matching.merge import merge
from retrieval.records import Record
from tests.fixtures.rig import rig_works

PAIRS = "samples/duplicates/dblp-acm-valid.tsv.gz"


def record(source: str, row: str) -> Record:
    """The file has had spaces put around its punctuation, and inside words where an entity stood."""
    row = html.unescape(re.sub(r"(?<!VAL) (&#?\w+;) (?!COL)", r"\1", row))
    fields = {name: value.strip() for name, value in re.findall(r"COL (\w+) VAL(.*?)(?= ?COL |$)", row)}
    return Record(
        source,
        fields["title"],
        authors=tuple(name.strip() for name in fields["authors"].split(" , ") if name.strip(" ?")),
        years=(int(fields["year"]),),
        venues=(fields["venue"],) if fields["venue"] else (),
    )


def show(what: str, records: list[Record]) -> None:
    print(what, *(f"\n  {each.title} | {each.authors[:4]} | {each.venue} {each.year}" for each in records))


def labelled_pairs() -> None:
    with gzip.open(Path(os.environ["REGISTRY_TEST_SHARED"], PAIRS), "rt", encoding="utf-8") as file:
        rows = [line.rstrip("\n").split("\t") for line in file]
    pairs = [([record("dblp", one), record("acm", other)], label == "1") for one, other, label in rows]
    started = time.process_time()
    merged = [len(merge(records)) == 1 for records, _ in pairs]
    seconds = time.process_time() - started
    right = sum(said and same for said, (_, same) in zip(merged, pairs, strict=True))
    precision, recall = right / sum(merged), right / sum(same for _, same in pairs)
    for said, (records, same) in zip(merged, pairs, strict=True):
        if said != same and "--errors" in sys.argv:
            show("merged" if said else "missed", records)
    print(f"{len(pairs)} pairs in {seconds:.2f} s of CPU: {right} merged rightly, {sum(merged) - right} wrongly")
    print(f"precision {precision:.3f}, recall {recall:.3f}, F1 {2 * precision * recall / (precision + recall):.3f}")


def whole_corpus() -> None:
    """The rig lists each work once, so whatever merges is a repeat of its own or a mistake of ours."""
    records = [
        Record(
            "dblp",
            work["title"],
            kind="preprint" if work["type"] == "preprint" else "",
            authors=tuple(work["authors"]),
            years=(work["year"],),
            venues=(work["venue"],) if work.get("venue") else (),
            **{name: (work.get(name) or "").lower() for name in ("doi", "arxiv", "pages", "volume")},
        )
        for work in rig_works()
    ]
    started = time.process_time()
    joined = [[records[n] for n in group] for group in merge(records) if len(group) > 1]
    print(f"{len(records):,} works in {time.process_time() - started:.1f} s of CPU: {len(joined)} groups merged")
    for group in joined if "--errors" in sys.argv else ():
        show("merged", group)


if __name__ == "__main__":
    labelled_pairs()
    whole_corpus()
