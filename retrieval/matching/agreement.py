"""How a field of a reference stands to the same field of a record."""

from enum import IntEnum


class Agreement(IntEnum):
    """Best first, so that `min` picks the most favourable of several readings."""

    SAME = 0
    SILENT = 1  # the record does not say
    UNSURE = 2  # it says something that may or may not be the same
    DIFFERENT = 3
