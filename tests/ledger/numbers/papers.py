"""Small papers in Markdown, audited against small results."""

from ledger.manuscripts.parts import Submission
from ledger.manuscripts.reading import read_submission
from ledger.numbers import audit_numbers, trace_numbers
from ledger.results import read_results

BIBLIOGRAPHY = b"@article{smith, author = {Ada Smith}, title = {Earlier Work}, journal = {Examples}, year = 2020}"


def paper(text):
    source = f"---\nbibliography: refs.bib\n---\n\n{text}\n\n# End\n\nSee [@smith].\n"
    return read_submission(Submission({"paper.md": source.encode(), "refs.bib": BIBLIOGRAPHY}, "paper.md"))


def table(*rows, caption=""):
    head, *body = (f"| {row} |" for row in rows)
    rule = "|---" * (head.count("|") - 1) + "|"
    return "\n".join([head, rule, *body, f"\nTable: {caption}" if caption else "", ""])


def traced(text, files, pins=()):
    results = read_results({name: data.encode() if isinstance(data, str) else data for name, data in files.items()})
    return trace_numbers(paper(text), results, pins)


def audited(text, files=None, pins=()):
    return audit_numbers(paper(text), [traced(text, files or {}, pins)])


def statuses(text, files=None):
    return {finding.text: finding.status for finding in audited(text, files)}


def conflicts(text, files=None):
    return [finding.text for finding in audited(text, files) if finding.status == "conflict"]
