"""How DeBERTa-v3 sees the distance between two tokens: exactly when they are near, and ever more coarsely beyond."""

import numpy as np
from numpy.typing import NDArray

BUCKETS, LONGEST_DISTANCE = 256, 511


def position_inputs(length: int) -> dict[str, NDArray[np.int64]]:
    """The rows of the table of positions that a text of this length needs, and which of them each pair takes."""
    distance = np.arange(length)[:, None] - np.arange(length)
    exact = BUCKETS // 2
    far = np.ceil(np.log(np.maximum(abs(distance), exact) / exact) / np.log(LONGEST_DISTANCE / exact) * (exact - 1))
    rows = BUCKETS + np.where(abs(distance) <= exact, distance, np.sign(distance) * (exact + far)).astype(np.int64)
    return {"first_row": rows.min()[None], "end_row": rows.max()[None] + 1, "rows": rows - rows.min()}
