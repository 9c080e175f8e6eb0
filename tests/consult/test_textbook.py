import pandas as pd
from pytest import approx
from scipy.spatial.distance import jensenshannon

import qmr_lab as qmr
from tests.consult.oracle import Oracle, problem
from tests.helpers import kb_of


def test_a_profile_has_each_code_beside_its_probability(chest_pain):
    table = qmr.profile(chest_pain.with_mappings(frequency={3: 0.6}), "Acute myocardial infarction")
    assert len(table) == (chest_pain.links["disease"] == "acute-mi").sum()
    paper = {1: 0.025, 2: 0.2, 3: 0.6, 4: 0.8, 5: 0.985}
    assert table["probability"].to_dict() == table["frequency"].map(paper).to_dict()
    assert table["probability"].is_monotonic_decreasing


def test_causes_have_their_posterior_given_the_finding_alone():
    kb = problem(1).kb
    oracle = Oracle(kb, qmr.Case(["f0"]))
    expected = {d: oracle.has(d) for d in kb.diseases.index if oracle.link("f0", d)}
    assert qmr.causes(kb, "f0")["posterior"].to_dict() == approx(expected)


def test_causes_include_those_of_narrower_terms():
    hierarchy = pd.DataFrame({"finding": ["f1"], "parent": ["f0"]})
    kb = kb_of([0.1, 0.1], [[0.5, 0], [0, 0.4]], [0.01] * 2, hierarchy=hierarchy)
    assert qmr.causes(kb, "f0")["listed_as"].to_dict() == {"d0": "f0", "d1": "f1"}
    assert list(qmr.causes(kb, "f1").index) == ["d1"]


def test_related_diseases_are_the_linked_and_the_alike():
    stated = pd.DataFrame({"disease": ["d0"], "related": ["d3"], "frequency": [2]})
    links = [[0.5, 0.5, 0.5, 0, 0], [0.8, 0.8, 0, 0, 0], [0, 0, 0.5, 0.5, 0.5]]
    kb = kb_of([0.1] * 5, links, [0.01] * 3, disease_links=stated)
    table = qmr.related(kb, "d0")
    assert list(table.index) == ["d3", "d1", "d2"]
    assert (table.at["d3", "probability"], table.at["d1", "similarity"]) == approx((0.2, 1))
    assert qmr.related(kb, "d3").at["d0", "relation"] != table.at["d3", "relation"]


def test_the_spreadsheet_matches_enumeration():
    kb, findings, diseases = problem(2).kb, ["f0", "f3", "f5"], ["d0", "d2"]
    oracle, sheet = Oracle(kb, qmr.Case(findings)), qmr.spreadsheet(kb, diseases, findings)
    for finding in findings:
        one, other = (oracle.gate(finding, {d}) for d in diseases)
        assert sheet.cells.loc[finding].tolist() == approx([one, other])
        assert sheet.findings.at[finding, "together"] == approx(oracle.gate(finding, diseases))
        divergence = jensenshannon([one, 1 - one], [other, 1 - other], base=2) ** 2
        assert sheet.findings.at[finding, "information"] == approx(divergence)
    alone = pd.Series({d: oracle.sets[frozenset([d])] for d in diseases})
    assert sheet.diseases["share"].tolist() == approx(list(alone / alone.sum()))


def test_by_default_the_spreadsheet_shows_what_tells_diseases_apart():
    kb = kb_of([0.1, 0.1], [[0.9, 0.9], [0.2, 0], [0, 0.9]], [0.01] * 3)
    assert list(qmr.spreadsheet(kb, ["d0", "d1"]).findings["favours"].items()) == [
        ("f2", "d1"),
        ("f1", "d0"),
        ("f0", ""),
    ]
