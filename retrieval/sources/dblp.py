"""dblp: computer science by title, through its SPARQL endpoint. Its search API is closed to programs."""

import re
from collections import defaultdict
from collections.abc import Sequence
from itertools import takewhile

from retrieval.http import Reply, Request, ask
from retrieval.matching.identifiers import split_arxiv
from retrieval.matching.titles import main_titles, title_key
from retrieval.records import Record
from retrieval.sources.text import distinct, doi_and_arxiv, plain, printed, years

NAME = "dblp"
RECORDS = "https://dblp.org/rec/"
PREFIX_LENGTH, SHORTEST_PREFIX = 40, 16
MOST_IN_A_RANGE = 40
TOO_MUCH_WORK = (429, 500)  # how its engine reports that a query ran out of time or of memory
BRANCH = """{{ SELECT ?pub ?title WHERE {{
    ?pub dblp:title ?title . FILTER(?title >= "{}" && ?title < "{}") }} LIMIT {} }}"""
QUERY = """PREFIX dblp: <https://dblp.org/rdf/schema#>
SELECT ?pub ?title ?type ?venue ?year ?doi ?primary ?ord ?name WHERE {{
  {branches}
  ?pub dblp:bibtexType ?type .
  OPTIONAL {{ ?pub dblp:yearOfPublication ?year }}
  OPTIONAL {{ ?pub dblp:publishedIn ?venue }}
  OPTIONAL {{ ?pub dblp:doi ?doi }}
  OPTIONAL {{ ?pub dblp:primaryDocumentPage ?primary }}
  OPTIONAL {{ ?pub dblp:hasSignature ?signature .
    ?signature dblp:signatureOrdinal ?ord ; dblp:signatureDblpName ?name }}
}}"""


def by_titles(titles: Sequence[str]) -> dict[str, list[Record]]:
    """The records whose titles begin as these do. Ranges ignore case by no documented rule: a miss proves nothing."""
    starts = {title: _starts(title) for title in titles}
    wanted = sorted({start for own in starts.values() for start in own})
    if not wanted:
        return {title: [] for title in titles}
    literals = [start.replace('"', r"\"") for start in wanted]
    branches = (BRANCH.format(start, start[:-1] + chr(ord(start[-1]) + 1), MOST_IN_A_RANGE) for start in literals)
    form = {"query": QUERY.format(branches="\n  UNION ".join(branches))}
    overloaded = TOO_MUCH_WORK if len(titles) > 1 else ()
    request = Request(NAME, "/sparql", form=form, accept="application/sparql-results+json", overloaded=overloaded)
    records = ask(request, parse, attempts=2)
    keyed = [(title_key(record.title), record) for record in records]
    keys = {title: tuple(map(title_key, own)) for title, own in starts.items()}
    return {title: [record for key, record in keyed if key.startswith(keys[title])] for title in titles}


def parse(reply: Reply) -> list[Record]:
    """A record comes as one row for each of its authors."""
    rows_of: defaultdict[str, list[dict[str, str]]] = defaultdict(list)
    for binding in reply.json()["results"]["bindings"]:
        rows_of[binding["pub"]["value"]].append({name: term["value"] for name, term in binding.items()})
    return [_record(rows) for rows in rows_of.values()]


def without_homonym_number(name: str) -> str:
    return name[:-5] if name[-4:].isdigit() and name[-5:-4] == " " else name


def _starts(title: str) -> list[str]:
    """What to look for. It stops where dblp may spell the title otherwise, and holds no backslash."""
    text = title.lower().replace("’", "'").replace("‐", "-").replace("“", '"').replace("”", '"').strip()
    safe = "".join(takewhile(lambda character: character.isalnum() or character in """ -:,.'"?!()/+&*""", text))
    start = safe[:PREFIX_LENGTH]
    if main := next((len(main) for main in main_titles(title) if len(main) >= SHORTEST_PREFIX), None):
        start = start[:main]
    # The end of the range is the next character, which must be a letter or a digit too.
    start = re.sub(r"[^a-y0-8]+$", "", start)
    return [start] if len(start) >= min(SHORTEST_PREFIX, max(len(text) - 2, 4)) else []


def _record(rows: list[dict[str, str]]) -> Record:
    row = rows[0]
    doi, arxiv = doi_and_arxiv(row.get("doi"))
    names = {int(row["ord"]): without_homonym_number(plain(row["name"])) for row in rows if "name" in row}
    venues = distinct(row.get("venue") for row in rows)
    return Record(
        source=NAME,
        source_id=row["pub"].removeprefix(RECORDS),
        title=printed(row["title"]).removesuffix("."),
        kind="preprint" if "CoRR" in venues else row.get("type", "").rpartition("#")[2].lower(),
        authors=tuple(name for _, name in sorted(names.items())),
        years=years([row.get("year")]),
        venues=venues,
        doi=doi,
        arxiv=arxiv or split_arxiv(row.get("primary", ""))[0],
        url=row["pub"],
    )
