"""Result files, read into labelled values. Pure: no Django, no network, no clock."""
