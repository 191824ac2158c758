"""Numbers that are stored as text: 0.91, 91%, 1,982, 0,91, 0.45***, (0.12) and 0.91 ± 0.02."""

import re

DIGITS = r"[-+]?(?:\d+\.?\d*|\.\d+)(?:[eE][-+]?\d+)?"
STORED = re.compile(
    rf"[(\[]?[$€£]?(?P<value>{DIGITS}) ?(?P<unit>%|[mµun]?s|[x×]|[KMG]i?B)?[)\]]?[*†+]{{0,4}}"
    rf"(?: ?(?:±|\+/?-|\\pm|\() ?(?P<spread>{DIGITS}) ?%?\)?)?"
)
THOUSANDS = re.compile(r"(?<=\d)[, \u202f\u2009'](?=\d{3}(?!\d))")
TRUTH = {"true": 1.0, "false": 0.0}
MISSING = frozenset(["", "na", "n/a", "nan", "null", "none", "-", "--", "–", "—", ".", "#n/a", "#div/0!"])


def stored_numbers(text: str, *, decimal_comma: bool = False) -> dict[str, float]:
    """The text's numbers, each by what it adds to its column's name. Empty if the text is not a number."""
    text = text.strip().replace("−", "-")
    if text.lower() in TRUTH:
        return {"": TRUTH[text.lower()]}
    if decimal_comma and "," in text:
        text = text.replace(".", "").replace(",", ".")
    found = STORED.fullmatch(THOUSANDS.sub("", text)) if len(text) < 60 else None
    if not found:
        return {}
    unit = f" {found['unit']}" if found["unit"] else ""
    numbers = {unit: float(found["value"])}
    if found["spread"]:
        numbers[f"{unit} ±"] = float(found["spread"])
    return numbers
