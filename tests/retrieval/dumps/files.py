"""Works written out as the sources publish their dumps. Built from the formats' descriptions, not from real files."""

import csv
import gzip
import json
from datetime import date
from html.entities import codepoint2name

COLUMNS = """Record ID,Title,Subject,Institution,Journal,Publisher,Country,Author,URLS,ArticleType,RetractionDate,\
RetractionDOI,RetractionPubMedID,OriginalPaperDate,OriginalPaperDOI,OriginalPaperPubMedID,RetractionNature,Reason,\
Paywalled,Notes,""".split(",")  # noqa: SIM905
ENTITIES = {code: f"&{name};" for code, name in codepoint2name.items() if code < 256} | dict.fromkeys(range(32), " ")


def write_dblp(path, works, day=None):
    with gzip.open(path, "wt", compresslevel=1, encoding="ascii", errors="xmlcharrefreplace") as file:
        file.write('<?xml version="1.0" encoding="ISO-8859-1"?>\n<!DOCTYPE dblp SYSTEM "dblp.dtd">\n<dblp>\n')
        file.write('<www mdate="2009-06-10" key="homepages/1"><author>A Person</author><title>Home Page</title></www>')
        for number, work in enumerate(works):
            tag, place = ("inproceedings", "booktitle") if work.get("type") == "conference" else ("article", "journal")
            fields = [("author", name) for name in work["authors"]]
            fields += [("title", work["title"] + "."), ("year", work["year"]), (place, work.get("venue") or "CoRR")]
            fields += [("ee", f"https://doi.org/{work['doi']}")] if work.get("doi") else []
            fields += [("ee", f"https://arxiv.org/abs/{work.get('arxiv')}")] if not work.get("venue") else []
            body = "".join(f"<{name}>{str(value).translate(ENTITIES)}</{name}>\n" for name, value in fields)
            file.write(f'<{tag} mdate="{day or date.today()}" key="conf/x/{number}">\n{body}</{tag}>')
        file.write("\n</dblp>\n")
    return path


def write_arxiv(path, works, day=None):
    with path.open("w") as file:
        for work in works:
            year = int(work["arxiv"].rpartition("/")[2][:2])
            names = (name.rpartition(" ") for name in work["authors"])
            paper = {"id": work["arxiv"], "submitter": None, "title": work["title"], "comments": work.get("comment")}
            paper |= {"journal-ref": None, "doi": None, "abstract": work.get("abstract") or ""}
            paper["versions"] = [
                {"version": "v1", "created": f"Mon, 1 Mar {2000 + year - 100 * (year > 90)} 19:18 GMT"}
            ]
            paper["update_date"] = str(day or date.today())
            paper["authors_parsed"] = [[family, given, ""] for given, _, family in names]
            file.write(json.dumps(paper) + "\n")
    return path


def write_retractions(path, notices):
    """Each notice is a DOI, a nature and a day, and may end with other columns by name."""
    with path.open("w", newline="") as file:
        rows = csv.DictWriter(file, COLUMNS)
        rows.writeheader()
        for doi, nature, day, *more in notices:
            row = {"OriginalPaperDOI": doi, "RetractionNature": nature, "OriginalPaperPubMedID": 0}
            row |= {"RetractionDate": f"{day.month}/{day.day}/{day.year} 0:00", "RetractionDOI": "Unavailable"}
            rows.writerow(row | dict(*more) | {"Reason": "+Error in Data;", "Notes": "One line,\nand another"})
    return path
