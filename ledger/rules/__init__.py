"""Rules as pure functions: no Django, no network, no clock."""
