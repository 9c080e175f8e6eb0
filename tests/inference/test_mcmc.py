"""The sampler against exact answers, on cases made to trap it."""

import numpy as np
import pandas as pd
import pytest

import qmr_lab as qmr
from qmr_lab.diagnosis import evidence_of
from qmr_lab.inference.mcmc import sample_hypotheses
from tests.helpers import joint, kb_of, largest_error, published_cases, random_problem, reference


def error_against_exact(kb, case, seed=0):
    result = qmr.diagnose(kb, case, "mcmc", seed)
    assert result.reliable
    return largest_error(result, qmr.diagnose(kb, case, "exact").posterior)


@pytest.mark.parametrize("seed", range(10))
def test_small_networks(seed):
    assert error_against_exact(*random_problem(seed, diseases=10, findings=16)) < 0.01


TRAPS = {
    "rivals": ([1e-6, 2e-6, 3e-6], [[0.9] * 3] * 8, [1e-6] * 8),
    "one against two": ([1e-12, 1e-6, 2e-6], [[0.9, 0.9, 0]] * 4 + [[0.9, 0, 0.9]] * 4, [1e-6] * 8),
    "two against two": (
        [1e-6, 1e-6, 1e-6, 2e-6],
        [[0.9, 0, 0.9, 0], [0.9, 0, 0, 0.9], [0, 0.9, 0.9, 0], [0, 0.9, 0, 0.9]] * 3,
        [1e-6] * 12,
    ),
    "no leaks": (
        [0.01, 0.02, 0.1],
        [[1, 0.5, 0], [1, 0.5, 0.1], [0.3, 1, 0], [0.3, 1, 0], [0.9, 0.9, 0]],
        [0] * 5,
    ),
    "priors of 0 and near 1": ([0, 1 - 1e-9, 0.1], [[0.9, 0.1, 0.9]] * 3, [0.01] * 3),
}


@pytest.mark.parametrize("trap", TRAPS)
def test_traps(trap):
    kb = kb_of(*TRAPS[trap])
    assert max(error_against_exact(kb, qmr.Case(kb.findings.index), seed) for seed in range(3)) < 0.012


def test_rare_diseases_with_near_twins(shared, rare_disease):
    cases = [case for case in published_cases() if 5 <= len(case.present) <= 11][::25]
    assert len(cases) > 8
    assert max(error_against_exact(rare_disease, case) for case in cases) < 0.01


def test_the_hard_reference_cases(shared):
    kb, cases = reference()
    hard = [(case, answer) for case, answer in cases if len(case.present) >= 25]
    errors = np.array(
        [largest_error(qmr.diagnose(kb, case, "mcmc"), answer["posterior"]) for case, answer in hard]
    )
    assert np.mean(errors <= 0.01) >= 0.9


def test_two_standard_errors_cover_the_truth(shared):
    kb, cases = reference()
    covered = []
    for case, answer in cases[12:36]:
        result = qmr.diagnose(kb, case, "mcmc")
        truth = pd.Series(answer["posterior"])[result.posterior.index]
        covered += (
            ((result.posterior - truth).abs() <= 2 * result.stderr)[truth > 0.001]
            .loc[result.stderr > 0]
            .tolist()
        )
    assert 0.92 < np.mean(covered) < 0.98


def test_a_run_that_falls_short_says_so():
    result = qmr.diagnose(*random_problem(0), "mcmc", tolerance=1e-6, most_sweeps=120)
    assert not result.reliable
    assert "Do not trust" in result.notes[-1]


def test_whole_hypotheses_have_their_posterior_frequencies():
    kb, case = random_problem(5)
    drawn = sample_hypotheses(evidence_of(kb, case), 0, 40_000).toarray()
    table = joint(kb, case)
    for held, weight in table.items():
        share = (drawn == kb.diseases.index.isin(held)).all(axis=1).mean()
        assert share == pytest.approx(weight / sum(table.values()), abs=0.012)
