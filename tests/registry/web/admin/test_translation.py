"""The Simplified Chinese catalogue. docs/admin.md says how to renew it."""

import gettext
import io
import re
from pathlib import Path

from babel.messages.extract import extract
from babel.messages.pofile import read_po
from django.utils.translation.template import templatize

import registry

ROOT = Path(registry.__file__).parents[1]
CATALOGUE = ROOT / "registry/locale/zh_Hans/LC_MESSAGES/django.po"
KEYWORDS = {"_": None, "gettext": None, "gettext_lazy": None, "ngettext": (1, 2)}


def marked_strings():
    sources = [path.read_text() for folder in ("registry", "ledger") for path in (ROOT / folder).rglob("*.py")]
    sources = [source for source in sources if "gettext" in source]
    for template in (ROOT / "templates/admin").rglob("*.html"):
        sources += [line.strip() for line in templatize(template.read_text()).splitlines() if "(" in line]
    found = (extract("python", io.BytesIO(source.encode()), KEYWORDS) for source in sources)
    return {message for messages in found for _, message, _, _ in messages}


def translations():
    with CATALOGUE.open("rb") as stream:
        return [message for message in read_po(stream) if message.id and message.string and not message.fuzzy]


def first(text):
    return text if isinstance(text, str) else text[0]


def test_every_marked_string_is_translated_and_nothing_else():
    assert marked_strings() == {message.id for message in translations()}


def test_the_compiled_catalogue_is_current_and_keeps_every_placeholder():
    with CATALOGUE.with_suffix(".mo").open("rb") as stream:
        compiled = gettext.GNUTranslations(stream)
    for message in translations():
        chinese = compiled.ngettext(*message.id, 2) if message.pluralizable else compiled.gettext(message.id)
        assert chinese == first(message.string)
        assert set(re.findall(r"%\(\w+\)\w", chinese)) == set(re.findall(r"%\(\w+\)\w", first(message.id)))


def test_a_chinese_browser_gets_chinese_marked_as_model_made_and_can_switch(owner, visit):
    client = visit(owner, headers={"Accept-Language": "zh-CN,zh;q=0.9"})
    page = client.get("/admin/").text
    assert ('lang="zh-hans"' in page, "哪些稿件可以投出" in page, "由语言模型" in page) == (True, True, True)
    client.post("/admin/language/", {"language": "en"})
    assert "What can go out?" in client.get("/admin/").text
