"""INTERNIST-1's scoring, against sums worked on paper from the published weights."""

from dataclasses import fields
from inspect import signature

import numpy as np
import pandas as pd
import pytest

import qmr_lab as qmr
from qmr_lab.inference.internist import internist
from qmr_lab.marginals import conditionals, disease_given_finding
from tests.helpers import joint, kb_of, marginals, random_problem

LINKS = [
    ("mi", "ekg", 4, 5),
    ("mi", "pain", 4, 2),
    ("mi", "ldh", 4, 1),
    ("angina", "pain", 5, 2),
    ("angina", "relief", 4, 3),
    ("failure", "rales", 4, 3),
    ("pneumonia", "rales", 3, 4),
]


def small(prior=(0.01, 0.01, 0.01, 0.01), **tables):
    return qmr.KnowledgeBase.from_tables(
        pd.DataFrame({"id": ["mi", "angina", "failure", "pneumonia"], "prior": prior}),
        pd.DataFrame({"id": ["ekg", "pain", "ldh", "relief", "rales"], "import": [5, 3, 2, 2, 4]}),
        pd.DataFrame(LINKS, columns=["disease", "finding", "frequency", "evoking_strength"]),
        disease_links=pd.DataFrame({"disease": ["mi"], "related": ["failure"], "frequency": [2]}),
        **tables,
    )


CASE = qmr.Case(["ekg", "pain", "rales"], ["ldh", "relief"])


def scores(kb, stage=1, case=CASE, **options):
    trace = qmr.diagnose(kb, case, "internist", **options).trace
    return trace[trace["stage"] == stage].set_index("disease")


def test_scores_conclusions_and_ranks():
    first, second = scores(small(), 1), scores(small(), 2)
    assert first["score"].to_dict() == {
        "mi": 80 + 10 - 15 - 20,
        "pneumonia": 40 - 40 - 10,
        "failure": 20 - 40 - 10,
        "angina": 10 - 15 - 40 - 20,
    }
    assert first["verdict"].tolist() == ["concluded", "other", "other", "competitor"]
    assert (first.at["mi", "lead"], first.at["mi", "explained"]) == (120, ("ekg", "pain"))
    assert second["score"].to_dict() == {"failure": 20 + 2 * 20, "pneumonia": 40}
    assert second["verdict"].tolist() == ["tentative", "competitor"]
    result = qmr.diagnose(small(), CASE, "internist")
    assert result.ranking.to_dict() == {"mi": 1, "failure": 2, "pneumonia": 3, "angina": 4}
    assert result.posterior is None and not result.notes


def test_every_weight_is_an_option():
    assert list(signature(internist).parameters)[2:] == [field.name for field in fields(qmr.Scoring)]
    changed = scores(small(), evoking={5: 100}, frequency=[0, 0, 0, -1, 0], imports={4: -3})
    assert changed.at["mi", "score"] == 100 + 10 - 1 - 3
    assert scores(small(), 2, link_bonus=1).at["failure", "score"] == 22
    assert scores(small(), 2, lead=121).at["failure", "linked"] == 0  # a tentative disease gives no bonus


@pytest.mark.parametrize("e", [0, 0.5, 1])
def test_the_variant_leaves_the_prior_in_once(e):
    kb = small(prior=(0.1, 0.01, 0.01, 0.01))
    plain, once = scores(kb), scores(kb, prior_once=True, e=e, points_per_log=3)
    held = 2 * e  # by the two evoking strengths
    assert once.at["mi", "score"] - plain.at["mi", "score"] == pytest.approx(3 * (1 - held) * np.log(99 / 9))
    assert once.at["angina", "score"] == plain.at["angina", "score"]


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"evoking": [1, 2]}, "6 weights"),
        ({"frequency": {0: -1}}, "no frequency 0"),
        ({"imports": {3: 10}}, "import 3"),
        ({"e": 2}, "from 0 to 1"),
        ({"lead": float("nan")}, "lead"),
        ({"prior_once": "yes"}, "True or False"),
    ],
)
def test_bad_weights_are_refused(options, cause):
    with pytest.raises(qmr.QmrError, match=cause):
        qmr.diagnose(small(), CASE, "internist", **options)


def test_twins_tie_and_an_impossible_disease_is_last():
    kb = kb_of([0.1, 0.1, 0], [[0.8, 0.8, 0.9]], [0.01])
    for prior_once in (False, True):
        result = qmr.diagnose(kb, qmr.Case(["f0"]), "internist", prior_once=prior_once)
        assert result.ranking.tolist() == [1.5, 1.5, 3]
    assert "ranks nothing" in qmr.diagnose(kb, qmr.Case(), "internist").notes[0]


def test_missing_codes_are_derived_and_said_to_be():
    kb = kb_of([0.1, 0.02], [[0.9, 0.9], [0.45, 0]], [0.001, 0.1])
    case = qmr.Case(["f0"], ["f1"])
    assert marginals(kb, qmr.Case(["f0"])).round(2).tolist() == [0.84, 0.17]  # strengths 4 and 2
    assert scores(kb, case=case)["score"].to_dict() == {"d0": 40 - 7, "d1": 10}
    assert len(qmr.diagnose(kb, case, "internist").notes) == 3


def test_a_general_finding_does_not_inherit_an_evoking_strength():
    kb = small(hierarchy=pd.DataFrame({"finding": ["ekg"], "parent": ["rales"]}))
    points = scores(kb, case=qmr.Case(["rales"]))["evoking"]
    assert points.to_dict() == {"pneumonia": 40, "failure": 20, "mi": 10}


@pytest.mark.parametrize("single_disease", [False, True])
@pytest.mark.parametrize("seed", range(3))
def test_marginals_match_enumeration(seed, single_disease):
    kb = random_problem(seed)[0].with_settings(single_disease=single_disease)
    prior, seen = (
        {h: p for h, p in joint(kb, case).items() if len(h) == 1 or not single_disease}
        for case in (qmr.Case(), qmr.Case(["f2"]))
    )

    def mass(table, disease, on):
        return sum(p for h, p in table.items() if (disease in h) == on)

    pairs = kb.network, np.full(6, 2), np.arange(6)
    for on, got in zip((True, False), conditionals(*pairs), strict=True):
        assert got == pytest.approx([mass(seen, d, on) / mass(prior, d, on) for d in kb.diseases.index])
    expected = [mass(seen, d, True) / sum(seen.values()) for d in kb.diseases.index]
    assert disease_given_finding(*pairs) == pytest.approx(expected)
