"""The editor, INTERNIST-1's weights and the evoking-strength study, driven from Python."""

import json
from xml.etree import ElementTree

import pytest
import qmr_widgets as qw

import qmr_lab as qmr
from qmr_lab.formats.kb_files import read_kb_file
from qmr_lab.formats.text import File
from tests.helpers import kb_of
from tests.tuning.test_evoking import assessments


@pytest.fixture
def session():
    return qw.Session("chest-pain")


def test_from_nothing_to_a_file(session):
    editor, bar, about = qw.EditorPanel(session), qw.HistoryPanel(session), qw.AboutPanel(session)
    about.new.click()
    editor.fields["diseases", "name"].value = "Gout"
    editor.fields["diseases", "id"].value = "gout"
    editor.fields["diseases", "prior"].value = "2%"
    assert "Gout is an orphan" in editor.checks.wait().report.value
    profile = editor.links["diseases"][0]
    profile.search.query.value = "<b>Hot toe"
    profile.new.click()
    profile.sheet.on_edit("b-hot-toe", "probability", "0,9")
    assert "nothing wrong" in editor.checks.wait().report.value
    assert "&lt;b&gt;Hot toe" in bar.wait().last.value

    saved = read_kb_file(bar.downloads[".xlsx"].make())
    assert saved.diseases.loc["gout", ["name", "prior"]].tolist() == ["Gout", 0.02]
    assert saved.network.links.toarray().tolist() == [[0.9]]
    editor.kind.value = "findings"
    editor.remove.click()
    assert session.kb.links.empty and "no findings yet" in editor.wait().nothing.value


def test_a_refused_edit_says_why_and_changes_nothing(session, chest_pain):
    editor = qw.EditorPanel(session)
    prior = editor.fields["diseases", "prior"]
    typed, prior.value = prior.value, "often"
    assert "often" in editor.error.value and prior.value == typed
    editor.add.click()
    assert "Type its name" in editor.wait().error.value and session.kb is chest_pain


def test_linking_twice_keeps_the_link(session, chest_pain):
    profile = qw.EditorPanel(session).links["diseases"][0]
    profile.search._pick("smoking")
    assert session.kb is chest_pain
    assert [row["key"] for row in profile.sheet.content["rows"] if row["marked"]] == ["smoking"]


def test_the_list_of_changes_and_the_way_back(session, chest_pain):
    changes = qw.ChangesPanel(session)
    session.update(kb=qmr.change_finding(session.kb, "smoking", leak=1 / 3))
    assert changes.wait().table.frame[["change", "before", "after"]].to_numpy().tolist() == [
        ["leak", "0.2", "0.3333"]
    ]
    changes.revert.click()
    assert session.kb is chest_pain and changes.wait().table.frame.empty
    session.undo()
    assert len(changes.wait().table.frame) == 1


def test_the_template_and_the_export(session):
    about = qw.AboutPanel(session)
    assert qmr.diff(read_kb_file(about.template.make()), qmr.template_kb()).empty
    session.update(case=qmr.Case(["smoking"]))
    names = {it.text for it in ElementTree.fromstring(about.export.make().content).iter("NAME")}
    assert {"smoking", "acute_mi"} <= names and "hypertension_history" not in names


def test_the_side_by_side_column_follows_the_weights(session):
    weights, answers = qw.InternistPanel(session), qw.SideBySidePanel(session)
    answers.internist.value = True

    def ranks():
        rows = json.loads(answers.wait().chart.rows)
        return {row["disease"]: row["rank"] for row in rows if row["method"] == "internist"}

    before = ranks()
    weights.weights["frequency", 2].value = -5000
    weights.numbers["prior_once"].value = True
    expected = qmr.diagnose(session.kb, session.case, "internist", frequency={2: -5000}, prior_once=True)
    assert before != ranks() == expected.ranking[list(ranks())].to_dict()
    assert json.loads(weights.chart.rows)[0]["score"] == pytest.approx(expected.trace.at[0, "score"])
    weights.weights["imports", 1].value = 5
    assert "import 1" in weights.error.value and weights.weights["imports", 1].value == -2
    weights.reset.click()
    assert ranks() == before
    session.update(case=qmr.Case())
    assert "ranks nothing" in weights.wait().notes.value and weights.chart.rows == "[]"


def test_the_study_of_each_source(session):
    panel, table = qw.EvokingPanel(session), assessments(0.5)
    assert panel.wait().study.e == qmr.evoking_study(session.kb).e
    panel.source.value = "own"
    assert panel.wait().study is None
    panel.text.value += table.to_csv(sep="\t", header=False, index=False)
    assert panel.wait().study.e == pytest.approx(qmr.evoking_study(table).e)
    panel.sheet.click()
    assert "Empty it first" in panel.error.value
    panel.upload.receive(File("mine.csv", assessments(1).to_csv(index=False).encode()))
    assert panel.wait().study.e == pytest.approx(qmr.evoking_study(assessments(1)).e)
    panel.use.click()
    assert session.state.scoring.e == pytest.approx(min(1, panel.study.e), abs=0.005)

    panel.source.value = "stated"
    session.open(kb_of([0.1], [[0.9]], [0.01]))
    assert panel.wait().study is None and "no evoking strengths" in panel.error.value
