"""File formats, read and written. Pure: no Django, no network, no clock."""
