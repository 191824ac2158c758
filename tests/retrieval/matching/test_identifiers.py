import pytest

from retrieval.matching.identifiers import Identifiers, identifiers_of, identify, is_possible_arxiv
from retrieval.records import Reference

SICI = "10.1002/(sici)1097-4571(199009)41:6<391::aid-asi1>3.0.co;2-9"


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("10.1038/NATURE14539", {"doi": "10.1038/nature14539"}),
        (" doi: 10.1038/nature14539. ", {"doi": "10.1038/nature14539"}),
        ("https://dx.doi.org/10.1016/0893-6080%2889%2990020-8", {"doi": "10.1016/0893-6080(89)90020-8"}),
        (r"10.1007/978-3-319-24574-4\_28", {"doi": "10.1007/978-3-319-24574-4_28"}),
        (SICI.upper(), {"doi": SICI}),
        ("https://www.biorxiv.org/content/10.1101/097196v2.full", {"doi": "10.1101/097196"}),
        ("1706.03762", {"arxiv": "1706.03762"}),
        ("arXiv:1706.03762v5 [cs.CL]", {"arxiv": "1706.03762v5"}),
        ("https://arxiv.org/pdf/1706.03762v2.pdf", {"arxiv": "1706.03762v2"}),
        ("https://doi.org/10.48550/ARXIV.1607.06450", {"arxiv": "1607.06450"}),
        ("math.GT/0309136", {"arxiv": "math/0309136"}),
        ("PMID: 9500320", {"pmid": "9500320"}),
        ("https://pubmed.ncbi.nlm.nih.gov/9500320/", {"pmid": "9500320"}),
        ("ISBN:0-262-03561-8", {"isbn": "9780262035613"}),
        ("ISBN 978-0-262-03561-4", {}),
        ("2017", {}),
        ("A study of 10.1038/nature14539 and its readers", {}),
        ("", {}),
    ],
)
def test_identify(text, expected):
    assert identify(text) == expected


@pytest.mark.parametrize(
    ("fields", "expected"),
    [
        ({"venue": "arXiv preprint arXiv:1412.6980"}, {"arxiv": "1412.6980"}),
        ({"venue": "CoRR", "volume": "abs/1810.04805"}, {"arxiv": "1810.04805"}),
        ({"doi": "10.48550/arXiv.2602.12218v1"}, {"arxiv": "2602.12218", "arxiv_version": 1}),
        ({"raw": "A. Author, A title (doi:10.1000/a(1)b). PMID: 12."}, {"doi": "10.1000/a(1)b", "pmid": "12"}),
        ({"url": "https://academic.example/article/doi/10.1093/mind/lix.236.433/986238"}, {}),
        ({"pages": "1234.5678", "venue": "Physical Review"}, {}),
    ],
)
def test_identifiers_are_found_in_any_field(fields, expected):
    assert identifiers_of(Reference(**fields)) == Identifiers(**expected)


def test_impossible_arxiv_ids():
    assert all(map(is_possible_arxiv, ["0704.0001", "1501.00001", "hep-th/9711200"]))
    assert not any(map(is_possible_arxiv, ["2314.08812", "0601.0001", "1412.69801", "2101.0001", "cs/1501001"]))
