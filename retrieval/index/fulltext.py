"""Full-text search over the records: FTS5 on SQLite, a GIN index of lexemes on PostgreSQL.

Both are given the same terms and only pick candidates. One formula then ranks those, so the two agree.
"""

from collections.abc import Sequence
from typing import Any

from django.db import connection

from retrieval.index.models import IndexedRecord
from retrieval.matching.terms import TITLE_WEIGHT, RecordTerms, TermFrequencies, text_scores

CANDIDATES = 200
RARE_ENOUGH = 20_000  # postings that one search may read. Past that, commoner terms only help to rank
LEXEMES = "array_to_tsvector(string_to_array(btrim(title_terms || ' ' || body_terms), ' '))"
FORGET = (
    "INSERT INTO index_text (index_text, rowid, title_terms, body_terms)"
    " VALUES ('delete', old.id, old.title_terms, old.body_terms);"
)
LEARN = "INSERT INTO index_text (rowid, title_terms, body_terms) VALUES (new.id, new.title_terms, new.body_terms);"
SCHEMA = {
    "sqlite": [
        "CREATE VIRTUAL TABLE IF NOT EXISTS index_text USING"
        " fts5(title_terms, body_terms, content=index_indexedrecord, content_rowid=id, tokenize=ascii)",
        "CREATE VIRTUAL TABLE IF NOT EXISTS index_terms USING fts5vocab(index_text, row)",
        f"CREATE TRIGGER IF NOT EXISTS index_added AFTER INSERT ON index_indexedrecord BEGIN {LEARN} END",
        f"CREATE TRIGGER IF NOT EXISTS index_changed AFTER UPDATE ON index_indexedrecord BEGIN {FORGET} {LEARN} END",
        f"CREATE TRIGGER IF NOT EXISTS index_removed AFTER DELETE ON index_indexedrecord BEGIN {FORGET} END",
    ],
    "postgresql": [f"CREATE INDEX IF NOT EXISTS index_text ON index_indexedrecord USING gin (({LEXEMES}))"],
}
WITHIN = "last_day >= %s AND first_day <= %s"


def install() -> None:
    if IndexedRecord._meta.db_table in connection.introspection.table_names():
        with connection.cursor() as cursor:
            for statement in SCHEMA[connection.vendor]:
                cursor.execute(statement)


def rarity_of(asked: Sequence[str]) -> TermFrequencies:
    distinct = list(set(asked))
    if connection.vendor == "sqlite":
        marks = ", ".join(["%s"] * len(distinct))
        counts = _rows(f"SELECT term, doc FROM index_terms WHERE term IN ({marks})", *distinct)
    else:
        holders = f"SELECT count(*) FROM index_indexedrecord WHERE {LEXEMES} @@ quote_literal(term)::tsquery"
        counts = _rows(f"SELECT term, ({holders}) FROM unnest(%s::text[]) term", distinct)
    return TermFrequencies(IndexedRecord.objects.count(), dict(counts))


def find(asked: Sequence[str], phrases: Sequence[str], first_day: str = "", last_day: str = "") -> list[str]:
    """The names of records that hold every phrase and any term, best first. A phrase is terms joined by spaces."""
    rarity = rarity_of(asked)
    leads = _rarest(asked, rarity)
    if not leads:
        return []
    days = [first_day or "0", last_day or "9999-12-31"] if first_day or last_day else []
    choose = _choose_on_sqlite if connection.vendor == "sqlite" else _choose_on_postgresql
    rows = choose(leads, phrases, rarity, days)
    scores = text_scores(asked, [RecordTerms(*text) for _, *text in rows], rarity)
    return [name for _, name in sorted((-score, row[0]) for score, row in zip(scores, rows, strict=True))]


def _rarest(asked: Sequence[str], rarity: TermFrequencies) -> list[str]:
    leads, postings = list[str](), 0
    for holders, term in sorted((rarity.holders.get(term, 0), term) for term in set(asked)):
        postings += holders
        if holders and (postings <= RARE_ENOUGH or len(leads) < 3):
            leads.append(term)
    return leads


def _choose_on_sqlite(leads: list[str], phrases: Sequence[str], rarity: TermFrequencies, days: list[str]) -> list[Any]:
    any_lead = " OR ".join(f'"{term}"' for term in leads)
    match = " AND ".join([f"({any_lead})", *(f'"{phrase}"' for phrase in phrases)])
    dated = f"JOIN index_indexedrecord ON id = index_text.rowid AND {WITHIN}" if days else ""
    best = f"""SELECT index_text.rowid FROM index_text {dated} WHERE index_text MATCH %s
        ORDER BY bm25(index_text, {TITLE_WEIGHT}, 1) LIMIT {CANDIDATES}"""
    return _rows(f"SELECT name, title_terms, body_terms FROM index_indexedrecord WHERE id IN ({best})", *days, match)


def _choose_on_postgresql(
    leads: list[str], phrases: Sequence[str], rarity: TermFrequencies, days: list[str]
) -> list[Any]:
    """Its own ranking ignores how rare a term is, so candidates are those whose terms weigh most."""
    holds_phrase = " AND strpos(' ' || title_terms || ' | ' || body_terms || ' ', %s) > 0"
    conditions = (f"AND {WITHIN}" if days else "") + holds_phrase * len(phrases)
    best = f"""SELECT id FROM unnest(%s::text[], %s::float[]) asked (term, weight), LATERAL (
            SELECT id, 1 + sign(strpos(' ' || title_terms || ' ', ' ' || term || ' ')) / 2 AS boost
            FROM index_indexedrecord
            WHERE {LEXEMES} @@ quote_literal(term)::tsquery {conditions} OFFSET 0
        ) holders GROUP BY id ORDER BY sum(weight * boost) DESC, id LIMIT {CANDIDATES}"""
    values = (leads, list(map(rarity.of, leads)), *days, *(f" {phrase} " for phrase in phrases))
    return _rows(f"SELECT name, title_terms, body_terms FROM index_indexedrecord WHERE id IN ({best})", *values)


def _rows(statement: str, *values: Any) -> list[Any]:
    with connection.cursor() as cursor:
        cursor.execute(statement, values)
        return list(cursor.fetchall())
