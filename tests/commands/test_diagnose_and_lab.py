"""The command line, run as a user runs it."""

import io
import json
import subprocess
import sys

import pandas as pd
import pytest

import qmr_lab as qmr
from qmr_lab.commands.lab import copy_notebooks
from qmr_lab.storage import BUNDLED

CASES = BUNDLED / "kb/chest-pain/cases.jsonl"


def run(*arguments, python=()):
    command = [sys.executable, *python, "-m", "qmr_lab", *map(str, arguments)]
    return subprocess.run(command, capture_output=True, text=True)


def test_json_is_the_librarys_answer(chest_pain):
    answers = json.loads(
        run("diagnose", CASES, "--kb", "chest-pain", "--method", "tb", "--format", "json").stdout
    )
    result = qmr.diagnose(chest_pain, chest_pain.cases[0], "tb")
    assert len(answers) == len(chest_pain.cases)
    assert answers[0] == {
        "id": chest_pain.cases[0].id,
        "method": "tb",
        "ranking": result.ranking.to_dict(),
        "posterior": result.posterior.to_dict(),
        "notes": [],
    }


def test_csv_has_a_row_for_each_case_and_disease(chest_pain):
    table = pd.read_csv(
        io.StringIO(run("diagnose", CASES, "--kb", "chest-pain", "--method", "itb", "--format", "csv").stdout)
    )
    assert list(table) == ["case", "disease", "name", "rank", "method"]
    assert len(table) == len(chest_pain.cases) * len(chest_pain.diseases)


def test_the_table_has_names_and_the_warning(chest_pain):
    printed = run("diagnose", CASES, "--kb", "chest-pain", "--method", "tb").stdout
    assert chest_pain.diseases["name"].iloc[0] in printed
    assert "Not for patient care" in printed


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["diagnose", "missing.json"], "missing.json"),
        (["diagnose", CASES, "--kb", "qmr-size"], "Unknown finding"),
        (["diagnose", CASES, "--kb", "chest-pain", "--method", "magic"], "Unknown method"),
        (["serve", "nothing"], "workbench"),
    ],
)
def test_bad_input_exits_with_2_and_no_traceback(arguments, message):
    done = run(*arguments)
    assert (done.returncode, done.stdout) == (2, "")
    assert message in done.stderr
    assert "Traceback" not in done.stderr


def test_help_imports_nothing_heavy():
    done = run("--help", python=["-X", "importtime"])
    assert "diagnose" in done.stdout
    assert "numpy" not in done.stderr


def test_lab_never_overwrites_a_students_work(tmp_path):
    copy_notebooks(tmp_path)
    edited, deleted = sorted(tmp_path.glob("*/*.ipynb"))[:2]
    edited.write_text("mine")
    deleted.unlink()
    copy_notebooks(tmp_path)
    assert (edited.read_text(), deleted.exists()) == ("mine", True)
