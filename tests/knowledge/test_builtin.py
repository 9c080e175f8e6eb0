"""The knowledge bases that are built or generated, and the cache."""

import subprocess
import sys

import numpy as np
import pytest

import qmr_lab as qmr
from qmr_lab.knowledge.builtin import TITLES
from qmr_lab.storage import cached


@pytest.mark.parametrize(("name", "title"), TITLES.items())
def test_each_loads_with_examples_that_run(name, title):
    kb = qmr.load_kb(name)
    assert kb.settings.title == title
    assert all(qmr.diagnose(kb, case, "tb").posterior.sum() == pytest.approx(1) for case in kb.cases)
    assert len(kb.cases) >= 4


def test_an_unknown_name_lists_the_known():
    with pytest.raises(qmr.QmrError, match="chest-pain"):
        qmr.load_kb("chest")


@pytest.mark.parametrize("sizes", [(534, 4040, 40740), (3, 5, 15), (9, 2, 9)])
def test_the_generator_makes_exactly_the_sizes_asked(sizes):
    kb = qmr.synthetic_kb(*sizes)
    assert (len(kb.diseases), len(kb.findings), len(kb.links)) == sizes
    assert (kb.links["disease"].nunique(), kb.links["finding"].nunique()) == sizes[:2]


def test_the_generator_is_seeded():
    first, same, other = (qmr.synthetic_kb(20, 50, 200, seed).links for seed in (1, 1, 2))
    assert first.equals(same)
    assert not first.equals(other)


def test_rare_disease_is_orphanets(rare_disease):
    assert (len(rare_disease.diseases), round(len(rare_disease.links), -3)) == (4281, 114_000)
    assert "2025-01-16" in rare_disease.settings.provenance
    imports = rare_disease.findings.set_index("name")["import"]
    assert (imports["Abnormality of the nervous system"], imports["Kayser-Fleischer ring"]) == (1, 5)
    assert isinstance(rare_disease.tables.wiring.rows, np.memmap)


def test_rare_disease_gets_its_examples_right(rare_disease):
    for case in rare_disease.cases:
        assert qmr.diagnose(rare_disease, case).ranking[case.diagnoses[0]] == 1


def test_published_phenopackets_run_as_they_are(shared, rare_disease):
    paths = sorted((shared / "data/published-cases/phenopackets").glob("*.json"))
    cases = [case for path in paths for case in qmr.load_cases(path)]
    assert len(cases) == 40
    assert all(qmr.diagnose(rare_disease, case).posterior.sum() == pytest.approx(1) for case in cases)
    assert "KBG syndrome (OMIM:148050)" in qmr.unlisted_diagnoses(rare_disease, cases[0])[0]


def builder(body):
    code = f"import os, time, qmr_lab.storage as it\ndef build(path): {body}\nit.cached('thing', build)"
    return subprocess.Popen([sys.executable, "-c", code])


def test_a_killed_build_leaves_nothing_broken(tmp_path, monkeypatch):
    monkeypatch.setenv("QMR_LAB_CACHE", str(tmp_path))
    assert builder("path.write_text('half'); os._exit(9)").wait() == 9
    assert cached("thing", lambda path: path.write_text("whole")).read_text() == "whole"


def test_processes_that_need_the_same_file_build_it_once(tmp_path, monkeypatch, capfd):
    monkeypatch.setenv("QMR_LAB_CACHE", str(tmp_path))
    processes = [builder("print('built'); time.sleep(1); path.write_text('whole')") for _ in range(3)]
    assert [process.wait() for process in processes] == [0, 0, 0]
    assert (capfd.readouterr().out.split(), (tmp_path / "thing").read_text()) == (["built"], "whole")
