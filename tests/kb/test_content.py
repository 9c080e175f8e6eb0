"""The written knowledge bases have the promised size and everything that the two papers name."""

import pandas as pd
import pytest

# Heckerman and Miller, Figure 1: evoking strength, then frequency.
FIGURE_1 = {
    "ecg-serial-ischemia": [4, 4],
    "chest-pain-unrelieved-by-nitroglycerin": [3, 5],
    "ecg-st-elevation": [3, 4],
    "chest-pain-at-rest": [2, 4],
    "ecg-atrial-fibrillation": [2, 2],
    "ldh-high": [1, 4],
    "abrupt-onset": [0, 4],
    "smoking": [0, 2],
}

# Every disease that the papers name, with the findings that they link to it.
NAMED = {
    "acute-mi": ["smoking", "diabetes-history"],
    "alcoholic-cirrhosis": ["hepatic-vascularity-decreased", "prothrombin-time-high"],
    "angina": [],
    "aortic-stenosis": [],
    "asthma": [],
    "bronchial-adenocarcinoma": ["blood-streaked-sputum", "biopsy-bronchial-adenocarcinoma"],
    "diabetes-mellitus": [],
    "diverticulitis": ["guaiac-positive"],
    "ectopic-acth": [],
    "endocarditis": [],
    "heart-failure": [],
    "hyperparathyroidism": ["hypercalcemia", "muscle-weakness", "constipation"],
    "influenza": [],
    "myeloma": ["hypercalcemia", "muscle-weakness"],
    "pheochromocytoma": [],
    "primary-biliary-cirrhosis": [],
    "right-colon-cancer": ["guaiac-positive"],
    "tularemia": ["blood-culture-tularensis"],
}

written = pytest.mark.parametrize("name", ["chest-pain", "internal-medicine"])


@pytest.fixture
def medicine(load):
    return load("internal-medicine")


def profile(kb, disease):
    return kb.links[kb.links["disease"] == disease].set_index("finding")


def test_internal_medicine_is_large_enough_to_teach_from(medicine):
    assert len(medicine.diseases) >= 120
    assert len(medicine.findings) >= 800
    assert len(medicine.links) >= 4500
    assert medicine.links["disease"].value_counts().reindex(medicine.diseases.index, fill_value=0).min() >= 20
    assert medicine.network.disease_links.nnz >= 100
    assert len(medicine.cases) >= 40
    assert sum(len(case.diagnoses) > 1 for case in medicine.cases) >= 12


@pytest.mark.parametrize("disease", NAMED)
def test_the_papers_diseases_have_the_papers_findings(medicine, disease):
    assert disease in medicine.diseases.index
    assert set(NAMED[disease]) <= set(profile(medicine, disease).index)


def test_tachycardia_has_one_of_the_largest_derived_leaks_as_in_the_paper(medicine):
    leak = pd.Series(medicine.network.leak, medicine.network.findings)[medicine.findings["leak"].isna()]
    assert "tachycardia" in leak.nlargest(10)


@written
def test_infarction_has_the_rows_of_figure_1(load, name):
    rows = profile(load(name), "acute-mi").loc[list(FIGURE_1), ["evoking_strength", "frequency"]]
    assert rows.to_numpy().tolist() == list(FIGURE_1.values())


@written
def test_every_finding_and_link_is_fully_described(load, name):
    kb = load(name)
    assert kb.findings[["import", "cost"]].isin([1, 2, 3, 4, 5]).all(axis=None)
    assert set(kb.findings["type"]) <= {"history", "symptom", "sign", "laboratory", "imaging", "invasive"}
    assert kb.findings["synonyms"].map(bool).all()
    assert kb.links[["frequency", "evoking_strength"]].notna().all(axis=None)
    assert set(kb.links["finding"]) == set(kb.findings.index)


@written
def test_every_case_is_a_patient_whose_title_keeps_the_secret(load, name):
    kb = load(name)
    for case in kb.cases:
        assert all([case.title, case.vignette, case.teaching_point, case.age, case.sex, case.absent]), case.id
        for diagnosis in kb.diseases.loc[list(case.diagnoses), "name"]:
            assert diagnosis.casefold() not in f"{case.title} {case.vignette}".casefold()


@written
def test_the_provenance_is_honest(load, name):
    provenance = load(name).settings.provenance
    for words in ("Model-labelled", "for teaching only", "National Hospital Discharge Survey 2010"):
        assert words in provenance
