"""The panels that evaluate, fit and vary a knowledge base, driven from Python."""

import json

import pytest
import qmr_widgets as qw

import qmr_lab as qmr
from qmr_lab.formats.text import File
from qmr_lab.tuning.cohort import Cohort


@pytest.fixture
def session(chest_pain):
    session = qw.Session(chest_pain)
    cases = qmr.simulate_cases(chest_pain.with_mappings({1: 0.15, 4: 0.6}), 60, present=3)
    session.update(cohort=Cohort("simulated", tuple(cases)))
    return session


def test_metrics_follow_an_edit_and_a_case_opens(session, chest_pain):
    panel, cases = qw.EvaluatePanel(session).wait(), session.state.cohort.cases
    session.update(kb=chest_pain.with_mappings({3: 0.01}))
    expected = qmr.evaluate(session.kb, cases)
    assert panel.wait().contrast.after.ranks.equals(expected.ranks)
    assert panel.metrics.frame.at["top_1", "after"].startswith(f"{expected.top(1):.1%}")
    panel.kind.value = "Worse"
    worse = expected.ranks > qmr.evaluate(chest_pain, cases).ranks
    assert set(panel.cases.frame.index) == set(worse.index[worse]) != set()
    panel.cases._receive(None, {"key": panel.cases.frame.index[0], "action": None}, None)
    assert session.case.id == panel.cases.frame.index[0]


def test_a_pinned_method_is_compared_with_another(session):
    panel = qw.EvaluatePanel(session).wait()
    panel.pin.click()
    panel.method.value = "itb"
    assert (panel.wait().contrast.before.method, panel.contrast.after.method) == ("auto", "itb")
    assert "Tabular Bayes" in panel.quick.value and panel.calibration.rows == "[]"


def test_a_fit_changes_nothing_until_accepted_and_goes_when_stale(session, chest_pain):
    panel = qw.FitPanel(session).wait()
    panel.start.click()
    assert panel.wait().fit and session.kb is chest_pain
    panel.accept.click()
    assert session.kb.mappings == qmr.fit(chest_pain, session.state.cohort.cases).kb.mappings
    session.update(kb=session.kb.with_mappings({1: 0.01}))
    assert panel.wait().fit is None and panel.accept.disabled


def test_cohorts_are_uploaded_mapped_simulated_and_left_behind(chest_pain):
    session = qw.Session(chest_pain)
    panel, record = qw.CohortPanel(session), {"present": chest_pain.cases[0].present, "diagnoses": ["X:1"]}
    panel.upload.receive(File("mine.json", json.dumps(record).encode()))
    assert "0 of 1" in panel.wait().summary.value
    panel.upload_map.receive(File("map.csv", f"from,to\nX:1,{chest_pain.diseases.index[0]}".encode()))
    assert "1 of 1" in panel.wait().summary.value
    panel.simulate.click()
    assert "200 of 200" in panel.wait().summary.value
    session.open("qmr-size")
    assert session.state.cohort is None and "mine.json" in panel.wait().choice.options


def test_assessments_become_table_2(session):
    panel = qw.AssessmentsPanel(session).wait()
    panel.sample.click()
    assert panel.wait().use.disabled and panel.text.value.count("\n") > 10 and not panel.error.value
    panel.text.value = "import\tprobability\n1\t0.1\n3\t0.3\n5\t0.5"
    panel.wait().use.click()
    assert session.kb.mappings.imports == {1: 0.1, 2: 0.2, 3: 0.3, 4: 0.4, 5: 0.5}


def test_the_smallest_change_puts_the_chosen_disease_first(session):
    session.update(case=qmr.Case(session.case.present[:2]))
    panel, second = (
        qw.SensitivityPanel(session).wait(),
        qmr.diagnose(session.kb, session.case).ranking.index[1],
    )
    panel.disease.value = second
    first = panel.wait().changes.content["rows"][0]["key"]
    panel.changes._receive(None, {"key": first, "action": "Make this change"}, None)
    assert qmr.diagnose(session.kb, session.case).ranking[second] == 1
    assert "first already" in panel.wait().verdict.value
