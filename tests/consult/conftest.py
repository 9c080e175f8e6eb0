import pytest

from tests.consult.oracle import problem

PROBLEMS = {
    "several diseases": {"seed": 1},
    "another network": {"seed": 2},
    "assumptions": {"seed": 3, "assume": {"d3": True, "d4": False}},
    "one disease": {"seed": 4, "single": True},
    "one disease, one excluded": {"seed": 5, "single": True, "assume": {"d4": False}},
}


@pytest.fixture(params=PROBLEMS, scope="session")
def oracle(request):
    return problem(**PROBLEMS[request.param])


@pytest.fixture
def sampled(monkeypatch):
    """Treat small networks as large ones, whose sets of diseases are drawn."""
    monkeypatch.setattr("qmr_lab.consult.belief.MOST_ENUMERATED", 0)
