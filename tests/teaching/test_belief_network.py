import itertools

import numpy as np
import pytest

import qmr_lab as qmr
from qmr_lab import teaching

FIGURES = [
    teaching.intermediate_state,
    teaching.hidden_severity,
    teaching.common_pathway,
    teaching.risk_factors,
    teaching.dependent_diseases,
]


@pytest.mark.parametrize("figure", FIGURES)
def test_enumeration_agrees_with_pyagrum(figure):
    gum = pytest.importorskip("pyagrum")
    network, peer = figure(), gum.BayesNet()
    for name, (parents, chances) in network.nodes.items():
        peer.add(gum.LabelizedVariable(name, name, 2))
        for parent in parents:
            peer.addArc(parent, name)
        for states in itertools.product([0, 1], repeat=len(parents)):
            chance = float(np.asarray(chances)[states])
            peer.cpt(name)[dict(zip(parents, states, strict=True)) or slice(None)] = [1 - chance, chance]
    given = dict.fromkeys(network.findings, True)
    for disease in network.diseases:
        expected = gum.getPosterior(peer, evs=dict.fromkeys(given, 1), target=disease)[1]
        assert network.probability(disease, given) == pytest.approx(expected)


@pytest.mark.parametrize("figure", FIGURES)
def test_the_two_level_network_is_qmr_dt_with_the_true_numbers(figure):
    rich = figure()
    healthy = dict.fromkeys(rich.diseases, False)
    leaks = {finding: rich.probability(finding, healthy) for finding in rich.findings}
    links = {
        finding: {
            disease: max(0, (rich.probability(finding, healthy | {disease: True}) - leak) / (1 - leak))
            for disease in rich.diseases
        }
        for finding, leak in leaks.items()
    }
    kb = teaching.small_kb({disease: rich.probability(disease) for disease in rich.diseases}, links, leaks)
    expected = qmr.diagnose(kb, qmr.Case(rich.findings), "enumeration").posterior
    for disease in rich.diseases:
        given = dict.fromkeys(rich.findings, True)
        assert rich.two_level.probability(disease, given) == pytest.approx(expected[disease])


@pytest.mark.parametrize(
    ("network", "of", "given"),
    [
        (teaching.hidden_severity(severe=1), "Cirrhosis", ["Slow clotting", "Poor liver blood flow"]),
        (teaching.dependent_diseases(failure=0.03), "Heart failure", ["Murmur", "Crackles"]),
    ],
)
def test_the_gap_closes_when_the_assumption_holds(network, of, given):
    rich, flat = teaching.beside_two_level(network, of, dict.fromkeys(given, True)).iloc[0]
    assert rich == pytest.approx(flat)


def test_bad_questions_are_refused():
    network = teaching.hidden_severity()
    with pytest.raises(qmr.QmrError, match="no variable 'Gout'"):
        network.probability("Gout")
    with pytest.raises(qmr.QmrError, match="probability zero"):
        network.probability("Slow clotting", {"Cirrhosis": False, "Severe": True})
