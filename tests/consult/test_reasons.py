from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from pytest import approx

import qmr_lab as qmr
from qmr_lab.consult.belief import belief_of
from qmr_lab.diagnosis import evidence_of
from qmr_lab.inference.enumeration import enumeration
from tests.consult.oracle import extreme, problem
from tests.helpers import kb_of, random_problem, reference


@pytest.mark.parametrize("disease", ["d0", "d1"])
def test_weights_are_likelihood_ratios_given_the_rest(oracle, disease):
    table = qmr.weights_of_evidence(oracle.kb, oracle.case, disease, oracle.assume)
    assert set(table.index) == {*oracle.case.present, *oracle.case.absent}
    for finding, row in table.iterrows():
        rest = oracle.marked(finding, None)
        sick, well = (rest.given(**{disease: so}).shows(finding) for so in (True, False))
        ratio = sick / well if row["state"] == "present" else (1 - sick) / (1 - well)
        assert (row["ratio"], row["weight"]) == approx((ratio, np.log10(ratio)), abs=1e-9)
        assert row["link"] == oracle.link(finding, disease)


@pytest.mark.parametrize("exact", [True, False])
@pytest.mark.parametrize("oracle", [problem(9), problem(10, assume={"d2": True}), extreme()])
def test_estimated_weights_are_close(monkeypatch, sampled, oracle, exact):
    def weights():
        return qmr.weights_of_evidence(oracle.kb, oracle.case, "d1", oracle.assume).sort_index()

    expected = weights()
    monkeypatch.setattr("qmr_lab.consult.weights.MOST_WORK", -1)
    monkeypatch.setattr("qmr_lab.consult.belief.Belief.exact", exact)
    found = weights()
    assert found["estimated"].equals((found["state"] == "absent") | (not exact))
    assert not expected["estimated"].any()
    assert list(found["weight"]) == approx(list(expected["weight"]), abs=0.02 if exact else 0.1)


def test_weights_where_a_few_diseases_have_many_findings():
    kb, case = random_problem(0, diseases=5, findings=160)
    table = qmr.weights_of_evidence(kb, case, "d0")

    def log_chance(finding, prior):
        priors = kb.diseases["prior"].mask(kb.diseases.index == "d0", prior)
        assumed = replace(evidence_of(kb, case), prior=priors.to_numpy())
        rest = replace(evidence_of(kb, case.marked(finding, None)), prior=priors.to_numpy())
        return enumeration(assumed).log_evidence - enumeration(rest).log_evidence

    assert not table["estimated"].any()
    for finding in [*case.present[:3], *case.absent[:3]]:
        assert np.log(table.at[finding, "ratio"]) == approx(
            log_chance(finding, 1) - log_chance(finding, 0), abs=1e-9
        )


def test_weights_keep_their_digits_when_the_posterior_rounds_to_one():
    kb = kb_of([0.1], [[0.5]] * 8, [1e-6] * 8)
    table = qmr.weights_of_evidence(kb, qmr.Case(kb.findings.index), "d0")
    assert list(table["ratio"]) == approx([(0.5 + 0.5e-6) / 1e-6] * 8)


def test_weights_of_findings_that_settle_the_matter():
    kb, case = extreme().kb, extreme().case
    proved, excluded, never = (qmr.weights_of_evidence(kb, case, d) for d in ("d0", "d2", "d3"))
    assert proved.at["f0", "ratio"] == np.inf and excluded.at["f2", "ratio"] == 0
    assert never.at["f1", "ratio"] > 1  # a prior of 0 is no part of a likelihood ratio
    assert not pd.concat([proved, excluded, never]).isna().any(axis=None)
    assert "f0 (proves it)" in qmr.in_words(proved, "d0")
    assert "Against it: f2 being absent (rules it out)" in qmr.in_words(excluded, "d2")


def test_a_patient_with_one_disease_cannot_have_one_that_leaves_a_finding_with_no_cause():
    kb = extreme().kb.with_settings(single_disease=True)
    assert qmr.weights_of_evidence(kb, extreme().case, "d1").at["f0", "ratio"] == 0


def check_accounts(oracle, tolerance):
    table = qmr.accounts(oracle.kb, oracle.case, oracle.assume)
    assert set(table.loc[table["disease"] == "", "finding"]) == set(oracle.case.present)
    for row in table.itertuples():

        def acted(held, row=row):
            chance = oracle.link(row.finding, row.disease) * (row.disease in held)
            return (chance if row.disease else oracle.leaks[row.finding]) / oracle.gate(row.finding, held)

        assert row.probability == approx(oracle.mean(acted), abs=tolerance)
    best = qmr.likeliest_causes(oracle.kb, oracle.case, oracle.assume)["probability"]
    assert best.to_dict() == table.groupby("finding")["probability"].max().to_dict()


def test_accounts_match_enumeration(oracle):
    check_accounts(oracle, 1e-12)


def test_accounts_with_certainties():
    check_accounts(extreme(), 1e-12)


def test_accounts_from_every_set_match_enumeration(monkeypatch, oracle):
    monkeypatch.setattr("qmr_lab.consult.belief.Belief.slopes", None)
    check_accounts(oracle, 1e-12)


def test_accounts_from_draws_are_close(monkeypatch, sampled):
    monkeypatch.setattr("qmr_lab.consult.belief.Belief.slopes", None)
    check_accounts(problem(7), 0.02)


def test_the_network_drawn_agrees_with_the_accounts(oracle):
    rows = qmr.case_network(oracle.kb, oracle.case, assume=oracle.assume)
    nodes = {kind: part.set_index("place")["name"] for kind, part in rows.groupby("kind")}
    causes = pd.concat([nodes["disease"], nodes["leak"]])
    produced = qmr.accounts(oracle.kb, oracle.case, oracle.assume).set_index(["name", "cause"])["probability"]
    for arc in rows[rows["kind"] == "arc"].itertuples():
        assert arc.probability == approx(produced.get((nodes["finding"][arc.to], causes[arc.place]), 0))


def test_the_drawing_stays_small(shared):
    kb, pairs = reference()
    rows = qmr.case_network(kb, pairs[18][0])
    assert rows["kind"].value_counts()[["disease", "finding"]].tolist() == [6, 18]


def check_hypotheses(oracle):
    found = qmr.hypotheses(oracle.kb, oracle.case, 4, oracle.assume)
    assert list(found.table["probability"]) == approx(sorted(oracle.sets.values(), reverse=True)[:4])
    assert list(found.table["probability"]) == approx(
        [oracle.sets[frozenset(it)] for it in found.table["diseases"]]
    )
    assert found.several == approx(oracle.mean(lambda held: len(held) > 1))
    assert found.none == approx(oracle.mean(lambda held: not held))
    assert found.exact


def test_hypotheses_match_enumeration(oracle):
    check_hypotheses(oracle)


@pytest.mark.parametrize("assume", [{}, {"d0": True}, {"d1": False}])
def test_hypotheses_found_by_drawing_have_exact_probabilities(sampled, assume):
    check_hypotheses(problem(8, assume=assume))


def test_sets_that_were_never_drawn_are_still_found(monkeypatch):
    """With one draw, the list rests on the bound alone."""
    oracle = problem(12, diseases=9)
    monkeypatch.setattr("qmr_lab.consult.belief.MOST_ENUMERATED", 2**8 * 64)
    belief = replace(belief_of(oracle.kb, oracle.case), draws=1)
    monkeypatch.setattr("qmr_lab.consult.hypotheses.belief_of", lambda *_: belief)
    monkeypatch.setattr("qmr_lab.consult.hypotheses.few_enough", lambda *_: True)
    assert not belief.sets.exact
    check_hypotheses(oracle)


def test_hypotheses_with_no_exact_evidence_are_estimates(monkeypatch, sampled):
    monkeypatch.setattr("qmr_lab.inference.auto.MOST_WORK", -1)
    oracle = problem(11)
    found = qmr.hypotheses(oracle.kb, oracle.case, 4)
    assert not found.exact and "estimate" in found.note
    expected = [oracle.sets[frozenset(it)] for it in found.table["diseases"]]
    assert list(found.table["probability"]) == approx(expected, rel=0.05)


def test_a_list_that_may_lack_a_set_says_so():
    kb = kb_of([0.5] * 24, [[0.5] * 24], [0.1])
    found = qmr.hypotheses(kb, qmr.Case(["f0"]))
    assert not found.exact and "may be missing" in found.note


def test_pairs_match_enumeration(oracle):
    table = qmr.disease_pairs(oracle.kb, oracle.case, assume=oracle.assume)
    doubtful = 5 - len(oracle.assume)
    assert len(table) == doubtful * (doubtful - 1) / 2
    for row in table.itertuples():
        one, other, both = oracle.has(row.first), oracle.has(row.second), oracle.has(row.first, row.second)
        assert (row.both, row.first_if_second) == approx((both, both / other))
        assert row.correlation == approx(
            (both - one * other) / np.sqrt(one * (1 - one) * other * (1 - other))
        )


def test_rivals_compete_and_complements_go_together():
    kb = kb_of([0.01] * 3, [[0.8, 0.8, 0], [0.8, 0, 0.8]], [1e-5] * 2)
    kb = kb.with_tables(diseases=kb.diseases.assign(prior=[0.001, 0.03, 0.02]))
    table = qmr.disease_pairs(kb, qmr.Case(["f0", "f1"]))
    relations = {frozenset([row.first, row.second]): row.relation for row in table.itertuples()}
    assert relations[frozenset(["d0", "d1"])] == "compete"
    assert relations[frozenset(["d1", "d2"])] == "go together"


@pytest.mark.parametrize("proposed", [["d0"], ["d1", "d2"]])
def test_a_critique_matches_enumeration(oracle, proposed):
    kb, case = oracle.kb, oracle.case
    found = qmr.critique(kb, case, proposed, oracle.assume)
    assert found.probability == approx(oracle.has(*proposed))
    assert found.alone == approx(oracle.sets.get(frozenset(proposed), 0))
    left = {
        f for f in case.present if 1 - np.prod([1 - oracle.link(f, d) for d in proposed]) <= oracle.leaks[f]
    }
    assert set(found.unexplained.index) == left
    weakest = min(map(oracle.has, proposed))
    assert set(found.rivals.index) == {d for d in kb.diseases.index if oracle.has(d) > weakest} - set(
        proposed
    )
    for rival, explains in found.rivals["explains"].items():
        assert explains == sum(oracle.link(f, rival) > oracle.leaks[f] for f in left)
    for disease in proposed:
        ratios = qmr.weights_of_evidence(kb, case, disease, oracle.assume)["ratio"]
        against = found.against[found.against["disease"] == disease]
        assert set(against["finding"]) == set(ratios.index[ratios < 1 / 1.5])


def test_a_critique_of_the_impossible():
    found = qmr.critique(extreme().kb, extreme().case, ["d2", "d0"])
    assert found.probability == found.alone == 0
    assert found.against.iloc[0][["finding", "ratio"]].tolist() == ["f2", 0]


def test_only_one_disease_can_be_assumed_in_a_one_disease_model():
    oracle = problem(1, single=True)
    assert qmr.differential(oracle.kb, oracle.case, {"d0": True}).posterior["d0"] == 1
    with pytest.raises(qmr.QmrError, match="only one can be assumed"):
        qmr.differential(oracle.kb, oracle.case, {"d0": True, "d1": True})
