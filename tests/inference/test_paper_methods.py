"""TB, ITB, simulation and enumeration against the definitions and the reference answers."""

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

import qmr_lab as qmr
from qmr_lab.diagnosis import evidence_of
from qmr_lab.inference.simulation import starting_distribution
from tests.helpers import joint, kb_of, largest_error, marginals, published_cases, random_problem, reference

seeds = st.integers(0, 10_000)


@given(seeds)
def test_enumeration_is_eq_13(seed):
    kb, case = random_problem(seed)
    result = qmr.diagnose(kb, case, "enumeration")
    assert largest_error(result, marginals(kb, case)) < 1e-12
    assert result.log_evidence == pytest.approx(np.log(sum(joint(kb, case).values())))


def test_enumeration_refuses_a_large_network():
    with pytest.raises(qmr.QmrError, match=r"2\^534"):
        qmr.diagnose(qmr.load_kb("qmr-size"), qmr.Case(), "enumeration")


@given(seeds)
def test_tb_is_the_posterior_given_exactly_one_disease(seed):
    kb, case = random_problem(seed)
    single = pd.Series({min(held): weight for held, weight in joint(kb, case).items() if len(held) == 1})
    assert largest_error(qmr.diagnose(kb, case, "tb"), single / single.sum()) < 1e-12


def test_tb_matches_the_reference(shared):
    kb, cases = reference()
    assert max(largest_error(qmr.diagnose(kb, case, "tb"), answer["tb"]) for case, answer in cases) < 1e-9


def test_tb_ranks_past_underflow():
    kb = kb_of([0.1] * 3, [[0.9, 1e-3, 2e-3]] * 300, [1e-9] * 300)
    assert qmr.diagnose(kb, qmr.Case(kb.findings.index), "tb").ranking.to_dict() == {
        "d0": 1,
        "d2": 2,
        "d1": 3,
    }


def test_two_findings_with_no_leak_and_no_common_cause():
    kb, case = kb_of([0.1, 0.1], [[0.5, 0], [0, 0.5]], [0, 0]), qmr.Case(["f0", "f1"])
    with pytest.raises(qmr.QmrError, match="no single disease"):
        qmr.diagnose(kb, case, "tb")
    assert set(qmr.diagnose(kb, case, "itb").trace["disease"]) == {"d0", "d1"}
    assert qmr.diagnose(kb, case, "simulation").posterior.tolist() == pytest.approx([1, 1])


def two_problems(**tables):
    """d0 explains f0 and f1. d1, and the rarer d2, explain f2. d3 is impossible."""
    links = [[0.9, 0, 0, 0], [0.9, 0, 0, 0], [0, 0.9, 0.9, 0.9]]
    return kb_of([0.01, 0.01, 1e-4, 0], links, [1e-4] * 3, **tables), qmr.Case(["f0", "f1", "f2"])


def steps(kb, case):
    return qmr.diagnose(kb, case, "itb").trace[["round", "stage", "disease"]].to_numpy().tolist()


def test_itb_goes_by_stage_and_round():
    result = qmr.diagnose(*two_problems(), "itb")
    assert steps(*two_problems()) == [[1, 1, "d0"], [1, 2, "d1"], [2, 1, "d2"]]
    assert result.trace["explained"][0] == ("f0", "f1")
    assert result.posterior is None
    assert result.ranking.to_dict() == {"d0": 1, "d1": 2, "d2": 3, "d3": 4}


def test_itb_raises_the_prior_of_a_linked_disease_unless_it_is_impossible():
    related = pd.DataFrame({"disease": "d0", "related": ["d2", "d3"], "frequency": 3})
    assert steps(*two_problems(disease_links=related)) == [[1, 1, "d0"], [1, 2, "d2"], [2, 1, "d1"]]


def test_itb_ends_a_round_when_only_low_imports_are_left():
    kb, case = two_problems()
    assert steps(kb.with_tables(findings=kb.findings.assign(**{"import": [3, 3, 2]})), case)[1] == [
        2,
        1,
        "d1",
    ]


def test_itb_concludes_the_leader_when_none_passes_and_stops_after_ten_rounds():
    result = qmr.diagnose(kb_of([0.01] * 40, [[0.5] * 40], [0.01]), qmr.Case(["f0"]), "itb")
    assert result.trace["round"].tolist() == list(range(1, 11))
    assert set(result.ranking.iloc[10:]) == {25.5}


def test_the_starting_distribution_is_the_papers():
    kb = kb_of([0.01] * 40 + [1e-5], [[0.5] * 40 + [0]], [0.01])
    start = starting_distribution(evidence_of(kb, qmr.Case(["f0"])))
    assert sorted(start) == pytest.approx([1e-3] + [0.01] * 30 + [0.1] * 10)


@pytest.mark.parametrize("itb_start", [True, False])
@pytest.mark.parametrize("self_importance", [True, False])
@pytest.mark.parametrize("markov_blanket", [True, False])
def test_simulation_converges_to_enumeration(itb_start, self_importance, markov_blanket):
    switches = {"itb_start": itb_start, "self_importance": self_importance, "markov_blanket": markov_blanket}
    for kb, case in map(random_problem, range(3)):
        result = qmr.diagnose(kb, case, "simulation", trials=600_000, **switches)
        assert largest_error(result, marginals(kb, case)) < 0.015
        assert result.log_evidence == pytest.approx(np.log(sum(joint(kb, case).values())), abs=0.03)


@pytest.mark.parametrize("markov_blanket", [True, False])
def test_two_standard_errors_cover_the_truth(markov_blanket):
    kb, case = random_problem(1)
    truth = marginals(kb, case)
    runs = [
        qmr.diagnose(kb, case, "simulation", seed, trials=9_000, markov_blanket=markov_blanket)
        for seed in range(100)
    ]
    assert 0.9 < np.mean([((run.posterior - truth).abs() / run.stderr < 2).mean() for run in runs]) < 0.99


def test_a_seed_fixes_the_answer_and_the_second_run_uses_the_next():
    kb, case = random_problem(2)
    runs = qmr.second_run(kb, case, seed=5)
    assert runs["first"].to_dict() == qmr.diagnose(kb, case, "simulation", 5).posterior.to_dict()
    assert 0 < runs["difference"].max() < 0.05


def test_a_starved_simulation_is_flagged():
    kb = kb_of([1e-4], [[0.9]] * 4, [1e-5] * 4)
    result = qmr.diagnose(
        kb, qmr.Case(kb.findings.index), "simulation", itb_start=False, self_importance=False
    )
    assert not result.reliable
    assert "Do not trust" in result.notes[0]


def test_simulation_is_close_to_the_reference(shared):
    kb, cases = reference()
    errors = [
        largest_error(qmr.diagnose(kb, case, "simulation"), answer["posterior"])
        for case, answer in cases
        if 10 <= len(case.present) <= 30
    ]
    assert np.median(errors) < 0.06


@pytest.mark.parametrize("method", ["tb", "itb", "simulation"])
def test_every_published_case_runs_and_most_rank_well(shared, rare_disease, method):
    ranks = [
        qmr.diagnose(rare_disease, case, method).ranking[case.diagnoses[0]] for case in published_cases()
    ]
    assert len(ranks) == 602
    assert np.mean(np.array(ranks) <= 10) > 0.5
