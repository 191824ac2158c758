"""When two spellings name the same thing. Pure: no Django, no network, no clock."""
