"""Sentences that Poppler's `pdftotext` takes from real PDFs are looked for in our text, as they are and altered.

A body sentence is chosen from Poppler's text alone, by its form: see `body_sentences`. `--misses` lists what failed.
Other PDFs can be named as arguments.
"""

import os
import random
import re
import subprocess
import sys
import time
from collections import Counter
from collections.abc import Callable, Iterator
from pathlib import Path

from ledger.quotations.quotes import find_quote
from ledger.quotations.texts import Text
from retrieval.extraction import extract_text

SENTENCE_END = re.compile(r"(?<=[a-z)\]][.?!])(?<!\bal\.)(?<!e\.g\.)(?<!i\.e\.) (?=[A-Z])")
# Each gives a pattern, and what one of its matches becomes.
ALTERATIONS: dict[str, tuple[str, Callable[[str], str]]] = {
    "negation added": (r"\b(?:is|are|was|were|can|do|does|will) ", lambda verb: f"{verb}not "),
    "negation dropped": (r"(?<= )(?:not|no|never) |(?<= )(?:un|non-)(?=[a-z]{5})", lambda _: ""),
    "word dropped": (r"(?<= )[a-z]{2,} ", lambda _: ""),
    "word changed": (r"(?<= )[a-z]{4,}(?= )", lambda word: f"un{word}"),
    "letter changed": (r"(?<=[a-z]{2})[a-y]", lambda letter: chr(ord(letter) + 1)),
    "words swapped": (r"(?<= )([a-z]+) (?!\1 )[a-z]+(?= )", lambda pair: " ".join(pair.split()[::-1])),
    "words joined": (r"(?<=[a-z]{2}) (?=[a-z]{2})", lambda _: ""),
    "digit changed": (r"[0-9]", lambda digit: str((int(digit) + 1) % 10)),
    "digit dropped": (r"(?<=[0-9])[0-9]", lambda _: ""),
    "point moved": (r"[0-9]\.[0-9]", lambda figure: figure.replace(".", "")),
    "sign added": (r"(?<=[a-z] )[0-9]", lambda digit: f"-{digit}"),
    "sign changed": (r"[<>≤≥+−±%=]", lambda sign: "<" if sign == ">" else ">"),
    "sign dropped": (r"[<>≤≥+−±%=]", lambda _: ""),
}


def body_sentences(poppler: str) -> Iterator[str]:
    """From a capital to a full stop within one paragraph, 8 to 60 words, mostly lower case, before the references."""
    body = re.split(r"\n\f?(?:References|REFERENCES)\n", poppler)[0]
    for paragraph in re.split(r"\n\n|\f", body):
        for sentence in SENTENCE_END.split(" ".join(paragraph.split())):
            words = sentence.split()
            is_prose = 2 * sum(word.isalpha() and word.islower() for word in words) > len(words)
            if 8 <= len(words) <= 60 and is_prose and sentence[0].isupper() and sentence[-1] == ".":
                yield sentence


def altered(sentence: str, chance: random.Random) -> Iterator[tuple[str, str]]:
    for name, (pattern, change) in ALTERATIONS.items():
        if places := list(re.finditer(pattern, sentence)):
            place = chance.choice(places)
            yield name, sentence[: place.start()] + change(place[0]) + sentence[place.end() :]


def measure(path: Path, show_misses: bool) -> Counter[str]:
    poppler = subprocess.run(["pdftotext", path, "-"], capture_output=True, text=True, check=True).stdout
    started = time.perf_counter()
    pdf = extract_text(path.read_bytes())
    reading = time.perf_counter() - started
    text, chance, counts = Text(pdf.pages, pdf.labels), random.Random(0), Counter[str]()
    sentences = list(dict.fromkeys(body_sentences(poppler)))
    running = " ".join(poppler.split())
    for sentence in sentences:
        anchor = find_quote(text, sentence, None)
        counts.update(sentences=1, found=anchor.found)
        if show_misses and not anchor.found:
            print(f"  missed: {anchor.difference or sentence}")
        for name, quote in altered(sentence, chance):
            if quote not in running:  # the paper may say that too
                anchor = find_quote(text, quote, None)
                counts.update(altered=1, accepted=anchor.found, marked=bool(anchor.difference))
                if anchor.found:
                    print(f"  ACCEPTED, {name}: {quote}\n    for: {anchor.passage}")
    print(f"{path.name[:42]:42} {summary(counts)}; {len(pdf.pages)} pages read in {reading:.1f} s")
    return counts


def summary(counts: Counter[str]) -> str:
    found = f"found {counts['found']:4} of {counts['sentences']:4} ({counts['found'] / (counts['sentences'] or 1):.1%})"
    return f"{found}; accepted {counts['accepted']} of {counts['altered']} altered"


def main() -> None:
    named = [Path(argument) for argument in sys.argv[1:] if argument != "--misses"]
    paths = named or sorted(Path(os.environ["REGISTRY_TEST_SHARED"], "samples", "pdfs").glob("*.pdf"))
    total = sum((measure(path, "--misses" in sys.argv) for path in paths), Counter[str]())
    print(f"{'all':42} {summary(total)}, with the nearest passage shown for {total['marked']}")


if __name__ == "__main__":
    main()
