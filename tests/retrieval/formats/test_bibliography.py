"""RIS, CSL-JSON, YAML and .bbl files, and telling a file's format."""

import json

import pytest

from registry_common.errors import Refusal
from tests.fixtures.reading import read_bibliography

RIS = """TY  - JOUR
AU  - Müller, Ada
AU  - Li, Bo
TI  - Tidal pruning
  of decoders
JO  - J. Ex.
T2  - Journal of Examples
PY  - 2020/03/01/
DO  - 10.1234/tidal
ID  - tidal
ER  -
"""
ITEM = {
    "id": "tidal",
    "type": "article-journal",
    "title": "Tidal <i>pruning</i> of decoders",
    "author": [{"family": "Müller", "given": "Ada"}, {"family": "Li", "given": "Bo"}],
    "container-title": "Journal of Examples",
    "issued": {"date-parts": [["2020", 3]]},
    "DOI": "10.1234/tidal",
}
HAYAGRIVA = """tidal:
  type: article
  title: "{Tidal} pruning of decoders"
  author: ["Müller, Ada", "Li, Bo"]
  date: 2020-03-01
  serial-number: {doi: 10.1234/tidal}
  parent: {type: periodical, title: Journal of Examples}
"""
BIBER = r"""\entry{tidal}{article}{}
  \name{author}{2}{}{%
    {{hash=1}{%
       family={M\"{u}ller},
       given={Ada}}}%
    {{hash=2}{%
       family={Li},
       given={Bo},
       giveni={B\bibinitperiod}}}%
  }
  \field{journaltitle}{Journal of Examples}
  \field{title}{Tidal pruning of decoders}
  \field{year}{2020}
  \verb{doi}
  \verb 10.1234/tidal
  \endverb
\endentry
""".replace("given={Ada}}}%", "given={Ada},\n       giveni={A\\bibinitperiod}}}%")
AMSREFS = r"""\bib{tidal}{article}{author={M\"uller, Ada}, author={Li, Bo}, title={Tidal pruning of decoders},
  journal={Journal of Examples}, date={2020}, doi={10.1234/tidal},}"""


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("refs.ris", RIS),
        ("export.txt", RIS),
        ("dashes.ris", RIS.replace("  -", "  –")),
        ("refs.json", json.dumps([ITEM], indent=2)),
        ("one.json", json.dumps(ITEM)),
        ("wrapped.json", json.dumps({"items": [ITEM]})),
        ("csl.yaml", f"references:\n- {json.dumps(ITEM)}\n"),
        ("hayagriva.yml", HAYAGRIVA),
        ("biber.bbl", BIBER * 2),
        ("amsrefs.bbl", AMSREFS),
    ],
)
def test_every_format_gives_the_same_reference(name, text):
    (found,), problems = read_bibliography(name, text.encode())
    assert (found.key, found.kind, found.title, found.year) == ("tidal", "article", "Tidal pruning of decoders", 2020)
    assert (found.authors, found.venue) == (("Müller, Ada", "Li, Bo"), "Journal of Examples")
    assert (found.doi, problems) == ("10.1234/tidal", [])


@pytest.mark.parametrize(
    "item",
    [
        r"\bibitem[M\"uller(2020)]{tidal} A.~M\"uller. \newblock Tidal pruning. \newblock {\em J. Ex.}, 3:1, 2020.",
        r"\bibitem{tidal} \bibinfo{person}{Ada M\"uller}. 2020. \showarticletitle{Tidal pruning}. \emph{J. Ex.} 3",
        r"\harvarditem{M\"uller}{2020}{tidal} M\"uller, A. \harvardyearleft 2020\harvardyearright, `Tidal pruning', J.",
        r"\bibitem{tidal}\APACinsertmetastar{tidal}M\"uller, A. \APACrefYearMonthDay{2020}{}{}."
        r" \APACrefatitle{Tidal Pruning}{Tidal pruning}. \APACjournalVolNumPages{J. Ex.}{3}{}{1}.",
    ],
)
def test_a_typeset_item_is_read_as_it_prints(item):
    text = f"\\begin{{thebibliography}}{{9}}\n{item}\n\\end{{thebibliography}}"
    (found,), _ = read_bibliography("paper.bbl", text.encode())
    assert (found.key, found.line, found.title, found.year) == ("tidal", 2, "Tidal pruning", 2020)
    assert "Müller" in found.authors[0]


def test_ris_records_are_found_without_their_last_tag_and_under_repeated_ids():
    references, _ = read_bibliography("refs.ris", (RIS.replace("ER  -\n", "") + RIS).encode())
    assert [(reference.key, reference.line) for reference in references] == [("tidal", 1), ("line-11", 11)]


def test_a_broken_json_item_spoils_no_other():
    text = json.dumps([ITEM, ITEM | {"id": "BAD"}, ITEM | {"id": "next"}, {"id": "empty"}], indent=2)
    references, problems = read_bibliography("refs.json", text.replace('"BAD"', "BAD").encode())
    assert [reference.key for reference in references] == ["tidal", "next"]
    assert [problem.code for problem in problems] == ["broken_entry"] * 2


@pytest.mark.parametrize(
    ("text", "named"),
    [
        ("PMID- 123456\nDP  - 2020 Jan\nTI  - A title.\n", "PubMed"),
        ("%0 Journal Article\n%T A title\n%D 2020\n", "EndNote"),
        ("{\\rtf1\\ansi Smith 2020}", "RTF"),
        ("<?xml version='1.0'?><year>2020</year>", "XML"),
        ("Key,Year,Author,Title\nA,2020,Smith,A title\n", "a table"),
    ],
)
def test_a_format_that_is_not_read_is_named_and_not_taken_for_a_typed_list(text, named):
    with pytest.raises(Refusal, match=named):
        read_bibliography("export.txt", text.encode())
