from collections import defaultdict

import numpy as np
import pandas as pd
import pytest
from pytest import approx
from scipy.stats import entropy

import qmr_lab as qmr
from tests.consult.oracle import Oracle, extreme, problem
from tests.helpers import kb_of, reference


def mutual_information(oracle, finding, diseases):
    cells = defaultdict(lambda: np.zeros(2))
    for held, p in oracle.sets.items():
        chance = oracle.gate(finding, held)
        cells[held & frozenset(diseases)] += p * chance, p * (1 - chance)
    table = np.array(list(cells.values()))
    return (entropy(table.sum(axis=0)) + entropy(table.sum(axis=1)) - entropy(table.ravel())) / np.log(2)


def check_suggestions(oracle, leading, tolerance):
    kb, case = oracle.kb, oracle.case
    table = qmr.suggest(kb, case, leading=leading, assume=oracle.assume)
    before, share = (
        Oracle(kb, qmr.Case(absent=case.absent), oracle.assume),
        0.99 * (not kb.network.single_disease),
    )
    leaders = sorted(kb.diseases.index, key=lambda d: share * before.has(d) - oracle.has(d))[:leading]
    assert set(table.index) == set(kb.findings.index) - {*case.present, *case.absent}
    assert table["information"].is_monotonic_decreasing
    for finding, row in table.iterrows():
        assert row["p_present"] == approx(oracle.shows(finding), abs=tolerance)
        assert row["information"] == approx(mutual_information(oracle, finding, leaders), abs=tolerance)


@pytest.mark.parametrize("leading", [1, 2, 30])
def test_suggestions_match_enumeration(oracle, leading):
    check_suggestions(oracle, leading, 1e-12)


def test_suggestions_with_certainties_and_one_set_at_a_time(monkeypatch):
    monkeypatch.setattr("qmr_lab.consult.prediction.MOST_CELLS", 1)
    check_suggestions(extreme(), 30, 1e-12)


@pytest.mark.parametrize("assume", [{}, {"d0": True, "d1": False}])
def test_suggestions_from_draws_are_close(sampled, assume):
    check_suggestions(problem(6, assume=assume), 3, 0.015)


@pytest.mark.parametrize("place", [0, 6, 12, 18])
def test_p_present_is_the_ratio_of_exact_evidences_at_full_size(shared, place):
    kb, pairs = reference()
    case, expected = pairs[place]
    table = qmr.suggest(kb, case)
    assert len(table) == len(kb.findings) - len(case.present) - len(case.absent)
    for finding in [*table.index[:6], *table["p_present"].nlargest(3).index, *table.index[::1500]]:
        denied = qmr.diagnose(kb, case.marked(finding, "absent"), "exact").log_evidence
        assert table.at[finding, "p_present"] == approx(
            1 - np.exp(denied - expected["log_evidence"]), abs=0.02
        )


def test_a_reporting_model_gives_the_one_disease_models_chances(rare_disease):
    case = qmr.Case(["Seizure"], ["Abnormality of the eye"])
    table, network = qmr.suggest(rare_disease, case), rare_disease.network
    sample = table.iloc[np.r_[:20, 20 : len(table) : 500]]
    rows = network.findings.get_indexer(sample.index)
    caused = network.rows(rows) @ qmr.diagnose(rare_disease, case, "tb").estimate.posterior
    assert sample["p_present"].to_numpy() == approx(1 - (1 - network.leak[rows]) * (1 - caused), abs=1e-3)
    names = set(table["name"])
    assert "Focal-onset seizure" in names
    assert not names & {"Seizure", "Abnormality of the nervous system", "Cataract"}


def test_nothing_implied_or_denied_is_suggested():
    hierarchy = pd.DataFrame({"finding": ["f1", "f2", "f4", "f5"], "parent": ["f0", "f1", "f3", "f4"]})
    kb = kb_of([0.1, 0.2], np.full((6, 2), 0.5), [0.01] * 6, hierarchy=hierarchy)
    assert set(qmr.suggest(kb, qmr.Case(["f1"], ["f4"])).index) == {"f2", "f3"}


def test_cost_reorders_and_a_free_useless_finding_stays_last():
    kb = kb_of([0.3], [[0.9], [0.5], [0], [0.2]], [0.01] * 4)
    kb = kb.with_tables(findings=kb.findings.assign(cost=[10, 1, 0, None]))
    assert list(qmr.suggest(kb, qmr.Case()).index) == ["f0", "f1", "f3", "f2"]
    assert list(qmr.suggest(kb, qmr.Case(), per_cost=True).index) == ["f1", "f3", "f0", "f2"]


def test_questions_follow_the_findings_and_not_a_common_bystander():
    kb = kb_of([0.4, 0.01], [[0, 0.5], [0, 0.9], [0.9, 0]], [0.02, 0.01, 0.01])
    assert qmr.suggest(kb, qmr.Case(), leading=1).index[0] == "f2"
    assert qmr.suggest(kb, qmr.Case(["f0"]), leading=1).index[0] == "f1"


def test_nothing_left_to_ask():
    assert qmr.suggest(kb_of([0.3], [[0.9]], [0.01]), qmr.Case(["f0"])).empty


def test_either_answer_matches_enumeration(oracle):
    finding = qmr.suggest(oracle.kb, oracle.case, assume=oracle.assume).index[0]
    table = qmr.answers(oracle.kb, oracle.case, finding, assume=oracle.assume)
    after = {f"if_{to}": oracle.marked(finding, to) for to in ("present", "absent")}
    for column, expected in {"now": oracle, **after}.items():
        assert table[column].to_dict() == approx({d: expected.has(d) for d in oracle.kb.diseases.index})


def test_an_impossible_answer_has_no_column():
    kb = kb_of([0.1, 0], [[0.5, 0], [0, 0.5]], [0.01, 0])
    assert list(qmr.answers(kb, qmr.Case(["f0"]), "f1")) == ["name", "now", "if_absent"]


def test_the_timeline_replays_the_steps_in_order(oracle):
    first, second = oracle.case.absent[0], oracle.case.present[0]
    table = qmr.timeline(oracle.kb, oracle.case, [first, second], assume=oracle.assume)
    stages = [oracle.marked(second, None).marked(first, None), oracle.marked(second, None), oracle]
    assert list(table.drop_duplicates("step")["answer"]) == ["", "absent", "present"]
    assert list(table["posterior"]) == approx([stages[it.step].has(it.disease) for it in table.itertuples()])


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda kb, case: qmr.suggest(kb, case, leading=0), "whole number"),
        (lambda kb, case: qmr.suggest(kb, case, leading=10**6), "limit"),
        (lambda kb, case: qmr.suggest(kb, case, seed=[1]), "seed"),
        (lambda kb, case: qmr.suggest(kb, [case]), "one Case"),
        (lambda kb, case: qmr.suggest(kb, case, assume=["d0"]), "True or False"),
        (lambda kb, case: qmr.suggest(kb, case, assume={"d0": "absent"}), "True or False"),
        (lambda kb, case: qmr.suggest(kb, case, assume={"gout": True}), "Unknown disease"),
        (lambda kb, case: qmr.suggest(kb, case, assume={"d0": False}), "probability zero"),
        (lambda kb, case: qmr.suggest(kb, case, assume={"d2": True}), "probability zero"),
        (lambda kb, case: qmr.timeline(kb, case, ["f3"]), "not a finding of the case"),
        (lambda kb, case: qmr.answers(kb, case, "rash"), "Unknown finding"),
        (lambda kb, case: qmr.critique(kb, case, []), "Propose from 1"),
        (lambda kb, case: qmr.spreadsheet(kb, []), "Choose from 1"),
        (lambda kb, case: qmr.decide(kb, case, "d1", price=-1), "price"),
    ],
)
def test_bad_input_is_named(call, message):
    with pytest.raises(qmr.QmrError, match=message):
        call(extreme().kb, extreme().case)
