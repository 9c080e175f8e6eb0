"""The model against the paper's equations and figures."""

import numpy as np
import pandas as pd
import pytest

import qmr_lab as qmr
from qmr_lab.knowledge.reporting import Reporting
from tests.helpers import kb_of


def coded(priors, frequencies, import_, **tables):
    """One finding with a link from each disease."""
    ids = [f"d{d}" for d in range(len(priors))]
    return qmr.KnowledgeBase.from_tables(
        pd.DataFrame({"id": ids, "prior": priors}),
        pd.DataFrame({"id": ["f"], "import": [import_]}),
        pd.DataFrame({"disease": ids, "finding": "f", "frequency": frequencies}),
        **tables,
    )


def test_table_1():
    assert coded([0.1] * 5, [1, 2, 3, 4, 5], 3).network.links.toarray().tolist() == [
        [0.025, 0.2, 0.5, 0.8, 0.985]
    ]


@pytest.mark.parametrize(("import_", "share"), [(1, 0.39), (2, 0.52), (3, 0.65), (4, 0.79), (5, 0.92)])
def test_leaks_follow_eqs_10_and_11_under_table_2(import_, share):
    any_cause = 1 - (1 - 0.5 * 0.02) * (1 - 0.8 * 0.1)
    assert coded([0.02, 0.1], [3, 4], import_).network.leak[0] == pytest.approx(
        any_cause * (1 - share) / share
    )


def test_the_smallest_leak_is_of_the_papers_order():
    assert coded([2e-5], [1], 5).network.leak[0] == pytest.approx(4.3e-8, rel=0.02)


def test_a_link_excludes_the_leak():
    result = qmr.diagnose(kb_of([0.5], [[0.8]], [0.1]), qmr.Case(["f0"]), "enumeration")
    assert np.exp(result.log_evidence) == pytest.approx(0.5 * 0.82 + 0.5 * 0.1)


def test_a_mapping_makes_a_new_knowledge_base_and_moves_the_leak():
    kb = coded([0.02], [3], 1)
    edited = kb.with_mappings(frequency={3: 0.6}, imports={1: 0.3})
    assert edited.network.leak[0] == pytest.approx(0.6 * 0.02 * 0.7 / 0.3)
    assert kb.mappings == qmr.Mappings()


def test_stated_numbers_override_the_mappings():
    kb = coded([0.02], [3], 1)
    kb = kb.with_tables(links=kb.links.assign(probability=0.123), findings=kb.findings.assign(leak=0.045))
    network = kb.with_mappings({3: 0.9}).network
    assert (network.links[0, 0], network.leak[0]) == (0.123, 0.045)


def test_editing_a_returned_table_leaves_the_knowledge_base_alone():
    kb = coded([0.02], [3], 1)
    diseases = kb.diseases
    diseases.loc["d0", "prior"] = 0.9
    assert kb.diseases.loc["d0", "prior"] == kb.network.prior[0] == 0.02


def test_leaks_can_have_a_prevalence_of_their_own():
    kb = coded([1e-6], [3], 3).with_settings(leak_prevalence=0.1)
    assert kb.network.leak[0] == pytest.approx(0.05 * 0.35 / 0.65)


def test_a_leak_past_one_is_capped_with_a_note():
    kb = coded([0.5], [5], 1).with_mappings(imports={1: 0.01})
    assert kb.network.leak[0] < 1
    assert "capped" in qmr.diagnose(kb, qmr.Case(["f"]), "tb").notes[0]


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"frequency": {3: 1.2}}, "frequency 3 must be from 0 to 1"),
        ({"frequency": {3: float("nan")}}, "frequency 3"),
        ({"frequency": {6: 0.2}}, "no frequency 6"),
        ({"imports": {2: 0}}, "import 2 must be above 0"),
        ({"imports": [0.2]}, "by level"),
    ],
)
def test_bad_mappings_are_named(change, message):
    with pytest.raises(qmr.QmrError, match=message):
        coded([0.02], [3], 1).with_mappings(**change)


def with_statistics(prior):
    groups = {"age_group": ["0-49", "0-49", "50+", "50+"], "sex": ["female", "male"] * 2}
    return coded(
        [prior, 0.01],
        [3, 3],
        3,
        age_sex=pd.DataFrame({"disease": "d0", **groups, "count": [5, 15, 20, 60]}),
        population=pd.DataFrame({**groups, "count": [400, 200, 200, 200]}),
    )


@pytest.mark.parametrize(
    ("age", "sex", "factor"),
    [
        (70, "male", 0.8 / 0.4 * 0.75 / 0.4),
        (49.9, None, 0.2 / 0.6),
        (None, "female", 0.25 / 0.6),
        (None, None, 1),
    ],
)
def test_eq_8(age, sex, factor):
    prior = qmr.priors(with_statistics(0.1), age, sex)["prior"]
    assert prior["d0"] == pytest.approx(0.1 * factor)
    assert prior["d1"] == pytest.approx(0.01)  # it has no statistics


def test_eq_8_stands_beside_the_true_rate():
    row = qmr.prior_by_group(with_statistics(0.1), "d0").set_index(["age_group", "sex"]).loc["50+", "male"]
    assert (row["prior"], row["observed"]) == pytest.approx((0.375, 60 / 200))


def test_a_prior_past_one_is_capped_with_a_note():
    result = qmr.diagnose(with_statistics(0.5), qmr.Case(age=70, sex="male"), "enumeration")
    assert result.posterior["d0"] < 1
    assert "Prior capped" in result.notes[0]


def test_priors_can_be_edited_or_made_uniform():
    kb = with_statistics(0.1)
    assert qmr.priors(qmr.with_prior(kb, "d0", 0.2), 70)["prior"]["d0"] == pytest.approx(0.4)
    assert qmr.priors(qmr.with_uniform_priors(kb), 70, "male")["prior"].tolist() == pytest.approx([0.055] * 2)


def test_a_disease_of_one_sex_is_impossible_in_the_other():
    kb = coded([0.1, 0.1], [3, 3], 3)
    kb = kb.with_tables(diseases=kb.diseases.assign(sex=["female", ""]))
    assert qmr.diagnose(kb, qmr.Case(["f"], sex="male"), "tb").posterior.to_dict() == {"d1": 1, "d0": 0}


def test_the_reporting_model_by_hand():
    """f1 and f2 are children of f0. d0 lists f1 and f3, d1 lists f2, and three more diseases list f3."""
    links = np.zeros((4, 5))
    links[1, 0], links[2, 1], links[3, [0, 2, 3, 4]] = 0.6, 0.5, 0.2
    hierarchy = pd.DataFrame({"finding": ["f1", "f2"], "parent": "f0"})
    kb = kb_of([0.01] * 5, links, [0.01] * 4, hierarchy=hierarchy)
    network = kb.with_settings(reporting=Reporting(rate=0.2, growth=0.5, decay=0.5, near=0.4)).network
    direct = 0.2 * 2**0.5 * 0.6 / 0.8
    near = 0.4 * (1 / 2) ** 0.5 * 0.5 * direct
    rows = network.rows(np.arange(4)).toarray()
    assert -np.log1p(-rows[:3, 0]) == pytest.approx([0.5 * direct, direct + near, near])
    assert network.columns(np.arange(5)).toarray() == pytest.approx(rows)
