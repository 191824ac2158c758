"""Loads the fixtures in tests/fixtures/, and skips the tests whose surroundings are absent."""

import os
import signal
from pathlib import Path

import pytest
from hypothesis import settings

pytest_plugins = [f"tests.fixtures.{file.stem}" for file in sorted(Path(__file__).parent.glob("fixtures/[a-z]*.py"))]

pytest.register_assert_rewrite(*pytest_plugins)  # before one of them imports another

settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
settings.load_profile("seeded")

# A suite started in the background ignores Ctrl-C, and so would every process that a test wants to interrupt.
signal.signal(signal.SIGINT, signal.default_int_handler)

NEEDS = {"shared": "REGISTRY_TEST_SHARED", "team": "REGISTRY_TEST_REDIS_URL", "outside": "REGISTRY_TEST_OUTSIDE"}


def pytest_runtest_setup(item):
    for marker, variable in NEEDS.items():
        if item.get_closest_marker(marker) and not os.environ.get(variable):
            refuse = pytest.fail if os.environ.get("REGISTRY_TEST_NO_SKIPS") else pytest.skip
            refuse(f"{variable} is not set")


@pytest.fixture(scope="session")
def shared():
    """The folder of real samples and the measuring rig. Tests that use it are marked `shared`."""
    return Path(os.environ["REGISTRY_TEST_SHARED"])
