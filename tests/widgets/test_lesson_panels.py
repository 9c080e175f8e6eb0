import json

import pandas as pd
import pytest
from qmr_widgets import Session, charts
from qmr_widgets.lessons import (
    Exercise,
    FindingSwitches,
    Playground,
    Prediction,
    SwitchesPanel,
    show_networks,
    show_table,
    slider,
)

import qmr_lab as qmr
from qmr_lab import teaching


def texts(table):
    return [[cell["text"] for cell in row["cells"]] for row in table.content["rows"]]


def test_a_prediction_is_revealed_only_after_a_commitment():
    prediction = Prediction(["Up", "Down"], "Down", "It is <explained> away.")
    prediction.commit.click()
    assert "Pick an answer" in prediction.error.value and not prediction.verdict.value
    prediction.choice.value = "Up"
    assert not prediction.verdict.value
    prediction.commit.click()
    assert (
        "The answer is: Down" in prediction.verdict.value and "&lt;explained&gt;" in prediction.verdict.value
    )
    assert prediction.choice.disabled and not prediction.error.value


@pytest.mark.parametrize(
    ("typed", "reply"),
    [
        ("61%", "Right"),
        ("19/31", "Right"),
        ("0.95", "the sensitivity"),
        ("70", "too high"),
        ("0.5", "too low"),
    ],
)
def test_an_exercise_judges_an_answer(typed, reply):
    exercise = Exercise(0.6129, ["Count."], "Divide.", slips={0.95: "That is the sensitivity."})
    exercise.typed.value = typed
    assert reply in exercise.wait().verdict.value


def test_an_unreadable_answer_clears_the_verdict_and_says_what_to_type():
    exercise = Exercise(4096, ["Subsets."], "2^12.", kind="number")
    exercise.typed.value = "4,096"
    assert "Right" in exercise.verdict.value
    exercise.typed.value = "lots"
    assert not exercise.verdict.value and "Type one number" in exercise.wait().error.value


def test_hints_come_one_at_a_time():
    exercise = Exercise(0.5, ["First.", "Second."], "Half.")
    exercise.hint.click()
    assert "First." in exercise.hints.value and "Second." not in exercise.hints.value
    exercise.hint.click()
    assert "Second." in exercise.hints.value and exercise.hint.disabled


def test_questions_that_cannot_be_marked_are_refused():
    with pytest.raises(qmr.QmrError, match="not one of the choices"):
        Prediction(["Up"], "Down", "")
    with pytest.raises(qmr.QmrError, match="too near"):
        Exercise(0.5, [], "", slips={0.505: ""})


def test_a_playground_follows_its_controls_and_resets():
    base_rate = slider("Base rate", 0.1)
    playground = Playground(
        lambda prevalence: teaching.natural_frequencies(prevalence, 0.9, 0.9),
        prevalence=base_rate,
        chart=charts.icon_array,
        bars=["share"],
    )
    base_rate.value = 0.5
    assert texts(playground.wait().table)[0] == ["Positive, with the disease", "450", "90%"]
    assert json.loads(playground.chart.rows)[0]["people"] == 450
    playground.reset.click()
    assert texts(playground.wait().table)[0] == ["Positive, with the disease", "90", "50%"]


def test_a_playground_shows_a_refusal_in_place_of_its_table():
    link = slider("Link", 0.5)
    playground = Playground(lambda link: teaching.bayes_table({"a": 1}, {"a": link}), link=link).wait()
    link.value = 0
    assert "No hypothesis" in playground.wait().error.value and not texts(playground.table)


def test_switches_edit_a_case_and_follow_it(chest_pain):
    switches = FindingSwitches(chest_pain, qmr.Case(["Fever"], age=30), more=["Heartburn"])
    start = switches.value
    switches.switches["heartburn"].value, switches.switches["fever"].value = "absent", ""
    assert switches.value == qmr.Case(absent=["heartburn"], age=30)
    switches.value = start
    assert [it.value for it in switches.switches.values()] == ["present", ""] and switches.value == start


def test_switches_drive_a_session(chest_pain):
    session = Session(chest_pain, qmr.Case(["fever"]))
    panel = SwitchesPanel(session)
    panel.findings.switches["fever"].value = "absent"
    assert session.case == qmr.Case(absent=["fever"])
    panel.reset.click()
    assert session.case == qmr.Case(["fever"]) and panel.wait().findings.switches["fever"].value == "present"


def test_a_table_has_readable_digits_and_marks_its_total():
    frame = pd.DataFrame({"product": [1 / 3, 2e-9], "posterior": [0.9999, 0.0001]}, ["a", "b"])
    table = show_table(teaching.with_total(frame, "posterior")).children[-1]
    assert texts(table) == [["a", "0.333", ">99.9%"], ["b", "2 × 10⁻⁹", "<0.1%"], ["Total", "", "100%"]]
    assert [row["marked"] for row in table.content["rows"]] == [False, False, True]


def test_a_diagram_has_an_arrow_for_each_arc_and_keeps_names_as_text():
    nodes = {"<a>": ([], 0.1), "b": ([], 0.1), "f": (["<a>", "b"], [[0, 1], [1, 1]])}
    drawing = show_networks({"Or": teaching.BeliefNetwork(nodes, ["<a>", "b"], ["f"])}).children[-1].value
    assert (drawing.count("<rect"), drawing.count("<path")) == (3, 2) and "<a>" not in drawing


def test_an_answer_rounded_too_far_is_asked_for_another_digit():
    exercise = Exercise(0.0344, ["A hint."], "A solution.")
    exercise.typed.value = "3%"
    assert "one more digit" in exercise.verdict.value
    exercise.typed.value = "2%"
    assert "too low" in exercise.verdict.value
