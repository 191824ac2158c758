"""Hiding credentials in a command or a log: those whose values are known, and those that can be told by their form."""

import json
import re
import shlex
from base64 import b64encode
from collections.abc import Iterable, Mapping, Sequence
from urllib.parse import quote, quote_plus

MASK = "***"
QUOTES = "\"'"
SHORTEST_ANYWHERE = 6  # a shorter value, such as the 1 of MAX_TOKENS=1, is masked only where it stands alone
SECRET_VARIABLE = re.compile("KEY|TOKEN|SECRET|PASSWORD|PASSWD|PASSPHRASE|CREDENTIAL", re.IGNORECASE)

# An option's name must end in the word, so that --max-tokens, --tokenizer and --sort-key are left for the reader.
NAME = (
    r"(?:(?:api|access|secret|private|license|auth)[_-]?key|--key|token|secret|passw(?:or)?d|passphrase)"
    r"(?<!(?:bos|eos|pad|unk|sep|cls|per)[ _-]token)(?<!/token)"
)
VALUE = r"""(?P<secret>'"'"'[^'\n]*'"'"'|"[^"\n]*"|'[^'\n]*'|[^\s"'&;]+)"""
OPTION = re.compile(rf"(?=-)[\w.-]{{0,60}}?{NAME}", re.IGNORECASE)
FORMS = [
    re.compile(pattern)
    for pattern in (
        r"(?s)(?P<secret>-----BEGIN [A-Z ]{0,30}PRIVATE KEY-----.*?(?:-----END [A-Z ]{0,30}KEY-----|\Z))",
        r"://[^\s/:@]{0,200}:(?P<secret>[^\s/]{1,500})@",
        r"://(?P<secret>[\w-]{20,500})@",
        r"(?i)(?:authorization\W{1,5}(?:bearer|basic|token) +|bearer +(?=\S{16}))(?P<secret>[^\s\"']+)",
        r"(?:^|\s)(?:-u ?|--user[ =])[\"']?[\w.@-]{1,200}:(?!\d+\s)(?P<secret>[^\s\"']+)",
        rf"(?:{SECRET_VARIABLE.pattern})[A-Z0-9_]{{0,60}}={VALUE}",
        rf"(?i){NAME}[\"']?[ \t]{{0,9}}[=:][ \t]{{0,9}}{VALUE}",
        rf"(?i)(?<![^\s\"']){OPTION.pattern}[ \t]+(?!-){VALUE}",
        r"(?i)[_-]key[\"']?[ =:]{1,3}[\"']?(?=[a-z_-]{0,40}\d)(?P<secret>[\w+/=-]{16,})",
        r"(?i)[?&](?:key|sig|signature|x-amz-signature)=(?P<secret>[^\s\"'&]+)",
        r"(?<![\w-])(?P<secret>(?:sk-|gh[pousr]_|github_pat_|glpat-|xox[abprs]-|AIza)[\w-]{20,})",
        r"(?<![\w-])(?P<secret>hf_[A-Za-z0-9]{30,}|A[KS]IA[0-9A-Z]{16}|eyJ[\w-]{8,}\.eyJ[\w-]{8,}\.[\w-]*)",
    )
]


def secrets_in(environment: Mapping[str, str], arguments: Sequence[str] = ()) -> set[str]:
    """The values to hide wherever they turn up, in the spellings that programs print them in."""
    values = {value.strip() for name, value in environment.items() if SECRET_VARIABLE.search(name)}
    for before, argument in zip(["", *arguments], arguments, strict=False):
        name, _, value = argument.partition("=")
        is_variable = name.isidentifier() and name.isupper() and not re.fullmatch("-[a-z]*c", before)  # not a script
        if OPTION.fullmatch(before) and not argument.startswith("-"):
            values.add(argument)
        elif OPTION.fullmatch(name) or (is_variable and SECRET_VARIABLE.search(name)):
            values.add(value)
    for text in environment.values():  # such as the password in DATABASE_URL
        values |= {text[start:end] for start, end in _by_form(text) if end - start >= SHORTEST_ANYWHERE}
    line = " ".join(arguments)  # an option and its value show their form only together
    values |= {line[start:end] for start, end in _by_form(line)}
    return {spelling for value in values if value for spelling in _spellings(value)}


def _spellings(value: str) -> set[str]:
    if len(value) < SHORTEST_ANYWHERE:
        return {value}
    raw = value.encode(errors="replace")
    lines = [line.strip() for line in value.splitlines() if len(line.strip()) >= SHORTEST_ANYWHERE]
    escaped = [json.dumps(value)[1:-1], repr(value)[1:-1], value.replace("'", "'\"'\"'")]
    return {value, *lines, *escaped, quote(raw, safe=""), quote_plus(raw), b64encode(raw).decode().rstrip("=")}


def _by_form(text: str) -> list[tuple[int, int]]:
    spans = []
    for form in FORMS:
        for match in form.finditer(text):
            start = match.end("secret") - len(match["secret"].lstrip(QUOTES))
            spans.append((start, start + len(match["secret"].strip(QUOTES))))
    return [(start, end) for start, end in spans if start < end]


def _by_value(text: str, secret: str) -> list[tuple[int, int]]:
    pattern = re.escape(secret)
    if len(secret) < SHORTEST_ANYWHERE:
        pattern = rf"(?<!\w)(?<!\d\.){pattern}(?!\w|\.\d)"
    return [match.span() for match in re.finditer(pattern, text)] if secret in text else []


def masked(text: str, secrets: Iterable[str] = (), *, start: int = 0) -> str:
    """The text from `start` on. What comes before is searched too, so that the cut never leaves half of a secret."""
    parts, shown_to = list[str](), start
    for begin, end in sorted([*_by_form(text), *(span for secret in secrets for span in _by_value(text, secret))]):
        if end > shown_to:
            if begin > shown_to or not parts:
                parts += [text[shown_to:begin], MASK]
            shown_to = end
    return "".join([*parts, text[shown_to:]])


def masked_command(arguments: Sequence[str], secrets: Iterable[str]) -> str:
    """As it would be typed in a POSIX shell."""
    return shlex.join(masked(argument, secrets) for argument in arguments)
