"""What we assume of the real services.

`make test-live` asks them, through tests/live/settings.py. With the usual settings the stand-in answers instead.
"""

import os
import time

import pytest

from retrieval.models import Turn
from tests.live.works import publish


@pytest.fixture(autouse=True)
def services(request, settings, transactional_db):
    if not getattr(settings, "ASKS_THE_REAL_SOURCES", False):
        publish(request.getfixturevalue("sources"))
    elif "PYTEST_XDIST_WORKER" in os.environ:
        pytest.fail("Run these in one process, or they cannot keep to the sources' limits.")
    yield
    # The next test starts with an empty database, and would not know whose turn it is.
    time.sleep(max([0, *(turn.until - time.time() for turn in Turn.objects.all())]))
