"""The evoking-strength study: plant an e, and recover it."""

import numpy as np
import pandas as pd
import pytest
from scipy.optimize import approx_fprime

import qmr_lab as qmr
from qmr_lab.formats.text import File
from qmr_lab.tuning.evoking_model import Ordinal
from tests.helpers import kb_of, marginals

PAPER_PRIORS = [0.02, 0.005, 0.0003, 0.0001]


def assessments(e, seed=0, findings=7, noise=1.0):
    """The paper's four diseases, with strengths that follow eq. 9. No code of the study makes them."""
    rng = np.random.default_rng(seed)
    prior = np.repeat(PAPER_PRIORS, findings)
    log_lambda = rng.uniform(0, 8, len(prior))
    felt = log_lambda + e * (np.log(prior / (1 - prior)) + 6.5) + noise * rng.standard_normal(len(prior))
    return pd.DataFrame(
        {
            "disease": np.repeat(list("abcd"), findings),
            "finding": [f"m{number}" for number in range(len(prior))],
            "evoking_strength": np.digitize(felt, [1.3, 2.7, 4, 5.3, 6.7]),
            "prior": prior,
            "p_with": 0.5,
            "p_without": 0.5 * np.exp(-log_lambda),
        }
    )


@pytest.mark.parametrize(
    ("e", "verdict"), [(0, "fit a belief update"), (0.5, "between"), (1, "fit a belief (")]
)
def test_a_planted_e_is_recovered(chest_pain, e, verdict):
    for source in (qmr.with_planted_strengths(chest_pain, e, noise=0), assessments(e, findings=60, noise=0)):
        study = qmr.evoking_study(source)
        low, high = study.interval
        assert low <= e <= high and high - low < 0.15
        assert verdict in study.verdict
        assert (study.separation["p"] < 0.05).tolist() == [e != 1, e != 0]


@pytest.mark.parametrize("e", [0, 0.5, 1])
def test_a_planted_e_is_recovered_through_noise(chest_pain, e):
    studies = [qmr.evoking_study(qmr.with_planted_strengths(chest_pain, e, 0.5, seed)) for seed in range(8)]
    assert sum(it.interval[0] <= e <= it.interval[1] for it in studies) >= 7
    assert np.mean([it.e for it in studies]) == pytest.approx(e, abs=0.06)


def test_intervals_cover_at_the_papers_size():
    planted = [0, 0.5, 1] * 8
    intervals = [qmr.evoking_study(assessments(e, seed)).interval for seed, e in enumerate(planted)]
    assert sum(low <= e <= high for e, (low, high) in zip(planted, intervals, strict=True)) >= 21


def test_the_curves_part_as_in_figures_2_and_3():
    update, belief = (qmr.evoking_study(assessments(e, findings=60)).separation["gap"] for e in (0, 1))
    apart = np.log(0.02 * 0.005 / (0.0003 * 0.0001)) / 2
    assert update.tolist() == pytest.approx([apart, 0], abs=0.5)
    assert belief.tolist() == pytest.approx([0, -apart], abs=0.5)


def test_the_likelihoods_gradient():
    rng = np.random.default_rng(0)
    model = Ordinal(*rng.normal(size=(2, 12)), np.arange(12) % 4, np.arange(12) % 3, (-2, 3))
    at = np.array([0.3, 0.2, -1, 0.7, 0.9])
    numeric = approx_fprime(at, lambda parameters: model._terms(parameters)[0])
    assert pytest.approx(numeric, abs=1e-5) == model._terms(at)[1].T


def test_posterior_odds_are_the_networks_own():
    kb = kb_of([0.1, 0.02], [[0.9, 0.5]], [0.01])
    points = qmr.evoking_points(kb.with_tables(links=kb.links.assign(evoking_strength=2)))
    posterior = marginals(kb, qmr.Case(["f0"]))
    assert np.exp(points["log_posterior_odds"]).tolist() == pytest.approx(posterior / (1 - posterior))


def test_a_spoiled_strength_is_flagged():
    table = assessments(0.5, findings=30, noise=0.2)
    assert qmr.evoking_study(table).flagged.empty
    spoiled = table["evoking_strength"].idxmax()
    table.loc[spoiled, "evoking_strength"] = 1
    flagged = qmr.evoking_study(table).flagged
    assert flagged[["finding", "expected"]].to_numpy().tolist() == [[f"m{spoiled}", 5]]


def test_a_sheet_as_people_fill_it_in():
    table = assessments(0.5)
    typed = table.assign(prior=table["prior"].mask(table["disease"].duplicated()), p_with="50%")
    typed = typed.rename(columns={"evoking_strength": "Evoking Strength", "finding": "Manifestation"})
    text = typed.to_csv(sep=";", decimal=",", index=False) + "a;blank;3;;;\nA;only a;5;;0,4;0\n"
    study = qmr.evoking_study(File("mine.csv", text.encode("utf-8-sig")))
    assert study.e == pytest.approx(qmr.evoking_study(table).e)
    assert [note.split(": ")[1][:15] for note in study.notes] == ["p_with or p_wit", "a probability i"]


def test_the_sheet_follows_the_papers_design(chest_pain):
    sheet = qmr.assessment_sheet(chest_pain)
    assert sheet["disease"].value_counts().tolist() == [7] * 4
    assert sheet["prior"].max() > 5 * sheet["prior"].min() and sheet["evoking_strength"].nunique() >= 5
    with pytest.raises(qmr.QmrError, match="Left out 28 of 28"):
        qmr.evoking_study(sheet)


@pytest.mark.parametrize(
    ("changes", "cause"),
    [
        ({"prior": 0.01}, "different priors"),
        ({"prior": np.linspace(0.01, 0.02, 28)}, "row 1, column 'prior': the disease has two priors"),
        ({"prior": np.nan}, "has no prior"),
        ({"evoking_strength": 2}, "more than one evoking strength"),
        ({"p_with": 80}, "from 0 to 1"),
    ],
)
def test_what_cannot_be_studied_is_refused(changes, cause):
    with pytest.raises(qmr.QmrError, match=cause):
        qmr.evoking_study(assessments(0.5).assign(**changes))


def test_a_knowledge_base_without_strengths_is_refused():
    with pytest.raises(qmr.QmrError, match="no evoking strengths"):
        qmr.evoking_study(kb_of([0.1], [[0.9]], [0.01]))
