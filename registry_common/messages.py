"""Messages that a person may read in their own language."""


def message(template: str, /, **values: object) -> str:
    """The English text, which is what programs get and what the ledger stores.

    Import it as `_`, and give it a literal template with named fields, so that gettext's tools find the template.
    The admin recognises the template in a stored text, and shows its translation around the same values.
    """
    return template.format(**values)
