"""The product's settings, with a throwaway data folder and nothing of the developer's own environment."""

import atexit
import os
import shutil
import tempfile

from tests.ports import CLOSED

for name in list(os.environ):
    if name.endswith("_API_KEY") or (name.startswith("REGISTRY_") and not name.startswith("REGISTRY_TEST_")):
        del os.environ[name]

home = tempfile.mkdtemp(prefix="registry-test-")
atexit.register(shutil.rmtree, home, ignore_errors=True)
os.environ["REGISTRY_HOME"] = home
os.environ["REGISTRY_DATABASE_URL"] = os.environ.get("REGISTRY_TEST_DATABASE_URL", "")
# A test that forgets the `sources` fixture meets a closed port on loopback, never a live service.
os.environ["REGISTRY_SOURCES_URL"] = f"http://{CLOSED}"
os.environ["REGISTRY_SOURCES_SPEED"] = "1000"
os.environ["REGISTRY_MODELS"] = f"{home}/models"
os.environ["REGISTRY_MODELS_FETCH"] = "0"

from registry.settings import *  # noqa: E402, F403
from registry.settings import DATABASES  # noqa: E402

# A file rather than memory, because sources are asked and jobs are run on other threads.
on_sqlite = "sqlite" in DATABASES["default"]["ENGINE"]
DATABASES["default"]["TEST"] = {"NAME": f"{home}/test.sqlite3" if on_sqlite else f"test_registry_{os.getpid()}"}
PASSWORD_HASHERS = ["django.contrib.auth.hashers.MD5PasswordHasher"]
if on_sqlite:  # the tests of crashes run the product in processes of its own, with its own settings
    DATABASES["default"]["OPTIONS"]["init_command"] += "; PRAGMA synchronous=OFF"
