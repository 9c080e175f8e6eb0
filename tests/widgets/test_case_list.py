"""The case panel keeps the user's own cases."""

import pytest
import qmr_widgets as qw

from qmr_lab.formats.text import File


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
    for label, case in (("Your own case", first), ("Your own case 2", second)):
        panel.example.label = label
        assert panel.session.case == case


def test_an_empty_case_leaves_the_list_and_an_example_starts_afresh(panel):
    example, options = panel.session.case, panel.example.options
    panel.mark(example.present[0], None)
    start(panel)
    panel.example.value = example.id
    assert (panel.session.case, panel.example.options) == (example, options)
    assert not warns(panel)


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
    panel.example.label = "Your own case"
    assert panel.session.case == typed
