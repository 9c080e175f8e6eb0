"""The case panel keeps the user's own cases."""

import pytest
import qmr_widgets as qw

import qmr_lab as qmr
from qmr_lab.formats.text import File
from qmr_lab.tuning.cohort import Cohort


@pytest.fixture
def panel():
    return qw.CasePanel(qw.Session("chest-pain"))


def start(panel, *findings):
    panel.new.click()
    for finding in findings:
        panel.mark(panel.session.kb.tables.findings.resolve(finding), "present")
    return panel.session.case


def warns(panel):
    return "qmr-unsaved" in panel._dom_classes


def test_typed_cases_outlast_an_example_and_each_other(panel):
    first, second = start(panel, "Fever"), start(panel, "Profuse sweating")
    panel.example.index = 3
    assert panel.session.case == panel.session.kb.cases[1]
    for label, case in (("● Your own case", first), ("● Your own case 2", second)):
        panel.example.label = label
        assert panel.session.case == case


def test_an_empty_case_leaves_the_list(panel):
    options = panel.example.options
    start(panel)
    panel.example.index = 1
    assert panel.example.options == options


@pytest.mark.parametrize("simulated", [False, True])
def test_an_edit_of_a_given_case_is_kept_beside_it(panel, simulated):
    session = panel.session
    if simulated:
        cases = qmr.simulate_cases(session.kb, 3)
        session.update(cohort=Cohort("Simulated", tuple(cases)), case=cases[1])
    given = session.case
    panel.mark(given.present[0], None)
    panel.age.value = "99"
    edited = session.case
    session.update(case=given)
    assert "(edited)" not in panel.example.label and not warns(panel)
    panel.example.index = 0
    assert session.case == edited and panel.example.label.endswith("(edited)")


def test_a_case_that_is_not_in_use_follows_a_removal_and_its_undo(panel):
    session, typed = panel.session, start(panel, "Fever", "Profuse sweating")
    session.update(kb=qmr.remove_finding(session.kb, "Fever"))
    panel.example.index = 2
    panel.example.index = 0
    assert session.case.present == typed.present[1:]
    panel.example.index = 2
    session.undo()
    panel.example.index = 0
    assert session.case == typed


def test_one_bad_case_does_not_keep_the_others_off_the_list(panel):
    panel.upload.receive(
        File("c.jsonl", b'{"id": "a", "present": ["feverr"]}\n{"id": "b", "present": ["Fever"]}')
    )
    assert "the first does not fit" in panel.error.value
    panel.example.label = "b"
    assert panel.session.case.id == "b"


def test_a_return_to_a_knowledge_base_finds_the_consultation_as_it_was(panel):
    start(panel, "Fever")
    panel.session.update(
        assumed={"pneumonia": False}, cohort=Cohort("Ours", tuple(panel.session.kb.cases[:2]))
    )
    before = panel.session.state
    for title in ("Internal medicine", "Chest pain"):
        panel.source.choice.value = title
    assert panel.session.state == before and before.steps


def test_a_typed_case_warns_until_it_is_saved(panel):
    start(panel, "Fever")
    assert warns(panel)
    panel.save.make()
    assert not warns(panel)


def test_an_upload_is_a_new_patient_even_with_the_same_id(panel):
    typed = start(panel, "Fever")
    panel.session.update(proposed=("pneumonia",))
    panel.upload.receive(File("case.json", b'{"id": "case", "present": ["Profuse sweating"]}'))
    state = panel.session.state
    assert (state.steps, state.proposed, len(state.case.present)) == ((), (), 1)
    assert state.case.present != typed.present
    panel.example.label = "● Your own case"
    assert panel.session.case == typed
