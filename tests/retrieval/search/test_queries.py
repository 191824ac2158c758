import pytest
from hypothesis import given
from hypothesis import strategies as st

from retrieval.matching.terms import RecordTerms
from retrieval.records import Record
from retrieval.search.dialects import DIALECTS
from retrieval.search.queries import Query, SearchScope
from tests.standin.arxiv import translate


def sent(source, text):
    return DIALECTS[source].request([Query(text)], SearchScope())[1]


@pytest.mark.parametrize(
    ("text", "arxiv", "openalex"),
    [
        ("The pruning of trees", 'all:"pruning" AND all:"trees"', "pruning trees"),
        ("“deep sea” vents", 'all:"deep sea" AND all:"vents"', '"deep sea" vents'),
        ("ti:pruning AND cat:cs.LG", "ti:pruning AND cat:cs.LG", "pruning"),
        ("(ice OR snow) melt NOT salt", '( all:"ice" OR all:"snow" ) AND all:"melt" ANDNOT all:"salt"', None),
        ("vents (deep), why?", 'all:"vents" AND all:"deep"', "vents deep"),
        ('a 5" disk | tape!', 'all:"5" AND all:"disk" AND all:"tape"', "5 disk tape"),
        ("OR gates", 'all:"gates"', "gates"),
        ("to be or not to be", 'all:"to be or not to be"', '"to be or not to be"'),
        ("CD4 + cells", 'all:"cd4" AND all:"cells"', "cd4 cells"),
    ],
)
def test_a_query_is_written_in_each_dialect(text, arxiv, openalex):
    assert sent("arxiv", text) == arxiv
    assert sent("openalex", text) == (openalex or "( ice OR snow ) melt NOT salt")


@given(
    st.lists(st.sampled_from([*'"()+&|-,\\ ', " AND ", " OR ", " NOT ", " the ", "ice", "雪", "é", "7"]), max_size=12)
)
def test_no_text_becomes_a_broken_request(pieces):
    query = Query("".join(["", *pieces]) + " x")
    for variant in filter(None, [query, query.loosened()]):
        assert translate(DIALECTS["arxiv"].request([variant], SearchScope())[1])
        assert not set(DIALECTS["openalex"].request([variant], SearchScope())[1]) & set("|,\\")
        assert variant.is_met_by(RecordTerms("", "")) is False


@pytest.mark.parametrize(
    ("text", "met"),
    [
        ("melted glacier", True),
        ("melting snow", False),
        ('"glaciers melting"', False),
        ("snow OR glaciers", True),
        ("glaciers NOT melting", False),
        ("(snow OR glacier) NOT (melting AND salt)", True),
        ("GPT-4", True),
        ("冰川", True),
    ],
)
def test_what_meets_a_query(text, met):
    assert (
        Query(text).is_met_by(RecordTerms.of(Record("arxiv", "Melting glaciers", abstract="By GPT4. 高山冰川融化")))
        is met
    )
