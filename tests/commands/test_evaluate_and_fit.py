import io
import json

import pandas as pd
import pytest

import qmr_lab as qmr
from tests.commands.test_diagnose_and_lab import run


def test_evaluate_counts_an_unlisted_diagnosis_and_compares_in_pairs(chest_pain, tmp_path):
    cases = [*qmr.simulate_cases(chest_pain, 20, present=2), qmr.Case(diagnoses=["Scurvy"], id="odd")]
    qmr.save_cases(cases, tmp_path / "cases.jsonl")
    command = ["evaluate", tmp_path / "cases.jsonl", "--kb", "chest-pain", "--method", "tb"]
    answer = json.loads(run(*command, "--against-method", "itb", "--format", "json").stdout)
    expected = qmr.evaluate(chest_pain, cases, "tb")
    assert [case["rank"] for case in answer["cases"]] == [*expected.ranks[:20], None]
    assert list(answer["unscored"]) == ["odd"]
    contrast = qmr.compare_evaluations(qmr.evaluate(chest_pain, cases, "itb"), expected)
    assert answer["comparison"]["p_value"] == contrast.p_value
    assert "odd: The diagnosis Scurvy is not in the knowledge base." in run(*command).stdout


def test_fit_saves_what_it_prints(tmp_path):
    done = run("fit", "--kb", "chest-pain", "--simulate", 60, "--output", tmp_path / "kb", "--format", "csv")
    fitted, mappings = pd.read_csv(io.StringIO(done.stdout))["fitted"], qmr.load_kb(tmp_path / "kb").mappings
    assert fitted.tolist() == pytest.approx([*mappings.frequency.values(), *mappings.imports.values()])
    assert mappings != qmr.Mappings() and "held-out" in done.stderr


def test_bad_input_exits_with_2():
    done = run("evaluate", "--kb", "chest-pain", "--ablate", "no-itb-start")
    assert done.returncode == 2 and "belongs to the method simulation" in done.stderr
