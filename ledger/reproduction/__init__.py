"""Reproducing a result: what could make it come out differently, and whether it did."""
