"""An invented paper, and the entry that cites it correctly."""

from retrieval.records import Reference
from retrieval.verify import verify

TITLE = "Tidal Pruning of Sparse Decoders for Harbour Forecasts"
AUTHORS = ("Wanda Example", "Jürgen Sample", "Cy Placeholder")
DOI, ARXIV = "10.5555/tidal", "2103.00017"
JOURNAL = {"title": TITLE, "authors": AUTHORS, "year": 2021, "venue": "Journal of Worked Examples"}
CONFERENCE = JOURNAL | {"venue": "ICLR"}
PREPRINT = JOURNAL | {"venue": None, "arxiv": ARXIV}


def entry(**changes):
    return Reference(**{"kind": "article"} | JOURNAL | changes)


def judged(**changes):
    return verify([entry(**changes)])[0]


def outcome(**changes):
    finding = judged(**changes)
    return finding.verdict, *(field.name for field in finding.fields)
