"""A reading note: its questions, and its page in the evidence folder."""

from ledger.rules.markdown import literal
from retrieval.records import Json

QUESTIONS = {
    "problem": "What problem does it address?",
    "method": "What is its method?",
    "evidence": "What is its evidence?",
    "limits": "What are its limits?",
}


def note_page(title: str, answers: list[Json]) -> str:
    parts = [f"# {literal(title)}"]
    for row in answers:
        state = "" if row["anchored"] else f" **Not anchored:** {literal(row['message'])}"
        anchor = f"> {literal(row['quote'])}\n\n{literal(row['locator'])}.{state}"
        parts += [f"## {QUESTIONS[row['question']]}", literal(row["answer"]), anchor]
    return "\n\n".join(parts) + "\n"
