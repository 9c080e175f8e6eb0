"""Undo, redo and unsaved work, over every change of a session's knowledge base."""

import numpy as np
import pytest
import qmr_widgets as qw
from qmr_widgets import history

import qmr_lab as qmr


@pytest.fixture
def session():
    return qw.Session("chest-pain")


@pytest.fixture
def clock(monkeypatch):
    now = [1000.0]
    monkeypatch.setattr(history, "monotonic", lambda: now[0])
    return now


def slide(session, value, level=3):
    session.update(kb=session.kb.with_mappings({level: value}))


def test_undo_and_redo_walk_the_same_states(session, chest_pain):
    states = [session.state]
    for finding in session.case.present[:5]:
        session.update(kb=qmr.remove_finding(session.kb, finding))
        states.append(session.state)
    assert session.case.present == states[0].case.present[5:]
    answers = [qmr.diagnose(it.kb, it.case, "tb").posterior for it in states]
    at = 5
    for forward in [False] * 8 + list(np.random.default_rng(0).random(20) < 0.6):
        session.redo() if forward else session.undo()
        at = min(5, max(0, at + (1 if forward else -1)))
        assert (session.kb, session.case) == (states[at].kb, states[at].case)
        assert session.result(session.state, "tb").posterior.equals(answers[at])
        assert bool(session.unsaved) == (at > 0)


def test_an_edit_ends_redo_and_no_edit_is_no_step(session):
    slide(session, 0.6)
    session.undo()
    slide(session, 0.5)
    assert (len(session.history.done), len(session.history.undone)) == (0, 1)
    slide(session, 0.7)
    assert (len(session.history.done), len(session.history.undone)) == (1, 0)


def test_a_drag_is_one_step_however_slow(session, clock):
    for values in ([0.55, 0.6], [0.65, 0.7], [0.8, 0.7]):  # the last ends where it began
        session.history.hold(True)
        for value in values:
            clock[0] += 10
            slide(session, value)
        session.history.hold(False)
    assert [step.after.kb.mappings.frequency[3] for step in session.history.done] == [0.6, 0.7]


def test_keys_join_until_a_pause_or_another_number(session, clock):
    for wait, level, value in [(0, 3, 0.55), (0.2, 3, 0.6), (5, 3, 0.65), (0.2, 2, 0.3)]:
        clock[0] += wait
        slide(session, value, level)
    assert [step.before.kb.mappings.frequency[3] for step in session.history.done] == [0.5, 0.6, 0.65]


def test_undo_keeps_a_case_chosen_since(session):
    session.update(kb=qmr.add_finding(session.kb, "Hiccups", import_=2))
    session.update(kb=qmr.change_finding(session.kb, "smoking", id="tobacco"))
    session.update(case=qmr.Case(["tobacco", "Hiccups"], id="mine"))
    session.undo()
    session.undo()
    assert session.case == qmr.Case(["smoking"], id="mine")


def test_a_knowledge_base_that_was_left_keeps_its_steps_and_its_warning(session):
    source, bar = qw.SourcePanel(session), qw.HistoryPanel(session)
    slide(session, 0.6)
    session.open(qmr.template_kb())
    assert bar.undo.disabled and bar.guard.unsaved and "Chest pain" in bar.status.value
    source.choice.value = "Chest pain"
    assert "frequency 3: 0.5 → 0.6" in bar.wait().last.value
    bar.downloads[".zip"].make()
    assert not bar.guard.unsaved
    slide(session, 0.3, level=2)
    assert bar.guard.unsaved
    bar.undo.click()
    assert not bar.guard.unsaved and session.kb.mappings.frequency[3] == 0.6
