"""The hidden patient and the score."""

import numpy as np
import pytest

import qmr_lab as qmr
from qmr_lab.practice import points
from tests.helpers import kb_of, marginals


def test_a_number_gives_everyone_the_same_patient(chest_pain):
    first, same, other = (qmr.hidden_patient(chest_pain, number) for number in (7, 7, 8))
    assert (first.seen, first.findings, first.diagnoses) == (same.seen, same.findings, same.diagnoses)
    assert first.seen != other.seen
    assert not first.seen.diagnoses


def test_patients_follow_the_network_given_some_disease():
    kb = kb_of([0.1, 0.3], [[0.8, 0], [0, 0.5]], [0.1, 0])
    patients = [qmr.hidden_patient(kb, number) for number in range(1, 801)]
    has_d0 = 0.1 / (1 - 0.9 * 0.7)
    assert np.mean(["d0" in patient.diagnoses for patient in patients]) == pytest.approx(has_d0, abs=0.04)
    assert np.mean(["f0" in patient.findings for patient in patients]) == pytest.approx(
        0.1 + 0.9 * 0.8 * has_d0, abs=0.04
    )


def test_each_finding_is_paid_for_once_and_answered_truly(chest_pain):
    patient = start = qmr.hidden_patient(chest_pain, 1)
    for finding in [*chest_pain.findings.index] * 2:
        patient = patient.order(finding)
    assert set(patient.seen.present) == patient.findings
    assert (
        patient.spent
        == chest_pain.findings["cost"].drop(list(start.seen.present)).sum()
        == patient.chart()["cost"].sum()
    )


@pytest.mark.parametrize("belief", [0.1, 0.5, 0.83])
def test_honesty_earns_most(belief):
    said = np.linspace(0, 1, 101)
    assert said[np.argmax(belief * points(said, 1) + (1 - belief) * points(said, 0))] == pytest.approx(belief)


def test_the_model_is_scored_on_what_the_student_saw():
    patient = qmr.hidden_patient(kb_of([0.1, 0.3], [[0.8, 0.2], [0.1, 0.5]], [0.1, 0.1]), 3).order("f1")
    marks = patient.score({patient.diagnoses[0]: 0.5})
    assert marks["model"].to_dict() == pytest.approx(marginals(patient.kb, patient.seen).to_dict())
    assert marks["student_points"].sum() == 75


def test_a_hierarchy_answers_consistently(rare_disease):
    patient = qmr.hidden_patient(rare_disease, 1)
    hierarchy = rare_disease.tables["hierarchy"]
    assert set(hierarchy["parent"][hierarchy["finding"].isin(patient.findings)]) <= patient.findings
    assert len(patient.diagnoses) == 1
