"""The lessons' tables, against arithmetic by hand and the tests' own enumeration."""

import numpy as np
import pytest

import qmr_lab as qmr
from qmr_lab import teaching
from tests.helpers import joint, marginals, random_problem

SEEDS = range(5)


def test_three_forms_of_bayes_rule_agree():
    counts = teaching.natural_frequencies(0.01, 0.9, 0.91)
    table = teaching.bayes_table({"ill": 0.01, "well": 0.99}, {"ill": 0.9, "well": 0.09})
    in_odds = teaching.odds_table(0.01, {"test": 10})
    assert counts["people"].tolist() == [9, 89, 1, 901]
    answers = [counts["share"].iloc[0], table["posterior"]["ill"], in_odds["probability"]["test"]]
    assert answers == pytest.approx([10 / 109] * 3)
    assert teaching.with_total(table, "product").loc["Total", "product"] == pytest.approx(0.0981)


@pytest.mark.parametrize("prevalence", [0, 0.335, 1])
@pytest.mark.parametrize("accuracy", [0, 0.777, 1])
def test_natural_frequencies_count_everyone_once(prevalence, accuracy):
    counts = teaching.natural_frequencies(prevalence, accuracy, accuracy)
    assert counts["people"].sum() == 1000 and (counts >= 0).all(axis=None)


def test_impossible_findings_are_refused():
    with pytest.raises(qmr.QmrError, match="No hypothesis"):
        teaching.bayes_table({"a": 1, "b": 0}, {"a": 0, "b": 1})


@pytest.mark.parametrize("seed", SEEDS)
def test_hypothesis_table_is_the_joint(seed):
    kb, case = random_problem(seed, diseases=3)
    expected = {" + ".join(sorted(it)) or "No disease": p for it, p in joint(kb, case).items()}
    assert teaching.hypothesis_table(kb, case)["product"].to_dict() == pytest.approx(expected)


@pytest.mark.parametrize("seed", SEEDS)
def test_likelihoods_are_those_of_one_disease(seed):
    kb, case = random_problem(seed)
    table, prior = joint(kb, case), kb.diseases["prior"]
    expected = [table[frozenset([it])] / (1 - prior).prod() / teaching.odds(prior[it]) for it in prior.index]
    assert teaching.likelihoods(kb, case, prior.index).prod().tolist() == pytest.approx(expected)


@pytest.mark.parametrize("seed", SEEDS)
def test_quickscore_and_the_sweep_give_the_evidence(seed):
    kb, case = random_problem(seed)
    expected = sum(joint(kb, case).values()) / sum(joint(kb, qmr.Case(absent=case.absent)).values())
    sweep = teaching.sweep_steps(kb, case)
    assert teaching.quickscore_terms(kb, case)["term"].sum() == pytest.approx(expected)
    assert sweep.iloc[-1, -1] == pytest.approx(expected)
    assert np.allclose(sweep.sum(), 1)


def test_few_digits_ruin_quickscore_and_not_the_sweep(chest_pain):
    last = teaching.cancellation(chest_pain, chest_pain.cases[1], digits=4).iloc[-1]
    assert last["Quickscore error"] > 0.5 and 0 < last["sweep error"] < 0.01


def test_a_table_too_large_to_read_is_refused():
    with pytest.raises(qmr.QmrError, match=r"2\^11 entries"):
        teaching.hypothesis_table(*random_problem(0, diseases=11))


def test_explaining_away():
    kb = teaching.small_kb({"a": 0.1, "b": 0.2}, {"f": {"a": 1, "b": 0.5}}, {"f": 0})
    table = teaching.explaining_away(kb, "f")
    assert table.iloc[1].to_dict() == pytest.approx(marginals(kb, qmr.Case(["f"])).to_dict())
    assert table["b"].iloc[2:].tolist() == pytest.approx([0.2, 1])  # a always causes f; nothing else can


@pytest.mark.parametrize("coin", [0.1, 0.5, 0.9])
def test_any_coins_lead_to_the_posterior(coin):
    kb, case = random_problem(1, diseases=2)
    table = teaching.weighted_trials(kb, case, {"d0": coin, "d1": coin}, 1_000_000)
    assert np.allclose(table["estimate"], table["exact"], atol=0.01)


def test_leak_table_follows_equation_10(chest_pain):
    row = teaching.leak_table(chest_pain, ["tearing-pain"]).iloc[0]
    caused = 0.5 * chest_pain.diseases.loc["aortic-dissection", "prior"]
    assert row.tolist() == pytest.approx([4, 0.79, caused, caused * 0.21 / 0.79])


@pytest.mark.parametrize(("e", "implied"), [(0, 16 / 17), (0.5, 16 / 25), (1, 16 / 97)])
def test_summed_strengths_count_the_prior_e_times_a_finding(e, implied):
    row = teaching.summed_strengths({"d": 0.1}, {"d": 4}, findings=2, e=e).loc["d"]
    assert [row["posterior"], row["the score implies"]] == pytest.approx([16 / 25, implied])


def test_information():
    assert teaching.information(0.5, 1, 1) == pytest.approx(1)
    assert teaching.information(0.3, 0.4, 0.6) == pytest.approx(0)
    assert teaching.information(0.5, 0.89, 0.89) == pytest.approx(0.5, abs=1e-3)
    assert teaching.outcome_table(0, 0.9, 1).index.tolist() == ["Negative"]
