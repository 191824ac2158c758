"""The status of each number in a manuscript. Pure: no Django, no network, no clock."""
