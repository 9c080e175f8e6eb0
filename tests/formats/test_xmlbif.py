"""Two other tools load the export and give our posteriors."""

import re

import numpy as np
import pandas as pd
import pyagrum
import pytest
from pgmpy.inference import VariableElimination
from pgmpy.readwrite import XMLBIFReader

import qmr_lab as qmr
from tests.helpers import kb_of


def by_pyagrum(path, variables, evidence):
    inference = pyagrum.LazyPropagation(pyagrum.loadBN(str(path)))
    inference.setEvidence(evidence)
    return [inference.posterior(variable).toarray() for variable in variables]


def by_pgmpy(path, variables, evidence):
    inference = VariableElimination(XMLBIFReader(str(path)).get_model())
    return [inference.query([variable], evidence, show_progress=False).values for variable in variables]


def awkward_kb():
    """A gate of 11 diseases, tiny and certain probabilities, and ids that clash once made plain."""
    rng = np.random.default_rng(0)
    links = rng.uniform(0.05, 0.95, (4, 11)) * (rng.random((4, 11)) < [[1], [0.5], [0.3], [0]])
    links[0, 0] = 1
    kb = kb_of([*rng.uniform(0.01, 0.3, 10), 2e-9], links, [4.3e-8, 0, 0.1, 0.2])
    ids = {
        "d0": "Sjögren's",
        "d1": "<b>",
        "d2": "007",
        "d3": "a b",
        "d4": "a-b",
        "d5": "病",
        "f0": "a b",
        "f1": "=1+1",
    }
    return qmr.KnowledgeBase.from_tables(
        kb.diseases.rename(ids).assign(name="WBC <4,000 --> & ---"),
        kb.findings.rename(ids),
        kb.links.replace(ids),
    )


@pytest.mark.parametrize("peer", [by_pyagrum, by_pgmpy])
class TestPeers:
    def test_a_whole_network(self, peer, tmp_path):
        kb, path = awkward_kb(), tmp_path / "kb.bifxml"
        export = qmr.xmlbif(kb)
        export.save(path)
        assert not re.search(r"\de-", export.text)
        states = {"a b": "present", "=1+1": "present", "f2": "absent"}
        theirs = peer(path, export.diseases.values(), {export.findings[id_]: states[id_] for id_ in states})
        ours = qmr.diagnose(kb, qmr.Case(["a b", "=1+1"], ["f2"]), "enumeration").posterior
        np.testing.assert_allclose([p[1] for p in theirs], ours[list(export.diseases)], rtol=1e-6)

    def test_a_cases_part_has_its_priors(self, peer, chest_pain, tmp_path):
        case, path = chest_pain.cases[0], tmp_path / "kb.bifxml"
        export = qmr.xmlbif(chest_pain, case)
        export.save(path)
        assert len(export.findings) == len(case.present) + len(case.absent)
        theirs = peer(path, export.diseases.values(), export.evidence)
        ours = qmr.diagnose(chest_pain, case, "enumeration").posterior
        np.testing.assert_allclose([p[1] for p in theirs], ours[list(export.diseases)], rtol=1e-6)

    def test_exactly_one_disease(self, peer, rare_disease, tmp_path):
        case, path = rare_disease.cases[0], tmp_path / "kb.bifxml"
        export = qmr.xmlbif(rare_disease, case)
        export.save(path)
        theirs = pd.Series(peer(path, ["disease"], export.evidence)[0], list(export.diseases))
        assert (theirs - qmr.diagnose(rare_disease, case, "tb").posterior).abs().max(skipna=False) < 1e-6


def test_a_large_network_is_refused(rare_disease):
    with pytest.raises(qmr.QmrError, match="Export a case's part"):
        qmr.xmlbif(rare_disease)
