"""The Simplified Chinese catalogue. docs/admin.md says how to renew it."""

import ast
import gettext
import io
import re
from pathlib import Path

from babel.messages.extract import extract
from babel.messages.pofile import read_po
from django.utils import translation
from django.utils.translation.template import templatize

import registry
from registry.reports.translation import message_templates, translated

ROOT = Path(registry.__file__).parents[1]
CATALOGUE = ROOT / "registry/locale/zh_Hans/LC_MESSAGES/django.po"
PACKAGES = ("registry", "ledger", "retrieval", "registry_common")
PLACEHOLDER = re.compile(r"%\(\w+\)\w|\{\w+(?=[!:}])")
KEYWORDS = {"_": None, "gettext": None, "gettext_lazy": None, "ngettext": (1, 2)}


def marked_strings():
    sources = [path.read_text() for package in PACKAGES for path in (ROOT / package).rglob("*.py")]
    sources = [source for source in sources if "gettext" in source or "import message as _" in source]
    for template in (ROOT / "templates").rglob("*.html"):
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
        assert set(PLACEHOLDER.findall(chinese)) == set(PLACEHOLDER.findall(first(message.id)))


def messages_from_below():
    """The first argument of each call of `message`, with its place."""
    for path in (path for package in PACKAGES for path in (ROOT / package).rglob("*.py")):
        if "import message as _" in (source := path.read_text()):
            for node in ast.walk(ast.parse(source)):
                if isinstance(node, ast.Call) and getattr(node.func, "id", "") == "_":
                    yield f"{path.relative_to(ROOT)}:{node.lineno}", node.args[0]


def test_every_message_from_below_is_a_literal_that_can_be_recognised():
    unfit = [
        place
        for place, template in messages_from_below()
        if not isinstance(template, ast.Constant) or not message_templates([(template.value, "")])
    ]
    assert unfit == []


def test_every_message_from_below_is_shown_in_chinese_around_its_values():
    def filled(template):
        return re.sub(r"\{(\w+)[^{}]*\}", r"<{\1}>", template).format_map(Names())

    class Names(dict):
        def __missing__(self, name):
            return name.upper()

    chinese = {message.id: message.string for message in translations()}
    templates = {template.value for _, template in messages_from_below()}
    with translation.override("zh-hans"):
        shown = {english: translated(filled(english)) for english in templates}
    assert shown == {english: filled(chinese.get(english, "untranslated")) for english in templates}


def test_a_chinese_browser_gets_chinese_marked_as_model_made_and_can_switch(owner, visit):
    client = visit(owner, headers={"Accept-Language": "zh-CN,zh;q=0.9"})
    page = client.get("/admin/").text
    assert ('lang="zh-hans"' in page, "哪些稿件可以投出" in page, "由语言模型" in page) == (True, True, True)
    client.post("/admin/language/", {"language": "en"})
    assert "What can go out?" in client.get("/admin/").text
