import json

import pytest

from registry_common.errors import Refusal
from retrieval.index.loading import load_bibliography
from tests.retrieval.search.test_search import TIDAL, titles

BIBTEX = r"""
@string{oceans = "Journal of Oceans"}
@article{ice, title = {Melting {G}laciers}, author = {M{\"u}ller, Jo}, year = 2020, journal = oceans,
  abstract = {Ice loses 5\% a year to warm fjords.}}
@misc{untitled, author = {No One}}
@book{snow, title = {高山冰川融化研究}, author = {王小明}, year = 2018}
"""
FILES = {
    "a.bib": "@article{a, title={Tides}, author={A B}, abstract={The moon pulls.}}",
    "a.json": json.dumps([{"id": "a", "title": "Tides", "abstract": "The moon pulls."}]),
    "a.ris": "TY  - JOUR\nTI  - Tides\nAB  - The moon\npulls.\nER  - \n",
}


@pytest.fixture
def load(tmp_path, db):
    def run(text, name="library.bib", encoding="utf-8"):
        (tmp_path / name).write_text(text, encoding)
        return load_bibliography(tmp_path / name)

    return run


@pytest.fixture
def local(call):
    return lambda query, **more: call("academic_search", queries=[query], sources=["local"], detail="full", **more)


@pytest.mark.parametrize("name", FILES)
@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_each_format_is_found_by_its_abstract(load, local, name, encoding):
    load(FILES[name], name, encoding)
    [paper] = local("does the moon pull the sea?")["papers"]
    assert (paper["title"], paper["abstract"], paper["retracted"]) == ("Tides", "The moon pulls.", None)


@pytest.mark.parametrize(
    ("query", "found"),
    [
        ("muller", ["Melting Glaciers"]),
        ("冰川", ["高山冰川融化研究"]),
        ('"warm fjord" volcano', ["Melting Glaciers"]),
        ('"fjords warm" ice', []),
        ("ice NOT fjords", []),
        ("the of", []),
        ("ice'; NEAR(\" * ^ : \\ %s", ["Melting Glaciers"]),
    ],
)
def test_queries(load, local, query, found):
    load(BIBTEX)
    assert titles(local(query)) == found


def test_rare_words_and_titles_count_most(load, local):
    entries = [{"id": n, "title": f"Study {n} of cells", "abstract": "Cells grow. Cells divide."} for n in range(300)]
    entries += [
        {"id": "b", "title": "A note", "abstract": "On newts."},
        {"id": "t", "title": "Newts", "abstract": "Hi"},
    ]
    load(json.dumps(entries), "a.json")
    assert titles(local("cells of newts"))[:2] == ["Newts", "A note"]


def test_loading_again_adds_nothing_and_takes_a_new_abstract(load, local):
    first, second = load(BIBTEX), load(BIBTEX.replace("fjords", "currents"))
    assert (first.records, first.new, second.new) == (2, 2, 0)
    assert [problem.line for problem in first.problems] == [5]
    assert (titles(local("fjords")), titles(local("currents"))) == ([], ["Melting Glaciers"])


def test_a_loaded_entry_vouches_for_nothing(sources, load, local, call):
    load("@article{a, title={Invented Tides of Mars}, author={A Nobody}, year=2020, journal={Nature}, abstract={So.}}")
    paper = call("paper_ingest", work_id=local("mars")["papers"][0]["work_id"])
    assert (paper["verdict"], paper["evidence_level"]) == ("NOT_FOUND", "record")


def test_a_loaded_entry_changes_nothing_that_a_source_says(sources, load, local, call):
    sources.add(**TIDAL | {"abstract": None})
    load(f"""
        @article{{a, title={{{TIDAL["title"]}}}, author={{Ada Example and Bo Sample}}, year=1999, journal={{Nature}},
          doi={{{TIDAL["doi"]}}}, abstract={{Words that it never said.}}}}
        @article{{b, title={{Tidal Newts}}, author={{Cy Other}}, doi={{{TIDAL["doi"]}}}}}""")
    [hit] = call("academic_search", queries=["tidal"], detail="full")["papers"]
    assert (hit["year"], hit["venue"], hit["field_sources"]["abstract"]) == (2022, TIDAL["venue"], "local")
    assert call("paper_ingest", work_id=hit["work_id"])["evidence_level"] == "record"
    assert sorted(titles(local("tidal"))) == ["Tidal Newts", TIDAL["title"]]


def test_what_a_check_fetched_is_found(sources, call, local):
    sources.add(**TIDAL)
    call("ref_verify", identifier=TIDAL["doi"])
    assert titles(local("waves")) == [TIDAL["title"]]


def test_a_file_with_no_entries_is_refused(load):
    with pytest.raises(Refusal, match="no entry"):
        load("Dear reader", "letter.txt")


def test_the_command(instance):
    (instance.folder / "a.bib").write_text(BIBTEX, "utf-8")
    assert instance.run("index", "load", "a.bib", "absent.bib").returncode == 2
    done = instance.run("index", "load", "a.bib")
    assert (done.returncode, done.stdout) == (1, "a.bib: loaded 2 entries, 2 of them new. 1 could not be read.\n")
    assert "a.bib:5" in done.stderr
    assert titles(instance.call("academic_search", queries=["fjord"], sources=["local"])) == ["Melting Glaciers"]


def test_a_conference_paper_and_its_journal_version_are_both_kept(load, local):
    entry = "@article{%s, title={Melting Glaciers}, author={Jo Frost}, year=2020, journal={%s}}\n"
    load(entry % ("a", "Journal of Oceans") + entry % ("b", "Conference on Sand"))
    assert local("glaciers")["unique_candidates"] == 2
