"""The product's settings with a throwaway database. Keys and the other settings stay the user's."""

import atexit
import os
import shutil
import tempfile

home = tempfile.mkdtemp(prefix="registry-live-")
atexit.register(shutil.rmtree, home, ignore_errors=True)
os.environ.update(REGISTRY_HOME=home, REGISTRY_DATABASE_URL="")

from registry.settings import *  # noqa: E402, F403
from registry.settings import DATABASES  # noqa: E402

DATABASES["default"]["TEST"] = {"NAME": f"{home}/test.sqlite3"}
ASKS_THE_REAL_SOURCES = True
