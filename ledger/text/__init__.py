"""Words, sentences and numbers in running text. Pure: no Django, no network, no clock."""
