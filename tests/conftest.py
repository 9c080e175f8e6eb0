"""Fixtures that every test may use."""

import os

import pytest
from hypothesis import settings

import qmr_lab as qmr
from tests.helpers import SHARED

settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=40, database=None)
settings.load_profile("seeded")


def need(available, reason):
    """Skip for a user who lacks something, but never in CI."""
    if not available:
        (pytest.fail if os.environ.get("CI") else pytest.skip)(reason)


@pytest.fixture(scope="session")
def shared():
    need(SHARED.is_dir(), "needs the reference data in ../shared")
    return SHARED


@pytest.fixture(scope="session")
def chest_pain():
    return qmr.load_kb("chest-pain")


@pytest.fixture(scope="session")
def rare_disease():
    return qmr.load_kb("rare-disease")
