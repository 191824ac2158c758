"""Finding quotations and passages in a cited work's text. Pure: no Django, no network, no clock."""
