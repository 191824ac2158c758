"""Loading dumps, replacing them, and refusing those that are not whole."""

import gzip
import json
import os
from datetime import date, timedelta

import pytest

from registry import tasks
from registry_common.errors import Refusal
from retrieval.dumps import table
from retrieval.dumps.loading import changed_dumps, load_dump, source_of
from retrieval.models import Dump, DumpPart
from tests.retrieval.dumps.files import write_arxiv, write_dblp, write_retractions
from tests.retrieval.verify.works import JOURNAL, TITLE

DAY = date(2026, 3, 2)


def works(count):
    return [JOURNAL | {"title": f"Tide {n}", "doi": f"10.5555/{n}", "arxiv": f"2103.{n:05}"} for n in range(count)]


WRITERS = {
    "dblp": lambda folder, count: write_dblp(folder / "dblp.xml.gz", works(count), DAY),
    "arxiv": lambda folder, count: write_arxiv(folder / "arxiv.json", works(count), DAY),
    "retraction-watch": lambda folder, count: write_retractions(
        folder / "watch.csv", [(work["doi"], "Retraction", DAY) for work in works(count)]
    ),
}


@pytest.mark.parametrize("source", WRITERS)
def test_every_record_is_found_again(db, tmp_path, source):
    path = WRITERS[source](tmp_path, 200)
    dump, field = load_dump(path, source_of(path)), "arxiv" if source == "arxiv" else "doi"
    found = table.find(dump, {f"{field} {work[field]}" for work in works(250)})
    assert (str(dump), dump.records) == (f"{source} dump {DAY}", 200)
    assert {key: len(own) for key, own in found.items()} == {f"{field} {work[field]}": 1 for work in works(200)}


@pytest.mark.parametrize("source", WRITERS)
@pytest.mark.parametrize("damage", ["cut", "cut between records", "a challenge", "empty"])
def test_a_damaged_file_replaces_nothing(db, tmp_path, source, damage):
    path = WRITERS[source](tmp_path, 200)
    good, parts, whole = load_dump(path, source), DumpPart.objects.count(), path.read_bytes()
    if damage == "cut between records":
        WRITERS[source](tmp_path, 150)
    else:
        path.write_bytes({"cut": whole[:-30], "a challenge": b"<html>\nAre you a robot?\n", "empty": b""}[damage])
    with pytest.raises(Refusal, match="Nothing was replaced"):
        load_dump(path, source)
    assert (list(Dump.objects.all()), DumpPart.objects.count()) == ([good], parts)


def test_a_new_dump_takes_the_place_of_the_old(db, tmp_path):
    load_dump(WRITERS["dblp"](tmp_path, 200), "dblp")
    new = load_dump(WRITERS["dblp"](tmp_path, 10), "dblp", smaller=True)
    assert (list(Dump.objects.all()), table.find(new, {"doi 10.5555/100"})) == ([new], {})


def test_dblps_own_spellings_are_undone(db, tmp_path):
    path = tmp_path / "dblp.xml"
    path.write_text(
        '<?xml version="1.0" encoding="ISO-8859-1"?><!DOCTYPE dblp SYSTEM "dblp.dtd"><dblp>'
        '<article mdate="2020-01-01" key="a"><author>J&uuml;rgen Sample 0002</author><author>Zoë Example</author>'
        "<title>H<sub>2</sub>O &amp; <i>Tides</i>.</title><journal>CoRR</journal><volume>abs/2103.00017</volume>"
        "<ee>https://doi.org/10.48550/arXiv.2103.00017</ee></article>"
        '<article key="b" publtype="withdrawn"><title>Taken Back.</title></article></dblp>',
        encoding="latin-1",
    )
    [record] = table.every_record(load_dump(path, "dblp"), "dblp dump")
    assert (record.title, record.authors) == ("H2O & Tides", ("Jürgen Sample", "Zoë Example"))
    assert (record.kind, record.arxiv, record.doi) == ("preprint", "2103.00017", "")


def test_a_notice_dated_ahead_does_not_make_an_old_file_fresh(db, tmp_path):
    notices = [("10.5555/1", "Retraction", DAY), ("10.5555/2", "Retraction", date.today() + timedelta(days=60))]
    assert load_dump(write_retractions(tmp_path / "watch.csv", notices), "retraction-watch").date == DAY


def test_a_release_is_dated_by_its_name(db, tmp_path):
    assert load_dump(write_dblp(tmp_path / "dblp-2026-04-01.xml.gz", works(1), DAY), "dblp").date == date(2026, 4, 1)


def test_beat_loads_a_file_that_has_changed_and_tries_a_broken_one_once(transactional_db, tmp_path):
    path = WRITERS["dblp"](tmp_path, 10)
    load_dump(path, "dblp")
    os.utime(WRITERS["dblp"](tmp_path, 12), (2e9, 2e9))
    tasks.reload_dumps()
    path.write_bytes(gzip.compress(b"<dblp><article>"))
    assert changed_dumps()
    tasks.reload_dumps()
    assert ([dump.records for dump in Dump.objects.all()], changed_dumps()) == ([12], [])


def test_the_command_loads_a_dump_for_checks_and_for_search(instance, sources):
    write_dblp(instance.folder / "dblp.xml.gz", [JOURNAL], DAY)
    assert f"1 records as dblp dump {DAY}" in instance.run("index", "load", "dblp.xml.gz").stdout
    fields = f"title={{{TITLE}}}, author={{{' and '.join(JOURNAL['authors'])}}}, journal={{{JOURNAL['venue']}}}"
    (instance.folder / "refs.bib").write_text(f"@article{{a, {fields}, year=2021}}", encoding="utf-8")
    checked = instance.run("check", "refs.bib")
    assert (checked.returncode, checked.stdout) == (0, f"1 reference: 1 VERIFIED. Local index: dblp dump {DAY}.\n")
    assert TITLE in json.dumps(instance.call("academic_search", queries=["harbour pruning"], sources=["local"]))
    assert not sources.requests()
