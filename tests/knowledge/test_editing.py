"""Edits, what they carry with them, and the diff that lists them."""

from dataclasses import replace

import numpy as np
import pandas as pd
import pytest

import qmr_lab as qmr
from qmr_lab.formats.kb_files import kb_bytes, read_kb_file
from qmr_lab.formats.text import File
from qmr_lab.knowledge.cascade import carried
from tests.helpers import kb_of


def from_nothing():
    kb = qmr.add_disease(qmr.new_kb("Ours", "Influenza", 0.01), "Cold", "5%")
    kb = qmr.add_finding(kb, "Fever", leak="0,1")
    return qmr.set_link(qmr.set_link(kb, "influenza", "Fever", frequency=4), "Cold", "fever", frequency="20%")


def test_a_knowledge_base_from_nothing_diagnoses():
    odds = np.array([1 / 99 * (1 - 0.9 * 0.2), 5 / 95 * (1 - 0.9 * 0.8)])
    posterior = qmr.diagnose(from_nothing(), qmr.Case(["Fever"]), "tb").posterior
    assert posterior[["influenza", "cold"]].tolist() == pytest.approx(odds / odds.sum())


def test_a_new_frequency_takes_effect():
    kb = qmr.set_link(from_nothing(), "cold", "fever", frequency=3)
    assert kb.network.links.toarray().tolist() == [[0.8, 0.5]]


def test_renaming_changes_no_answer(chest_pain):
    case = qmr.Case([chest_pain.findings.at["smoking", "name"]], diagnoses=["acute-mi"], age=60, sex="male")
    kb = replace(chest_pain, cases=(case,))
    edited = qmr.change_finding(
        qmr.change_disease(kb, "acute-mi", id="mi", name="MI"), "smoking", name="Smokes"
    )
    assert (edited.cases[0].present, edited.cases[0].diagnoses) == (("smoking",), ("mi",))
    before, after = (qmr.diagnose(it, it.cases[0], "tb").posterior for it in (kb, edited))
    assert before.rename({"acute-mi": "mi"}).equals(after)
    assert edited.network.disease_links.nnz == kb.network.disease_links.nnz


def test_a_disease_with_a_new_name_and_then_a_new_id_is_still_itself(chest_pain):
    edited = qmr.change_disease(
        qmr.change_disease(chest_pain, "acute-mi", name="Infarct"), "Infarct", id="mi"
    )
    assert set(qmr.diff(chest_pain, edited)["change"]) == {"changed"}
    before, after = (qmr.evaluate(kb, chest_pain.cases, "tb").ranks for kb in (chest_pain, edited))
    assert before.equals(after)
    by_name = qmr.Case(["smoking"], diagnoses=["Acute myocardial infarction"])
    assert carried([by_name], chest_pain.tables, edited.tables)[0].diagnoses == ("mi",)


def test_removal_cascades(chest_pain):
    finding, disease = chest_pain.cases[0].present[0], chest_pain.cases[0].diagnoses[0]
    kb = qmr.remove_finding(qmr.remove_disease(chest_pain, disease), finding)
    assert not any(table.isin([finding, disease]).any(axis=None) for table in kb.tables.frames.values())
    assert kb.cases[0].present == chest_pain.cases[0].present[1:]
    assert kb.cases[0].diagnoses == chest_pain.cases[0].diagnoses
    assert "error" not in qmr.check(kb)["severity"].tolist()


def test_a_removed_findings_children_keep_their_ancestors():
    hierarchy = pd.DataFrame({"finding": ["f0", "f1"], "parent": ["f1", "f2"]})
    kb = qmr.remove_finding(kb_of([0.1], [[0.5], [0], [0]], [0.1] * 3, hierarchy=hierarchy), "f1")
    assert kb.tables["hierarchy"].to_numpy().tolist() == [["f0", "f2"]]


def test_a_new_name_does_not_capture_a_cases_synonym(chest_pain):
    kb = qmr.add_finding(replace(chest_pain, cases=(qmr.Case(["Smoker"]),)), "Smoker", import_=1)
    assert kb.cases[0].present == ("smoking",)


def test_the_diff_lists_each_edit_once():
    before = from_nothing()
    after = qmr.change_disease(before.with_mappings({3: 0.6}), "cold", id="coryza")
    after = qmr.remove_link(qmr.set_link(after, "coryza", "fever", probability=0.3), "influenza", "fever")
    assert qmr.diff(before, qmr.add_finding(after, "Cough", import_=2)).to_numpy().tolist() == [
        ["settings", "changed", "Mappings", "frequency 3", "0.5", "0.6"],
        ["diseases", "changed", "Cold", "id", "cold", "coryza"],
        ["diseases", "changed", "Cold", "former_ids", "", "cold"],
        ["findings", "added", "Cough", "", "", "import 2"],
        ["links", "removed", "Influenza → Fever", "", "frequency 4", ""],
        ["links", "changed", "Cold → Fever", "probability", "0.2", "0.3"],
    ]
    assert qmr.diff(before, before.with_tables(links=before.links[::-1])).empty


def random_edit(kb, rng, step):
    disease, other = rng.choice(kb.diseases.index, 2, replace=False)
    finding, link = rng.choice(kb.findings.index), kb.links.iloc[rng.integers(len(kb.links))]
    edits = [
        lambda: qmr.add_disease(kb, f'=Maladie "é", {step}', rng.random() / 10),
        lambda: qmr.add_finding(kb, f"00{step}", leak=rng.random() / 10),
        lambda: qmr.change_disease(kb, disease, id=f"0{step}", prior=rng.random() / 10),
        lambda: qmr.change_finding(kb, finding, name=f"<b>{step}", note="1.50"),
        lambda: qmr.set_link(kb, disease, finding, probability=rng.random(), evoking_strength=0),
        lambda: qmr.set_disease_link(kb, disease, other, frequency=2),
        lambda: qmr.remove_link(kb, link["disease"], link["finding"]),
        lambda: qmr.remove_disease(kb, disease),
        lambda: qmr.remove_finding(kb, finding),
    ]
    return edits[step % len(edits)]()


@pytest.mark.parametrize("suffix", [".zip", ".xlsx"])
def test_edits_load_back_the_same(chest_pain, suffix):
    kb, rng = (
        chest_pain.with_tables(findings=chest_pain.findings.assign(note="kept")),
        np.random.default_rng(0),
    )
    for step in rng.permutation(18):
        kb, before = random_edit(kb, rng, step), kb
        assert len(qmr.diff(before, kb))
    for edited in (kb, qmr.new_kb()):
        loaded = read_kb_file(File(f"kb{suffix}", kb_bytes(edited, suffix)))
        assert qmr.diff(edited, loaded).empty
        assert (loaded.network.links != edited.network.links).nnz == 0
        assert loaded.network.leak.tolist() == edited.network.leak.tolist()


@pytest.mark.parametrize(
    ("edit", "cause"),
    [
        (lambda kb: qmr.add_disease(kb, " cold ", 0.1), "already a disease Cold"),
        (lambda kb: qmr.add_disease(kb, "", 0.1), "name cannot be empty"),
        (lambda kb: qmr.add_disease(kb, "Gout", 1), "Prior: .* from 0 to below 1"),
        (lambda kb: qmr.add_finding(kb, "Cough"), "'import' or 'leak'"),
        (lambda kb: qmr.change_disease(kb, "cold", id="influenza"), "already"),
        (lambda kb: qmr.change_disease(kb, "cold", priro=0.1), "no column 'priro'"),
        (lambda kb: qmr.set_link(kb, "cold", "fevr", frequency=1), "Nearest: Fever"),
        (lambda kb: qmr.set_link(kb, "cold", "fever", frequency=6), "from 1 to 5"),
        (lambda kb: qmr.set_link(kb, "cold", "fever", frequency=[1]), "one number"),
        (lambda kb: qmr.set_disease_link(kb, "cold", "Cold", frequency=1), "itself"),
        (lambda kb: qmr.remove_disease_link(kb, "cold", "influenza"), "no link"),
        (lambda kb: qmr.remove_disease(qmr.remove_disease(kb, "cold"), "influenza"), "needs a disease"),
    ],
)
def test_bad_edits_are_refused(edit, cause):
    with pytest.raises(qmr.QmrError, match=cause):
        edit(from_nothing())
