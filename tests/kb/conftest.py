"""The knowledge bases that were written, not built."""

from functools import cache

import pytest

import qmr_lab as qmr


@pytest.fixture(scope="session")
def load():
    return cache(qmr.load_kb)
