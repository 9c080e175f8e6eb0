import numpy as np
import pytest
from scipy.special import expit, logit

import qmr_lab as qmr
from tests.helpers import kb_of, marginals, random_problem


def test_the_tornado_against_the_joint_distribution():
    kb, case = random_problem(1, diseases=4)
    found = qmr.sensitivity(kb, case, "d2", "enumeration", factor=3)
    tornado = found.tornado
    assert set(tornado["kind"]) == {"prior", "link", "leak"}  # no number here goes through a mapping
    assert tornado["swing"].is_monotonic_decreasing
    assert logit(tornado["higher"]).to_numpy() == pytest.approx(logit(tornado["value"]) + np.log(3))
    for number, row in tornado.groupby("kind").head(2).iterrows():
        assert row["if_lower"] == pytest.approx(marginals(found.knobs[number].edit(row["lower"]), case)["d2"])


def test_a_quick_trial_is_the_network_of_the_real_edit(chest_pain):
    knobs = qmr.sensitivity(chest_pain, chest_pain.cases[0], method="tb").knobs
    for knob in {it.kind: it for it in knobs}.values():
        quick, real = knob.trial(0.123), knob.edit(0.123).network
        assert (quick.prior == real.prior).all() and (quick.leak == real.leak).all()
        assert (quick.links != real.links).nnz == 0
    assert len({it.kind for it in knobs}) == 4


def test_the_smallest_change_by_hand():
    """Equal priors, and the finding is 0.82 against 0.28 likely: the prior odds must rise by that ratio."""
    kb = kb_of([0.01, 0.01], [[0.8, 0.2]], [0.1])
    best = qmr.sensitivity(kb, qmr.Case(["f0"]), "d1", "tb").changes.iloc[0]
    assert best["kind"] == "prior" and best["factor"] == pytest.approx(0.82 / 0.28, rel=0.01)


def test_each_change_is_enough_and_a_smaller_one_is_not(chest_pain):
    case = qmr.Case(chest_pain.cases[0].present[:2])
    disease = qmr.diagnose(chest_pain, case, "enumeration").ranking.index[1]
    found = qmr.sensitivity(chest_pain, case, disease, "enumeration")
    assert len(found.changes) > 1 and found.changes["factor"].is_monotonic_increasing
    for number, change in found.changes.iterrows():
        short = expit(0.95 * logit(change["needed"]) + 0.05 * logit(change["value"]))
        assert qmr.diagnose(found.changed(number), case, "enumeration").ranking[disease] == 1
        assert qmr.diagnose(found.knobs[number].edit(short), case, "enumeration").ranking[disease] > 1


def test_a_leader_or_an_impossible_disease_has_no_change():
    kb, case = kb_of([0.01, 0.01], [[0.8, 0]], [0]), qmr.Case(["f0"])
    for disease in (None, "d1"):
        found = qmr.sensitivity(kb, case, disease, "tb")
        assert found.changes.empty
        with pytest.raises(qmr.QmrError, match="no change"):
            found.changed()
    with pytest.raises(qmr.QmrError, match="no posterior"):
        qmr.sensitivity(kb, case, method="itb")


def test_a_low_ranked_companion_is_among_the_numbers_tried():
    """d0 explains both findings, and d1 only the first: it needs d7, which ranks last, for the second."""
    links = [[0.9, 0.9, 0.1, 0.1, 0.1, 0.1, 0.1, 0], [0.9, 0, 0, 0, 0, 0, 0, 0.9]]
    kb = kb_of([0.01, 0.02, 0.05, 0.05, 0.05, 0.05, 0.05, 0.001], links, [0.001, 0.0001])
    found = qmr.sensitivity(kb, qmr.Case(["f0", "f1"]), "d1", "enumeration")
    assert found.result.ranking["d7"] == 8 and "Prior of d7" in set(found.tornado["label"])
