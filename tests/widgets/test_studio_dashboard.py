"""Where editing meets the cohort: edits, updates from local cases, and the whole studio."""

import pytest
import qmr_widgets as qw
from qmr_widgets.kit.panel import panels_in

import qmr_lab as qmr
from qmr_lab.tuning.cohort import Cohort


@pytest.fixture
def session():
    return qw.Session("chest-pain")


def test_an_uploaded_cohort_follows_edits_and_stays_whole(session, chest_pain):
    names = chest_pain.findings["name"]
    case = qmr.Case([names["smoking"], "hypertension-history"], diagnoses=["acute-mi"])
    session.update(cohort=(cohort := Cohort("ours", (case,))))
    session.update(kb=qmr.change_finding(session.kb, "smoking", id="tobacco", name="Smokes"))
    session.update(kb=qmr.change_disease(session.kb, "acute-mi", id="mi"))
    session.update(kb=qmr.remove_finding(session.kb, "hypertension-history"))
    assert session.state.cohort_in_use.cases == (qmr.Case(["tobacco"], diagnoses=["mi"]),)
    assert session.state.cohort is session.state.cohort_for(chest_pain) is cohort
    contrast = qw.EvaluatePanel(session).wait().contrast
    assert contrast.before.unscored.empty and contrast.after.unscored.empty


def test_local_cases_count_once(session, chest_pain):
    panel = qw.UpdatesPanel(session)
    panel.wait().accept.click()
    expected = qmr.with_updates(chest_pain, qmr.link_updates(chest_pain, chest_pain.cases))
    assert len(qmr.diff(chest_pain, session.kb)) and qmr.diff(expected, session.kb).empty
    session.update(kb=qmr.remove_finding(session.kb, "smoking"))
    assert panel.wait().accept.disabled and "already include" in panel.notes.value
    panel.kind.value = "priors"
    assert not panel.wait().accept.disabled
    panel.kind.value = "links"
    session.undo()
    session.undo()
    assert not panel.wait().accept.disabled


@pytest.mark.parametrize("empty", [False, True])
def test_every_tab_opens(session, empty):
    """``wait`` raises any fault of the program. An empty knowledge base may get only sentences."""
    if empty:
        session.open(qmr.new_kb())
    studio = qw.studio(session)
    for tabs in studio.children[-1].children[0].children:
        for title in tabs.titles:
            tabs.turn_to(title)
            studio.wait()
    assert empty or [panel.error.value for panel in panels_in(studio) if panel.error.value] == []
