"""Manuscripts read into citations and sentences. Pure: no Django, no network, no clock."""
