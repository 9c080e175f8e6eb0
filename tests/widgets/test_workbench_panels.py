"""The workbench's panels, driven from Python."""

import json
from threading import Event
from time import sleep

import pandas as pd
import pytest
import qmr_widgets as qw
from qmr_widgets.kit.layout import Tabs
from qmr_widgets.kit.worker import Worker

import qmr_lab as qmr
from qmr_lab import progress
from qmr_lab.formats.text import File
from tests.helpers import kb_of


@pytest.fixture
def session():
    return qw.Session("chest-pain")


def column(panel, method):
    rows = pd.DataFrame(json.loads(panel.wait().chart.rows))
    return rows[rows["method"] == method].set_index("disease")["posterior"].to_dict()


def test_a_slider_gives_the_librarys_answer_and_reset_undoes_it(session, chest_pain):
    answers, mappings = qw.SideBySidePanel(session), qw.MappingsPanel(session)
    before = column(answers, "auto")
    mappings.sliders["frequency", 3].value = 0.3
    expected = qmr.diagnose(chest_pain.with_mappings({3: 0.3}), session.case).posterior
    assert column(answers, "auto") == pytest.approx(expected[list(column(answers, "auto"))].to_dict())
    assert column(answers, "auto") != before
    assert mappings.boxes["frequency", 3].value == 0.3
    mappings.reset.click()
    assert column(answers, "auto") == before


def test_a_typed_value_out_of_range_is_named_and_put_back(session):
    panel = qw.MappingsPanel(session).wait()
    panel.boxes["imports", 2].value = 7
    assert "import 2 must be from 0 to 1" in panel.error.value
    assert panel.boxes["imports", 2].value == session.kb.mappings.imports[2] == 0.52


def test_mappings_come_back_from_their_download(session):
    panel = qw.MappingsPanel(session)
    panel.boxes["frequency", 1].value = 0.1234
    file = panel.download.make()
    panel.reset.click()
    panel.upload.receive(file)
    assert panel.boxes["frequency", 1].value == 0.1234


@pytest.mark.parametrize(
    ("content", "message"), [(b"{", "case.json"), (b'{"present": ["<b>dyspnia"]}', "&lt;b&gt;dyspnia")]
)
def test_a_bad_upload_leaves_the_case_as_it_was(session, content, message):
    panel, case = qw.CasePanel(session), session.case
    panel.upload.receive(File("case.json", content))
    assert message in panel.error.value
    assert session.case == case


def test_a_bad_age_leaves_the_case_as_it_was(session):
    panel, age = qw.CasePanel(session), session.case.age
    panel.age.value = "old"
    assert "Age must be" in panel.error.value
    assert session.case.age == float(panel.age.value) == age


def test_leaving_a_knowledge_base_keeps_its_edits(session):
    panel = qw.CasePanel(session)
    panel.age.value = "33"
    session.update(kb=session.kb.with_mappings({3: 0.4}))
    panel.source.choice.value = "QMR-size (synthetic)"
    assert len(session.kb.diseases) == 534
    panel.source.choice.value = "Chest pain"
    assert (session.case.age, session.kb.mappings.frequency[3]) == (33, 0.4)


def test_one_method_that_cannot_run_leaves_the_others():
    session = qw.Session(kb_of([0.1, 0.1], [[0.5, 0], [0, 0.5]], [0, 0]), qmr.Case(["f0", "f1"]))
    panel = qw.SideBySidePanel(session)
    assert column(panel, "auto") == pytest.approx({"d0": 1, "d1": 1})
    assert "no single disease" in panel.notes.value


def test_priors_can_be_edited_made_uniform_and_restored(session):
    panel = qw.PriorsPanel(session)
    panel.prior.value = 0.2
    edited = session.kb.network.prior.tolist()
    assert session.kb.diseases.at[panel.disease, "prior"] == 0.2
    panel.uniform.value = True
    assert len(set(session.kb.network.prior)) == 1
    panel.uniform.value = False
    assert session.kb.network.prior.tolist() == edited


def test_a_closed_tab_waits_until_it_is_opened(session):
    tabs = Tabs({"Stages": lambda: qw.StagesPanel(session), "Priors": lambda: qw.PriorsPanel(session)})
    stages = tabs.turn_to("Stages").wait()
    shown = stages.table.frame
    tabs.turn_to("Priors")
    session.update(case=session.kb.cases[1])
    assert stages.wait().table.frame is shown
    expected = qmr.diagnose(session.kb, session.case, "itb").trace["disease"]
    assert tabs.turn_to("Stages").wait().table.frame["disease"].equals(expected)


@pytest.mark.parametrize("kb", ["internal-medicine", "rare-disease", "qmr-size"])
@pytest.mark.parametrize(
    "name",
    ["CasePanel", "SideBySidePanel", "MappingsPanel", "PriorsPanel", "StagesPanel", "ConvergencePanel"],
)
def test_each_panel_works_alone_with_an_example_and_with_no_findings(kb, name):
    panel = getattr(qw, name)(qw.Session(kb))
    assert not panel.wait().error.value
    panel.session.update(case=qmr.Case())
    assert not panel.wait().error.value


def test_long_work_gives_way_and_only_the_newest_job_runs():
    started, ran, shown = Event(), [], []

    def endless():
        started.set()
        for _ in range(3000):
            progress.report(0.5)
            sleep(0.01)
        ran.append("endless")

    worker = Worker(shown.append)
    worker.submit(endless)
    started.wait()
    while 0.5 not in shown:
        sleep(0.01)
    for number in range(3):
        worker.submit(lambda number=number: ran.append(number))
    worker.wait()
    assert (ran[-1], "endless" in ran, shown[-1]) == (2, False, None)


def test_the_matches_of_a_search_follow_the_knowledge_base(session):
    panel = qw.CasePanel(session)
    panel.search.query.value = "sodium"
    session.open("internal-medicine")
    assert "Low serum sodium" in set(panel.search.matches.frame["name"])


def test_an_import_slider_stops_short_of_zero(session):
    panel = qw.MappingsPanel(session)
    panel.sliders["imports", 2].value = 0
    assert (session.kb.mappings.imports[2], panel.wait().error.value) == (0.005, "")
