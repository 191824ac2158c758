"""Checking a pile of papers at once. They are read on this machine, and only their references go to the registry."""
