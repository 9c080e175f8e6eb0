"""The consultant's panels and report, driven from Python."""

from dataclasses import replace
from html.parser import HTMLParser

import pandas as pd
import pytest
import qmr_widgets
from qmr_widgets.kit.panel import panels_in

import qmr_lab as qmr
from qmr_lab.formats.text import File
from tests.consult.oracle import extreme
from tests.helpers import kb_of

MARKUP = '<img src=x onerror="alert(1)"> & </svg><script>x</script> {{ 7*7 }}'


def opened(kb, case=None):
    session = qmr_widgets.Session(kb, case)
    dashboard = qmr_widgets.consultant(session)
    return session, dashboard, dashboard.children[2].children[0].children[0]


def errors(dashboard):
    return [panel.error.value for panel in panels_in(dashboard.wait()) if panel.error.value]


@pytest.mark.parametrize(
    ("kb", "case"),
    [
        ("chest-pain", None),
        ("internal-medicine", qmr.Case()),
        ("rare-disease", None),
        (extreme().kb, extreme().case),
        (kb_of([0.1], [[0.5]], [0.01]), qmr.Case(["f0"])),
    ],
    ids=["small", "no findings", "one disease a patient", "certainties", "one link"],
)
def test_every_tab_opens(kb, case):
    session, dashboard, tabs = opened(kb, case)
    session.update(proposed=(session.kb.diseases.index[0],))
    for title in tabs.titles:
        tabs.turn_to(title)
        assert errors(dashboard) == [], title


def test_a_consultation_lasts_as_long_as_its_patient(chest_pain):
    session = qmr_widgets.Session(chest_pain, qmr.Case(["smoking"]))
    questions, differential = qmr_widgets.NextQuestionPanel(session), qmr_widgets.DifferentialPanel(session)
    asked = []
    for answer in ("absent", "present", "absent"):
        asked.append(questions.wait().table.frame.index[0])
        questions.answer(asked[-1], answer)
    questions.undo.click()
    differential.assume("reflux", False)
    session.update(kb=chest_pain.with_mappings(frequency={3: 0.6}))
    assert (session.state.steps, session.state.assumed) == (tuple(asked[:2]), {"reflux": False})
    expected = qmr.differential(session.kb, session.case, {"reflux": False}).posterior
    assert differential.wait().table.frame["posterior"].to_dict() == expected.drop("reflux").to_dict()
    session.update(case=chest_pain.cases[1])
    assert (session.state.steps, session.state.assumed) == ((), {})


def test_an_impossible_assumption_changes_nothing():
    session = qmr_widgets.Session(extreme().kb, extreme().case)
    with pytest.raises(qmr.QmrError, match="probability zero"):
        qmr_widgets.DifferentialPanel(session).assume("d0", False)
    assert session.state.assumed == {}


def test_the_utilities_can_be_typed_and_uploaded(chest_pain):
    panel = qmr_widgets.DecisionPanel(qmr_widgets.Session(chest_pain))
    assert "20%" in panel.wait().verdict.value
    panel.grid.children[-2].value = 60  # the utility of treating without the disease
    assert "50%" in panel.wait().verdict.value
    panel.upload.receive(File("u.csv", b"action,if_present,if_absent\nWatch,0,9\nOperate,1,0\n"))
    assert "90%" in panel.wait().verdict.value and "Operate" in panel.verdict.value
    panel.upload.receive(File("u.csv", b"action,if_present,if_absent\nWatch,0,9\nOperate,lots,0\n"))
    assert "u.csv, row 3" in panel.error.value and list(panel.utilities.index) == ["Watch", "Operate"]


def test_any_open_test_can_be_weighed(chest_pain):
    panel = qmr_widgets.DecisionPanel(qmr_widgets.Session(chest_pain)).wait()
    last = panel.tests.frame.index[-1]
    panel.choose(last)
    assert [row["key"] for row in panel.wait().tests.content["rows"] if row["marked"]] == [last]
    with pytest.raises(qmr.QmrError, match="already"):
        panel.choose(panel.session.case.present[0])


def test_the_spreadsheet_takes_diseases_and_findings(chest_pain):
    panel = qmr_widgets.SpreadsheetPanel(qmr_widgets.Session(chest_pain))
    panel.choose("diseases", ["angina"])
    panel.wait().add("diseases", "reflux")
    panel.wait().add("findings", "smoking")
    panel.wait().add("findings", "immobility")
    expected = qmr.spreadsheet(chest_pain, ["angina", "reflux"], ["smoking", "immobility"])
    pd.testing.assert_frame_equal(panel.wait().diseases.frame, expected.diseases)


class Page(HTMLParser):
    def __init__(self, text):
        super().__init__()
        self.tags, self.attributes, self.text = [], set(), ""
        self.feed(text)

    def handle_starttag(self, tag, attributes):
        self.tags.append(tag)
        self.attributes |= dict(attributes).keys()

    def handle_data(self, data):
        self.text += data + " "


def test_the_report_is_whole_and_its_text_stays_text():
    kb, case = extreme().kb, replace(extreme().case, title=MARKUP, vignette=MARKUP, id=MARKUP)
    kb = kb.with_tables(diseases=kb.diseases.assign(name=MARKUP), findings=kb.findings.assign(name=MARKUP))
    kb = kb.with_settings(title=MARKUP).with_mappings(frequency={3: 0.4321})
    page = Page(qmr_widgets.report(kb, case, ["f2"], {"d3": False}, seed=8675))
    assert page.tags.count("svg") == 5
    assert not {"script", "img", "link"} & set(page.tags)
    assert not {"src", "href", "onerror"} & page.attributes
    for fact in (MARKUP, "0.4321", "8675", "Assumed absent", "proves it", f"pandas {pd.__version__}"):
        assert fact in page.text
    assert f"{extreme().has('d1'):.0%}" in page.text


def test_why_says_when_an_assumption_rules_the_disease_out(chest_pain):
    session = qmr_widgets.Session(chest_pain.with_settings(single_disease=True))
    session.update(assumed={"pneumonia": True}, focus="acute-mi")
    why = qmr_widgets.WhyPanel(session).wait()
    assert "is ruled out" in why.words.value and why.chart.rows == "[]"


def test_a_disease_assumed_present_is_certain(chest_pain):
    for disease in chest_pain.diseases.index:
        assert qmr.differential(chest_pain, chest_pain.cases[0], {disease: True}).posterior[disease] == 1
