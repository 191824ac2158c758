"""Recognising a catalogue's templates in a stored English text."""

import pytest

from registry.reports.translation import message_templates, translate, translated

CATALOGUE = {
    "“{key}” is cited, and has no entry.": "引用了“{key}”，但没有条目。",
    "Add the entry.": "请添加条目。",
    "{claim} is unverified. {why}": "{claim} 未核实。{why}",
    "{file} gives {value}, as {how}.": "按{how}，{file} 给出 {value}。",
    "the mean of {count} values": "{count} 个值的均值",
    "It has {count:,} entries, 5% too many.": "共 {count:,} 条，多了 5%。",
    "Close the {{brace}}.": "请闭合 {{brace}}。",
    "year": "年份",
    "The {field} differs.": "{field}不同。",
    "Method": "方法",
    "{first} and {second}": "{first}和{second}",
    "%(count)d things": "%(count)d 项",
}


@pytest.mark.parametrize(
    ("english", "shown"),
    [
        ("Add the entry.", "请添加条目。"),
        ("“a. b” is cited, and has no entry. Add the entry.", "引用了“a. b”，但没有条目。 请添加条目。"),
        ("Unknown words. Add the entry.\nMore of them.", "Unknown words. 请添加条目。\nMore of them."),
        ("C1 is unverified. The year differs. Add the entry.", "C1 未核实。年份不同。 请添加条目。"),
        ("Add the entry. a.csv gives 0.5, as the mean of 3 values.", "请添加条目。 按3 个值的均值，a.csv 给出 0.5。"),
        ("Not ours. a.csv gives 1, as x.", "Not ours. 按x，a.csv 给出 1。"),
        ("It has 12,000 entries, 5% too many.", "共 12,000 条，多了 5%。"),
        ("Close the {brace}.", "请闭合 {brace}。"),
        # A user's own words stay as they are.
        ("“year” is cited, and has no entry.", "引用了“year”，但没有条目。"),
        ("“{key} %s” is cited, and has no entry.", "引用了“{key} %s”，但没有条目。"),
        ("The Method differs.", "Method不同。"),
        ("Cats and dogs gives 1, as x.", "按x，Cats and dogs 给出 1。"),
        ("", ""),
    ],
)
def test_a_stored_text_is_translated_around_its_values(english, shown):
    assert translate(english, message_templates(CATALOGUE.items())).text == shown


def test_a_text_of_very_many_sentences_keeps_them_all():
    shown = translate("Add the entry. " + "No. " * 5000, message_templates(CATALOGUE.items())).text
    assert shown == "请添加条目。 " + "No. " * 5000


def test_english_is_left_alone():
    assert translated("Add the entry.") == "Add the entry."
