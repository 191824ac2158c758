"""Pasted reference lists: cutting them into entries, and guessing at each entry's parts."""

import textwrap

import pytest

from retrieval.formats.free_text.guessing import guess_reference
from retrieval.matching.names import family_name
from tests.fixtures.reading import read_bibliography
from tests.fixtures.styles import STYLES, TITLE

LAYOUTS = {
    "one a line": lambda entries: "\n".join(entries),
    "spaced": lambda entries: "\n\n".join(textwrap.fill(entry, 50) for entry in entries),
    "wrapped": lambda entries: "\n".join(textwrap.fill(entry, 50) for entry in entries),
    "hanging": lambda entries: "\n".join(textwrap.fill(entry, 50, subsequent_indent="  ") for entry in entries),
    "bracketed": lambda entries: "\n".join(textwrap.fill(f"[{n}] {entry}", 50) for n, entry in enumerate(entries, 1)),
    "numbered": lambda entries: "\n".join(textwrap.fill(f"{n}. {entry}", 50) for n, entry in enumerate(entries, 1)),
    "bulleted": lambda entries: "\n".join(f"- {entry}" for entry in entries),
    "in a paper": lambda entries: "In 2020 we began.\nReferences\n" + "\n".join(entries) + "\nAppendix\nIn 2021 more.",
}


def guess(raw):
    return guess_reference(raw, key="", file="", line=1)


def read(text):
    return read_bibliography("list.txt", text.encode())


@pytest.mark.parametrize("style", STYLES)
def test_the_parts_are_found_in_every_usual_style(style):
    found = guess(STYLES[style])
    assert (found.title, found.year, found.volume, found.kind in ("", "article")) == (TITLE, 2021, "12", True)
    assert found.venue.replace(".", "") in ("Journal of Coastal Computing", "J Coast Comput")
    assert list(map(family_name, found.authors)) == (["example"] if found.et_al else ["example", "sample", "muller"])


@pytest.mark.parametrize("layout", LAYOUTS)
def test_a_list_is_cut_into_its_entries(layout):
    for style, printed in STYLES.items():
        titles = [TITLE.replace("sparse", word) for word in ("small", "large", "noisy")]
        references, problems = read(LAYOUTS[layout]([printed.replace(TITLE, title) for title in titles]))
        assert ([reference.title for reference in references], problems) == (titles, []), style
        assert len({reference.key for reference in references}) == 3


@pytest.mark.parametrize(
    ("raw", "expected"),
    [
        (
            "张三, 李四, 等. 稀疏解码器的剪枝[J]. 示例学报, 2020, 43(1): 1-9.",
            {"title": "稀疏解码器的剪枝", "et_al": True},
        ),
        ("张三. 机器剪枝[M]. 北京: 示例出版社, 2016.", {"kind": "book", "year": 2016}),
        ("Example A. 2005. Pruning. Upper River: Prentice Hall PTR.", {"kind": "book", "venue": ""}),
        ("Ada Example. 2001. Pruning (2nd. ed.). Wiley, New York, NY.", {"kind": "book", "title": "Pruning"}),
        ("A. Example. Pruning decoders. PhD thesis, Example University, 1996.", {"kind": "phdthesis"}),
        (
            "Example Org. 2006. Tools. Retrieved June 7, 2019 from http://example.org/t",
            {"kind": "online", "year": 2006},
        ),
        ("Example, A.: Pruning. In: Li, B., Test, C. (eds.) ECCV 2020. pp. 5–8. Springer (2020)", {"venue": "ECCV"}),
        ("Ada Example. 2019. Pruning. In Proceedings of the 2019 Meeting, pages 1–2.", {"pages": "1", "kind": ""}),
        ("Example A (2012) Myth or fact? Pruning of sparse decoders. J Ex 3:1", {"venue": "J Ex"}),
        ("Example A (2000) Seals of Sable, Nova Scotia. J Zool 251:449", {"title": "Seals of Sable, Nova Scotia"}),
        ("Example, A.: Seals of Sable, Atmos. Chem. Phys., 7, 25–75, 2012.", {"title": "Seals of Sable"}),
        ("A. Example, B. Li, J. Anim. Ecol. 82 (2013) 1254.", {"authors": ("A. Example", "B. Li"), "title": ""}),
        ("Example AB, Test S. Queues of seals. J Ex. 2009;57:15.", {"title": "Queues of seals"}),
        ("H. Example, Thin layers (Wiley, New York, 1979).", {"kind": "book", "title": "Thin layers"}),
        ("Example H. Tidy Pruning. Journal of Examples. 2014;59(1):1–23.", {"title": "Tidy Pruning"}),
        ("Ada Example. 2013. Tidal Pruning of Models. IEEE Software 30, 3 (2013), 58–66.", {"venue": "IEEE Software"}),
        ("A. Example and B. Li, Phys. Rev. B 23, 4044 (2023).", {"title": "", "venue": "Phys. Rev. B", "year": 2023}),
        ("Example A. B., Li B., 2020, MNRAS, 491, 197", {"title": "", "volume": "491", "pages": "197"}),
        ("A. Example. Pruning. arXiv preprint arXiv:2001.04451v2, 2021.", {"arxiv": "2001.04451v2", "year": 2021}),
    ],
)
def test_other_kinds_of_entry(raw, expected):
    found = guess(raw)
    assert {name: getattr(found, name) for name in expected} == expected


def test_a_list_of_bare_identifiers_asserts_nothing_else():
    references, _ = read("10.1234/abc\nhttps://doi.org/10.1234/DEF\narXiv:2101.00001\n2101.00002\n")
    assert [reference.doi or reference.arxiv for reference in references] == [reference.key for reference in references]
    assert [(reference.raw, reference.title, reference.year) for reference in references] == [("", "", None)] * 4


def test_a_dash_stands_for_the_authors_before():
    references, _ = read(f"{STYLES['Chicago']}\n———. 2022. “More pruning.” Journal of Examples 1: 2.")
    assert (references[1].authors, references[1].title) == (references[0].authors, "More pruning")


def test_a_dash_may_stand_for_each_of_the_authors_before():
    references, _ = read(f"{STYLES['Chicago']}\n———, ———, and Di Test. 2022. “More pruning.” Journal of Examples 1: 2.")
    assert references[1].authors == (*references[0].authors[:2], "Di Test")


def test_line_breaks_are_undone_in_words_and_addresses():
    (found,), _ = read("[1] A. Example. Tidal prun-\ning. J. Ex., 2020. https://doi.org/10.1145/1188913.\n1188915")
    assert (found.title, found.doi) == ("Tidal pruning", "10.1145/1188913.1188915")


@pytest.mark.parametrize(
    ("text", "code"),
    [
        (f"{STYLES['APA']} {STYLES['APA']}", "joined_entries"),
        (f"[1] {STYLES['ACM']}\n[3] {STYLES['ACM']}", "missing_numbers"),
    ],
)
def test_an_entry_that_may_have_been_missed_is_reported(text, code):
    assert [problem.code for problem in read(text)[1]] == [code]
