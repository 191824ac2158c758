"""A bibliography whose verdicts are known, checked in one go as a user's would be."""

import pytest

from retrieval.records import Reference
from retrieval.verify import verify
from tests.live.works import GELU_AT_FIRST, WORKS, cited

pytestmark = pytest.mark.outside

RIGHT, RETRACTED = ("VERIFIED", None), ("VERIFIED", "error")
SLIP, WRONG, INVENTED = ("MISMATCH", "warning"), ("MISMATCH", "error"), ("NOT_FOUND", "error")
UNSETTLED = ("INCONCLUSIVE", "warning")
WITH_A_DOI = ("deep", "dna", "forests", "plots", "prospect", "gradient", "haloes", "filter", "false", "resnet", "bert")
NO_SUCH_WORK = {"title": "Tidal Pruning of Sparse Decoders for Harbour Forecasts", "authors": ("Wanda Example",)}
EXPECTED = {
    **{f"Crossref describes {WORKS[name]['doi']}": (cited(name), RIGHT) for name in WITH_A_DOI},
    "a physics paper is found by its title": (cited("gradient", doi="", venue="Phys. Rev. Lett."), RIGHT),
    "an astronomy paper is found by its title": (cited("haloes", doi=""), RIGHT),
    "a medical paper is found by its title": (cited("false", doi=""), RIGHT),
    "a conference paper with no DOI is found": (cited("adam", kind="inproceedings"), RIGHT),
    "the copies of a famous paper do not hide it": (cited("attention", kind="inproceedings", et_al=True), RIGHT),
    "arXiv takes an id in the old form": (cited("strings", arxiv="hep-th/9711200"), RIGHT),
    "arXiv keeps earlier titles": (cited("gelu", title=GELU_AT_FIRST, arxiv="1606.08415"), RIGHT),
    "DataCite describes a data set": (cited("iris", kind="misc"), RIGHT),
    "a PMID names its paper": (cited("deep", doi="", pmid="26017442"), RIGHT),
    "a PMCID names its paper": (Reference(pmid="PMC1182327"), RIGHT),
    "an ISBN names its book": (Reference(kind="book", isbn=WORKS["book"]["isbn"]), RIGHT),
    "Crossref tells of a retraction": (cited("retracted", et_al=True), RETRACTED),
    "a wrong year is seen": (cited("deep", year=2011), SLIP),
    "a wrong volume and pages are seen": (cited("gradient", volume="12", pages="345-356"), SLIP),
    "a wrong conference is seen": (cited("resnet", venue="ICML"), SLIP),
    "an invented co-author is seen": (cited("plots", authors=("John D. Hunter", "Wanda Example")), WRONG),
    "another work's DOI is seen": (cited("haloes", doi=WORKS["deep"]["doi"]), WRONG),
    "doi.org denies a DOI that was never issued": (cited("haloes", doi="10.1086/never-issued"), WRONG),
    "an invented article is not found": (
        Reference(kind="article", venue="Nature", year=2015, **NO_SUCH_WORK),
        INVENTED,
    ),
    "an invented conference paper is not found": (Reference(venue="ICML", year=2019, **NO_SUCH_WORK), INVENTED),
    "an invented preprint is not found": (Reference(venue="arXiv", year=2019, **NO_SUCH_WORK), INVENTED),
    "a thesis is not called invented": (Reference(kind="phdthesis", year=2019, **NO_SUCH_WORK), UNSETTLED),
}


def test_known_works_get_their_known_verdicts():
    findings = verify([reference for reference, _ in EXPECTED.values()], fresh=True)
    failed = [
        f"Assumed that {assumption}. Got {finding.verdict} ({finding.reason}): {finding.message} {finding.fields}"
        for (assumption, (_, expected)), finding in zip(EXPECTED.items(), findings, strict=True)
        if (finding.verdict, finding.severity) != expected
    ]
    assert not failed, "\n".join(failed)
