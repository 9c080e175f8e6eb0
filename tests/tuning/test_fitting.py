from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from scipy.optimize import minimize

import qmr_lab as qmr
from qmr_lab.knowledge.reporting import Reporting
from qmr_lab.tuning.ascent import _step
from qmr_lab.tuning.cohort import labelled
from qmr_lab.tuning.diagnosis_choices import diagnosis_choices
from qmr_lab.tuning.pairs import Pairs
from tests.helpers import joint, published_cases, random_problem

FREQUENCY = {1: 0.08, 2: 0.3, 3: 0.4, 4: 0.65, 5: 0.9}
IMPORTS = {1: 0.2, 2: 0.3, 3: 0.5, 4: 0.6, 5: 0.8}
PLANTED = np.array([*FREQUENCY.values(), *IMPORTS.values()])


@pytest.fixture(scope="module")
def start():
    kb = qmr.synthetic_kb(40, 200, 1200)
    links = kb.links.assign(frequency=np.random.default_rng(0).integers(1, 6, 1200))
    return kb.with_tables(links=links, diseases=kb.diseases.assign(prior=0.03))


@pytest.fixture(scope="module")
def planted(start):
    return start.with_mappings(FREQUENCY, IMPORTS)


def covered(table, truth=PLANTED):
    return ((table["low"] <= truth) & (truth <= table["high"])).to_numpy()


def test_a_planted_mapping_is_recovered_from_cases_that_list_only_what_was_noticed(start, planted):
    """A case lists about a quarter of its present findings, and a tenth of the absent ones asked about."""
    cohorts = [qmr.simulate_cases(planted, 400, diseases=(1, 2), seed=seed) for seed in range(6)]
    fits = [qmr.fit(start, cases, folds=2, method="tb") for cases in cohorts]
    assert np.mean([covered(fit.table) for fit in fits]) >= 0.9
    assert np.mean([fit.table["fitted"] for fit in fits], axis=0) == pytest.approx(PLANTED, abs=0.04)
    for fit in fits:
        assert (~covered(fit.table, fit.table["before"])).sum() >= 6  # the intervals are not merely wide
        assert fit.gain.low > 0 and "better than" in fit.verdict
        assert list(fit.kb.mappings.frequency.values()) == fit.table["fitted"].tolist()[:5]
    assert start.mappings == qmr.Mappings()


def test_fitting_diagnoses_recovers_it_when_findings_are_listed_at_random(start, planted):
    rng, network, cases = np.random.default_rng(0), planted.network, []
    links, ids = network.links.toarray(), np.asarray(network.findings)
    for number in range(1500):
        diseases = rng.choice(40, 1 + number % 2, replace=False)
        on = rng.random(200) > (1 - network.leak) * (1 - links[:, diseases]).prod(axis=1)
        listed = rng.random(200) < 0.1
        diagnoses = list(network.diseases[diseases])
        cases.append(qmr.Case(ids[on & listed], ids[~on & listed], diagnoses=diagnoses, id=number))
    fit = qmr.fit(start, cases, "diagnoses", folds=2, method="tb")
    assert covered(fit.table).sum() >= 9
    assert (~covered(fit.table, fit.table["before"])).sum() >= 5


def test_the_true_mapping_gains_nothing_from_a_fit(planted):
    assert qmr.fit(planted, qmr.simulate_cases(planted, 200)).gain.low < 0


def test_a_fit_is_monotone_even_if_the_truth_or_the_start_is_not(start):
    crooked = start.with_mappings({2: 0.7, 3: 0.3}, {1: 0.9, 2: 0.2})
    for kb in (start, crooked):
        mappings = qmr.fit(kb, qmr.simulate_cases(crooked, 200), folds=2).kb.mappings
        assert all((np.diff(list(it.values())) >= 0).all() for it in (mappings.frequency, mappings.imports))
        assert mappings.frequency[2] == pytest.approx(mappings.frequency[3], abs=1e-3)


def test_what_the_cases_cannot_tell_is_said_and_left_alone(start, planted):
    kb = start.with_tables(findings=start.findings.assign(leak=planted.network.leak))
    fit = qmr.fit(kb, qmr.simulate_cases(planted, 200), folds=2)
    assert fit.kb.mappings.imports == kb.mappings.imports
    assert not fit.table["identified"].iloc[5:].any() and "import 1" in fit.notes[0]
    held = qmr.fit(start, qmr.simulate_cases(planted, 50), hold="frequency", folds=2)
    assert held.kb.mappings.frequency == start.mappings.frequency and len(held.table) == 5


def test_a_held_out_case_is_scored_by_a_fit_to_the_other_diagnoses(start, planted):
    cases = [it for it in qmr.simulate_cases(planted, 900) if it.diagnoses[0] in ("D00", "D01", "D02")]
    held_out = qmr.fit(start, cases, folds=3).held_out.after.cases["log_loss"]
    tested = [it for it in cases if it.diagnoses[0] == "D00"]

    def error(training):
        losses = qmr.evaluate(qmr.fit(start, training).kb, tested, "tb").cases["log_loss"]
        return (losses - held_out[losses.index]).abs().mean()

    assert error([it for it in cases if it not in tested]) < 0.3 * error(cases)


@pytest.mark.parametrize("seed", range(4))
def test_the_choice_of_a_diagnosis_is_a_conditional_of_the_joint(seed):
    kb, case = random_problem(seed)
    table, truth = joint(kb, case), {"d1", "d4"}
    choices = diagnosis_choices(kb.network, labelled(kb, [replace(case, diagnoses=sorted(truth))]))
    expected = [
        table[frozenset(truth)] / sum(p for h, p in table.items() if len(h) == 2 and other in h)
        for other in ("d4", "d1")
    ]
    assert np.exp(choices.log_likelihood(choices.scores(kb.network))) == pytest.approx(expected)


def test_sampled_rivals_stand_for_all_under_the_reporting_model(rare_disease, shared):
    cases = published_cases()[:60]
    choices = diagnosis_choices(rare_disease.network, labelled(rare_disease, cases))
    moved = rare_disease.with_mappings({2: 0.3}).with_settings(reporting=Reporting(decay=0.45, near=0.7))
    losses = qmr.evaluate(moved, cases).cases["log_loss"]
    assert np.abs(choices.log_likelihood(choices.scores(moved.network)) + losses).mean() < 0.05


def test_pairs_are_the_network_s_rows(rare_disease, chest_pain):
    rng = np.random.default_rng(0)
    for network in (rare_disease.network, chest_pain.network):
        findings, diseases = (rng.integers(size, size=500) for size in network.links.shape)
        expected, pairs = (
            network.rows(findings)[np.arange(500), diseases],
            Pairs.of(network, findings, diseases),
        )
        assert (pairs.linked == (expected > 0)).all()
        assert pairs.probabilities(network) == pytest.approx(expected[pairs.linked])


def test_a_reporting_model_is_fitted_with_the_mappings(rare_disease, shared):
    poor = rare_disease.with_settings(reporting=Reporting(decay=0.95, near=0.05))
    fit = qmr.fit(poor, published_cases()[:120], hold=["frequency", "imports"], folds=2)
    assert list(fit.table.index) == ["decay", "near", "growth"]
    assert fit.kb.settings.reporting.decay < 0.8 and fit.kb.settings.reporting.near > 0.2
    assert fit.held_out.metrics.at["log_loss", "change"] < 0
    with pytest.raises(qmr.QmrError, match="can be fitted to diagnoses"):
        qmr.fit(rare_disease, rare_disease.cases, "findings")


@pytest.mark.parametrize("seed", range(5))
def test_a_constrained_step_against_a_general_solver(seed):
    rng = np.random.default_rng(seed)
    root, gradient, slack = rng.normal(size=(5, 5)), 3 * rng.normal(size=5), rng.random(4)
    information, rises = root @ root.T + np.eye(5), np.diff(np.eye(5), axis=0)
    expected = minimize(
        lambda step: step @ information @ step / 2 - gradient @ step,
        np.zeros(5),
        constraints={"type": "ineq", "fun": lambda step: rises @ step + slack},
        tol=1e-12,
    )
    assert _step(gradient, information, rises, slack) == pytest.approx(expected.x, abs=1e-4)


@pytest.mark.parametrize("target", ["findings", "diagnoses"])
def test_cases_that_say_nothing_or_the_impossible_do_not_derail_it(target):
    kb = qmr.KnowledgeBase.from_tables(
        pd.DataFrame({"id": ["a", "b"], "prior": 0.1}),
        pd.DataFrame({"id": ["x", "y"], "import": [3, None], "leak": [None, 0]}),
        pd.DataFrame({"disease": ["a", "b"], "finding": ["x", "y"], "frequency": 5}),
    ).with_mappings({5: 1})
    empty = [qmr.Case(diagnoses=[it]) for it in "ab"]
    assert qmr.fit(kb, empty, target).kb.mappings == kb.mappings
    fit = qmr.fit(kb, [*empty, qmr.Case(["y"], ["x"], diagnoses=["a"])], target)
    assert fit.table.notna().all(axis=None) and np.isfinite(fit.gain).all()


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({"folds": 1}, "folds"),
        ({"hold": ["decay"]}, "no 'decay'"),
        ({"hold": ["frequency", "imports"]}, "nothing"),
    ],
)
def test_faults_are_named(chest_pain, arguments, message):
    with pytest.raises(qmr.QmrError, match=message):
        qmr.fit(chest_pain, chest_pain.cases, **arguments)
    with pytest.raises(qmr.QmrError, match="at least two diagnoses"):
        qmr.fit(chest_pain, chest_pain.cases[:1])


def test_simulated_cases_are_seeded_and_of_the_size_asked_for(start):
    cases = qmr.simulate_cases(start, 200, diseases=(1, 3), present=6, absent=4)
    assert cases[:5] == qmr.simulate_cases(start, 5, diseases=(1, 3), present=6, absent=4)
    assert {len(case.diagnoses) for case in cases} == {1, 3}
    assert np.mean([(len(it.present), len(it.absent)) for it in cases], axis=0) == pytest.approx(
        [6, 4], abs=0.5
    )
    for bad in ({"count": 0}, {"diseases": 41}, {"present": -1}):
        with pytest.raises(qmr.QmrError):
            qmr.simulate_cases(start, **bad)
