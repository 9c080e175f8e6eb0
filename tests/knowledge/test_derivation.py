"""Priors from discharges: the paper's worked examples, small tables done by hand, and the 2010 survey."""

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import qmr_lab as qmr
from qmr_lab.knowledge.discharges import age_shares, share_out
from tests.helpers import kb_of

GROUPS = ["0-14", "15-44", "45-64", "65+"]
TOTALS = pd.DataFrame(
    [(group, sex, 1_000_000, 5_000) for group in GROUPS for sex in ("female", "male")],
    columns=["age_group", "sex", "count", "records"],
)


def coded(*codes, **columns):
    kb = kb_of([0.123] * len(codes), [0.5] * len(codes), [0.01])
    return kb.with_tables(diseases=kb.diseases.assign(icd9=codes, **columns))


def table(*rows):
    return pd.DataFrame(rows, columns=["icd9", "age_group", "sex", "count", "records"][: len(rows[0])])


def counts(kb, by, disease="d0"):
    rows = kb.tables["age_sex"]
    return rows[rows["disease"] == disease].groupby(by)["count"].sum()


def test_the_papers_biliary_cirrhosis_has_1000_male_discharges():
    assert share_out(pd.Series({"female": 4000, "male": np.nan}), 5000)["male"] == 1000
    discharges = table(("571.6", "", "", "5000"), ("571.6", "", "F", "4000"), ("571.6", "", "M", "*"))
    kb = qmr.derive_priors(coded("571.6"), discharges, TOTALS.drop(columns="records"))
    assert kb.diseases.at["d0", "prior"] == 5000 / 8e6
    assert counts(kb, "sex").to_dict() == pytest.approx({"female": 4000, "male": 1000}, abs=1)


def test_several_negligible_cells_share_equally():
    assert share_out(pd.Series([np.nan, 700, np.nan, np.nan]), 1000).tolist() == [100, 700, 100, 100]


def test_the_papers_age_group_divides_as_053_and_047():
    assert age_shares(["45-64"], ["26-55", "56+"]).iloc[0].tolist() == pytest.approx([10 / 19, 9 / 19])
    totals = TOTALS.drop(columns="records")
    kb = qmr.derive_priors(coded("410"), table(("410", "45-64", "", 1e5)), totals, age_groups=["0-55", "56+"])
    assert (counts(kb, "age_group") / 1e5).round(2).tolist() == [0.53, 0.47]
    assert kb.tables["population"]["count"].tolist() == pytest.approx(
        [4e6 + 2e6 * 10 / 19, 2e6 + 2e6 * 9 / 19]
    )


def test_discharges_move_into_the_age_groups_of_the_totals():
    kb = qmr.derive_priors(coded("410"), table(("410", "35-54", "", 1.9e6)), TOTALS.drop(columns="records"))
    assert counts(kb, "age_group")[["15-44", "45-64"]].tolist() == pytest.approx([9e5, 1e6], rel=1e-4)


def test_subsumed_codes_are_summed_once_and_a_broader_code_is_an_upper_bound():
    discharges = table(
        *[(code, "65+", "male", count, count / 200) for code, count in [("4100", 800), ("4101", 1600)]],
        *[(code, "65+", "male", count, count / 200) for code, count in [("250", 8000), ("2501", 2000)]],
        ("415", "65+", "male", 4000, 20),
    )
    kb = coded("410|410.1", "250", "415.1", "4100", icd9_match=["same", "", "same", "Broader"])
    diseases = qmr.derive_priors(kb, discharges, TOTALS).diseases
    assert (diseases["prior"] * 8e6).tolist() == pytest.approx([2400, 8000, 4000, 800])
    assert diseases["records"].tolist() == [12, 40, 20, 4]
    assert diseases["prior_source"].str.startswith("Upper bound").tolist() == [False, False, True, True]


def test_an_override_sets_the_prior_and_keeps_the_spread():
    kb = coded("410", "", "", override=[0.02, 0.03, np.nan], override_reason=["Undercoded.", "No code.", ""])
    kb = qmr.derive_priors(kb, table(("410", "65+", "male", 200_000, 1000)), TOTALS)
    assert kb.diseases["prior"].tolist() == [0.02, 0.03, 0.123]
    assert kb.diseases.at["d0", "prior_source"] == "Subjective estimate: Undercoded."
    spread = counts(kb, ["age_group", "sex"])
    assert spread.sum() == pytest.approx(0.02 * 8e6, rel=1e-4)
    assert spread["65+", "male"] > 0.98 * spread.sum()


def test_a_disease_that_the_survey_missed_is_rare_but_possible():
    kb = qmr.derive_priors(coded("021"), table(("410", "65+", "male", 200, 1)), TOTALS)
    assert kb.diseases.at["d0", "prior"] == 100 / 8e6
    assert "No discharge" in kb.diseases.at["d0", "prior_source"]
    assert counts(kb, ["age_group", "sex"]).tolist() == [12.5] * 8


@settings(max_examples=12)
@given(st.lists(st.integers(0, 60), min_size=8, max_size=8), st.sampled_from(["", "female", "male"]))
def test_only_the_other_sex_is_impossible(records, sex):
    discharges = TOTALS.assign(icd9="185", records=records, count=200 * np.array(records))
    rival = pd.concat([discharges, TOTALS.assign(icd9="V01")])
    kb = qmr.derive_priors(coded("185", sex=[sex]), rival, TOTALS)
    for age in (5, 30, 50, 90):
        for patient in ("female", "male"):
            assert (kb.network.prior_given(age, patient)[0][0] > 0) == (sex in ("", patient))
    assert counts(kb, "sex").sum() == pytest.approx(kb.diseases.at["d0", "prior"] * 8e6, rel=1e-4)


@pytest.mark.parametrize(
    ("kb", "discharges", "message"),
    [
        (coded("410", override=[0.1]), ("410", "65+", "male", 1), "override_reason.*needs its reason"),
        (coded("38"), ("410", "65+", "male", 1), "leading zeros"),
        (coded("480-486"), ("410", "65+", "male", 1), "list the codes"),
        (coded(""), ("410", "65+", "male", 1), "no disease has a code"),
        (coded("410"), ("410", "old", "male", 1), "discharges, row 0: The age group 'old'"),
        (coded("410"), ("410", "65+", "male", -1), "discharges, row 0, column 'count'"),
        (coded("410"), ("410", "65+", "male"), "no column 'count'"),
    ],
)
def test_faults_are_named(kb, discharges, message):
    with pytest.raises(qmr.QmrError, match=message):
        qmr.derive_priors(kb, table(discharges), TOTALS)


@pytest.fixture(scope="module")
def survey(shared):
    folder = shared / "data" / "nhds-2010"
    return qmr.load_discharges(folder / "discharges_by_code.tsv.gz", folder / "denominators.tsv")


def test_diabetes_is_as_the_surveys_notes_say(survey):
    assert qmr.derive_priors(coded("250"), *survey).diseases.at["d0", "prior"] == pytest.approx(
        0.018, abs=5e-4
    )
    any_listed = qmr.derive_priors(coded("250"), *survey, any_listed=True).diseases.loc["d0"]
    assert 0.19 <= any_listed["prior"] < 0.21
    assert any_listed["prior_source"].startswith("Upper bound")


def test_diseases_of_the_old_stay_rare_in_the_young(survey):
    kb = qmr.derive_priors(
        coded("331.0", "446.5", "332"), *survey
    )  # Alzheimer, giant cell arteritis, Parkinson
    young, old = (kb.network.prior_given(age, "female")[0] for age in (20, 80))
    assert (young > 0).all()
    assert (young < old / 20).all()


@pytest.mark.parametrize("name", ["chest-pain", "internal-medicine"])
def test_deriving_a_built_in_again_changes_nothing(survey, name):
    kb = qmr.load_kb(name)
    again = qmr.derive_priors(kb, *survey)
    for table in ("diseases", "age_sex", "population"):
        pd.testing.assert_frame_equal(*(it.tables[table].reset_index(drop=True) for it in (kb, again)))
