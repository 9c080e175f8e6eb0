"""Beta updates, against the conjugate formula and a planted link."""

import numpy as np
import pandas as pd
import pytest
from scipy.stats import beta

import qmr_lab as qmr
from tests.helpers import kb_of


def cases(present, absent, silent=0, diagnoses=("d0",)):
    kinds = [{"present": ["f0"]}] * present + [{"absent": ["f0"]}] * absent + [{}] * silent
    return [qmr.Case(diagnoses=diagnoses, **kind) for kind in kinds]


def test_with_no_leak_a_link_is_conjugate():
    kb = kb_of([0.1, 0.1], [[0.2, 0.7], [0.5, 0]], [0, 0])
    updates = qmr.link_updates(kb, cases(6, 4, silent=5), weight=10)
    assert updates[["disease", "finding", "cases", "seen"]].to_numpy().tolist() == [["d0", "f0", 10, 6]]
    posterior = beta(2 + 6, 8 + 4)
    assert updates.loc[0, ["after", "low", "high"]].tolist() == pytest.approx(
        [0.4, *posterior.interval(0.95)]
    )
    assert qmr.with_updates(kb, updates).links["probability"].tolist() == pytest.approx([0.4, 0.7, 0.5])

    complete = qmr.link_updates(kb, cases(6, 4, silent=5), unlisted_absent=True).set_index("finding")
    assert complete["after"].to_dict() == pytest.approx({"f0": 8 / 25, "f1": 5 / 25})


def test_a_link_gets_no_credit_for_the_leak():
    kb = kb_of([0.1], [[0.9]], [0.5])
    planted = cases(650, 350)  # 1 - (1 - 0.3)(1 - 0.5) = 0.65
    assert qmr.link_updates(kb, planted, weight=1).at[0, "after"] == pytest.approx(0.3, abs=0.005)


def test_a_link_gets_little_credit_for_another_diagnosis():
    kb = kb_of([0.1, 0.1], [[0.2, 1]], [0])
    updates = qmr.link_updates(kb, cases(20, 0, diagnoses=["d0", "d1"]), unlisted_absent=True)
    assert updates.set_index("disease").at["d0", "after"] == pytest.approx(0.2)


def test_a_hierarchy_says_what_a_case_implies():
    hierarchy = pd.DataFrame({"finding": ["f0", "f1"], "parent": ["f1", "f2"]})
    kb = kb_of([0.1], [[0], [0.5], [0]], [0, 0, 0], hierarchy=hierarchy)
    sides = [(["f0"], []), ([], ["f2"]), (["f2"], ["f0"])]
    updates = qmr.link_updates(kb, [qmr.Case(*it, diagnoses=["d0"]) for it in sides])
    assert updates[["cases", "seen"]].to_numpy().tolist() == [[2, 1]]


def test_priors_count_every_labelled_patient():
    kb = kb_of([0.1, 0.02], [[0.2, 0.7]], [0])
    local = [*cases(30, 0), *cases(20, 0, diagnoses=["gout"]), qmr.Case()]
    updates = qmr.prior_updates(kb, local, weight=100)
    assert qmr.with_updates(kb, updates).network.prior == pytest.approx([40 / 150, 2 / 150])
    assert "1 of 51" in updates.attrs["notes"][0] and "gout" in updates.attrs["notes"][1]
    mapped = qmr.prior_updates(kb, local, weight=100, diagnosis_map={"gout": "d1"})
    assert qmr.with_updates(kb, mapped).network.prior[1] == pytest.approx(22 / 150)


def test_cases_that_observe_no_link_change_nothing():
    kb = kb_of([0.1], [[0], [0.5]], [0, 0])
    updates = qmr.link_updates(kb, cases(1, 1))
    assert updates.empty and qmr.diff(kb, qmr.with_updates(kb, updates)).empty


@pytest.mark.parametrize(
    ("local", "weight", "cause"),
    [(cases(3, 0), 10, "could only rise"), ([qmr.Case()], 10, "No case has"), (cases(1, 1), np.nan, "worth")],
)
def test_refusals(local, weight, cause):
    with pytest.raises(qmr.QmrError, match=cause):
        qmr.link_updates(kb_of([0.1], [[0.5]], [0]), local, weight)
