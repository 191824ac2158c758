"""What authors leave in a text for later."""

import re
from collections.abc import Collection, Iterable

PLACEHOLDER = re.compile(
    r"(?<![A-Za-z\d_/“\"‘])(?:TODO|FIXME|TBD|TBA|AUTHOR_INPUT_NEEDED|(?<!\d,)XXX+"
    r"|(?i:x+\.x+(?= ?%)|xx(?= ?%))|XX\.X+|X\.XX+)"
    r"(?![A-Za-z\d_/”’])(?![ -](?:comments?|lists?|tags?|markers?|spin|chain|model|Heisenberg|syndrome)\b)"
    r"|(?<![\w?])\?\?+|\[\?\]"
    r"|(?i:\btodo:|\blorem ipsum(?![”\"’])|\[(?:citation needed|cite|refs?|(?:insert|add|fill in) [^][]{1,80})\])"
    r"|待补充|待填写|[【（(\[]待定[】）)\]]"
)
ABBREVIATION = re.compile(r"\((TB[DA])s?\)")


def terms_of_art(title: str, sentences: Iterable[str]) -> set[str]:
    """Those that this text uses as words: in its title, or spelt out, as in "tick-borne disease (TBD)"."""
    terms = set(PLACEHOLDER.findall(title)) if len(title.split()) > 3 and "TODO:" not in title else set()
    for sentence in sentences:
        for match in ABBREVIATION.finditer(sentence):
            words = re.findall(r"\w+", sentence[max(0, match.start() - 80) : match.start()].upper())[-3:]
            if "".join(word[0] for word in words) == match[1] and words[0] != "TO":
                terms.add(match[1])
    return terms


def placeholders_in(text: str, terms: Collection[str] = ()) -> list[str]:
    return [found for found in dict.fromkeys(PLACEHOLDER.findall(text)) if found not in terms]
