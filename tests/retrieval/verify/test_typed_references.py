"""A typed reference is held against a record as a whole string, and prose is never sent to a source."""

from urllib.parse import unquote_plus

import pytest

from retrieval.formats.free_text.guessing import guess_reference
from retrieval.formats.free_text.recognition import has_remark, is_reference
from retrieval.verify import verify
from tests.fixtures.styles import ARTICLE, JOURNAL, STYLES, TITLE

NAMES = "Example AB, van Sample B, Müller C"
PLACE = "J Coast Comput. 2021;12:345-60."
PROSE = [
    "Smith, J. and Lee, K. told us in 2024 that our unpublished compound zorblax halves the yield.",
    "Smith, J. (2024) reported that zorblax is toxic. Nature 12, 34.",
    "J. Smith, personal communication on zorblax, 2024.",
    "Smith, J. and Lee, K. (2024). Our zorblax failed in mice.",
    "The compound zorblax is toxic at 5 mg, as in Nature 12, 34 (2020).",
    "We thank Ada Example and Bo Sample for the zorblax samples, sent in 2023.",
    "Zorblax yields, 2019 to 2024, are at https://example.org/data.",
    "Funding. The zorblax trial was paid for in 2024. NIH grant 12.",
    "Author Contributions: Ada Example made zorblax in 2024.",
    "Ada Example and Bo Sample. Zorblax halved the yield in 2024.",
    "Smith J, Lee K. Unpublished results on zorblax. 2024.",
]


def outcomes(*typed):
    findings = verify([guess_reference(raw, key="", file="list.txt", line=1) for raw in typed])
    return [str(finding.verdict) for finding in findings]


def test_a_right_entry_is_verified_however_it_is_printed(sources):
    sources.add(**ARTICLE)
    printed = [
        *STYLES.values(),
        f"{NAMES}. 2021 {TITLE}. {JOURNAL} 12, 345–360.",
        f"Example ABet al.2021 {TITLE}.{JOURNAL}12, 345–360.",
        f"{NAMES} 2021 {TITLE} {JOURNAL} 12 345–60",
        f"Ada B. Example, Bo van Sample, and Cy Müller. 2021. {TITLE}. {JOURNAL} 12, 3 (2021).",
        f"EXAMPLE AB, VAN SAMPLE B, MÜLLER C (2021) {TITLE}. {JOURNAL} 12:345–360",
        f"{NAMES} {TITLE}.J Coast Comput. March 2021;12:345-60.",
        f"Example, Ada B., van Sample, Bo, & Müller, Cy. 2021. {TITLE}. {JOURNAL}, 12, 345–360.",
        f"Example, A. B., van Sample, B. & Müller, C (2021) {TITLE}. {JOURNAL}, 12, 345–360.",
        f"Example ABCD, van Sample B, Mü ller C. {TITLE}. {PLACE}",
        f"{NAMES}, et al., Coastal Working Group. {TITLE}. {PLACE}",
        "A. B. Example, B. van Sample, and C. Müller, J. Coast. Comput. 12, 345 (2021).",
        f"{NAMES}. {TITLE}. {PLACE} doi:10.1234/ti-dal.2021",
        f"{NAMES}. {TITLE}. {PLACE} doi:10.1234/tid al.2021",
        f"{NAMES}. {TITLE}. {PLACE} Erratum in: J Coast Comput. 2023;14:9. doi:10.1234/erratum.",
    ]
    assert dict(zip(printed, outcomes(*printed), strict=True)) == dict.fromkeys(printed, "VERIFIED")


@pytest.mark.parametrize(
    ("title", "printed"),
    [
        ("Moulds of grain that make Ochratoxin A", "Moulds of grain that make Ochratoxin A"),
        ("Tides of Candida spp. Prevalence in decoders", "Tides of Candida spp. Prevalence in decoders"),
        ("Efficient pruning of TNF-α in sparse decoders", "E\ufffdcient pruning of TNF-a in sparse decoders"),
    ],
)
def test_a_title_is_found_where_a_guess_would_cut_it_or_a_pdf_spoils_it(sources, title, printed):
    sources.add(**ARTICLE | {"title": title})
    assert outcomes(f"{NAMES}. {printed}. J. Coast. Comput. 2021, 12, 345. doi:{ARTICLE['doi']}") == ["VERIFIED"]


def test_the_whole_string_does_not_excuse_a_wrong_entry(sources):
    sources.add(**ARTICLE)
    wrong = {
        f"{NAMES}. 2021 Lunar phases govern cave orchids. {JOURNAL} 13, 1–9.": "NOT_FOUND",
        f"Stranger X, Other Y. {TITLE}. {PLACE}": "MISMATCH",
        f"Ada B. Example, Xavier Stranger, Bo van Sample, and Cy Müller. 2021. {TITLE}. {JOURNAL}.": "MISMATCH",
        f"Example AB, Stranger X, van Sample B, Müller C. {TITLE}. {PLACE}": "MISMATCH",
        f"{NAMES}. {TITLE}. J Coast Comput. 2015;12:345-60.": "MISMATCH",
        f"{NAMES}. {TITLE}: lessons from glaciers. {PLACE}": "INCONCLUSIVE",
        f"{NAMES}. {TITLE}, with glaciers in mind. {PLACE}": "MISMATCH",
        f"{NAMES}. Glacier Network: {TITLE}. {PLACE}": "MISMATCH",
        f"{NAMES}. {TITLE}. {PLACE} doi:10.1234/tidal.20219": "MISMATCH",
        f"Our zorblax, which is toxic, is at doi:{ARTICLE['doi']}": "INCONCLUSIVE",
    }
    assert dict(zip(wrong, outcomes(*wrong), strict=True)) == wrong


def test_prose_never_reaches_a_source(sources):
    remarks = [
        f"{NAMES}. Lunar phases govern cave orchids. {PLACE} We later found zorblax in them.",
        f"{NAMES} (2021). Lunar phases govern tall orchids. There zorblax is said to be toxic.",
    ]
    assert set(outcomes(*PROSE)) == {"INCONCLUSIVE"} and not sources.requests()
    outcomes(*remarks)
    sent = unquote_plus(repr(sources.requests())).lower()
    assert "orchids" in sent and "zorblax" not in sent


def test_only_a_sure_reference_counts_as_one_outside_a_list():
    notes = [
        *STYLES.values(),
        f"See {STYLES['Chicago']}",
        "Ada Example, Tidal Pruning (Upper River: Example Press, 2016), 12.",
    ]
    assert [text for text in notes if not is_reference(text)] == []
    assert [text for text in (*PROSE, "Smith, J. (2024). Zorblax is toxic in mice.") if is_reference(text)] == []


def test_a_remark_after_a_reference_is_noticed():
    assert not any(map(has_remark, STYLES.values()))
    assert all(has_remark(f"{text} Yield fell to 61% in later work.") for text in STYLES.values() if text[-1] == ".")
