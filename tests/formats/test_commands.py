"""``qmr-lab check``, ``convert`` and ``priors``."""

import json
import sys

import pandas as pd
import pytest

import qmr_lab as qmr
from qmr_lab.cli import main
from tests.formats.samples import VERSION_1, assert_same, copy_of_version_1


@pytest.fixture
def run(monkeypatch, capsys, tmp_path):
    monkeypatch.chdir(tmp_path)

    def run(*words):
        monkeypatch.setattr(sys, "argv", ["qmr-lab", *map(str, words)])
        with pytest.raises(SystemExit) as stop:
            main()
        return stop.value.code, *capsys.readouterr()

    return run


def test_check_exits_with_2_for_errors_only(run, tmp_path):
    assert run("check", "chest-pain") == (0, "chest-pain: 0 errors, 0 warnings.\n", "")
    copy_of_version_1(tmp_path / "kb", kb="[frequency]\n2 = 0.9")
    code, out, _ = run("check", "kb")
    assert (code, out.startswith("warning: kb.toml: The frequency mapping is not monotone")) == (0, True)
    copy_of_version_1(tmp_path / "kb", links="disease,finding,frequency\n007,wbc,6")
    code, _, err = run("check", "kb")
    assert (code, "links.csv, row 2: Column 'frequency'" in err) == (2, True)
    code, out, _ = run("check", "kb", "--format", "json")
    assert (code, json.loads(out)[0]["row"]) == (2, 2)


def test_convert_through_every_format(run, tmp_path):
    for source, target in [
        (VERSION_1, "a.xlsx"),
        ("a.xlsx", "b.zip"),
        ("b.zip", "c"),
        ("template", "t.xlsx"),
    ]:
        assert run("convert", source, target)[0] == 0
    assert_same(qmr.load_kb("c"), qmr.load_kb(VERSION_1))
    assert_same(qmr.load_kb("t.xlsx"), qmr.template_kb())
    for source, target in [("c", "d.jsonl"), ("d.jsonl", "e.xlsx"), ("e.xlsx", "f.csv")]:
        assert run("convert", source, target)[0] == 0
    assert qmr.load_cases("f.csv") == qmr.load_cases(VERSION_1 / "cases.jsonl")
    run("convert", "c", "h.json", "--table", "hierarchy")
    assert json.loads((tmp_path / "h.json").read_text()) == [{"finding": "eyes", "parent": "dry"}]
    run("convert", "c", "n.xmlbif", "--case", "NA")
    assert (tmp_path / "n.xmlbif").read_text("utf-8").count("<VARIABLE") == 3


@pytest.mark.parametrize(
    ("words", "message"),
    [
        (["template", "a.csv"], "Name the table"),
        (["nowhere", "a.zip"], "neither a built-in"),
        (["template", "a.xmlbif", "--case", "b"], "neither the id of a case"),
        ([VERSION_1 / "cases.jsonl", "a.zip"], "Cases can be saved as"),
        ([".", "."], "the source itself"),
    ],
)
def test_convert_refuses(run, tmp_path, words, message):
    code, _, err = run("convert", *words)
    assert (code, message in err, list(tmp_path.iterdir())) == (2, True, [])


def test_priors_saves_only_when_asked(run, tmp_path):
    (tmp_path / "d.csv").write_text("Code;Age;Gender;Discharges\n410.1;45-64;M;900\n410.2;45-64;F;100\n")
    (tmp_path / "t.csv").write_text("age_group,sex,count\n45-64,male,50000\n45-64,female,50000\n")
    command = "priors", "chest-pain", "--discharges", "d.csv", "--totals", "t.csv"
    assert "Nothing was saved" in run(*command)[1]
    assert "count_any" in run(*command, "--any-listed")[2]
    assert run(*command, "--output", "new", "--age-groups", "26-55, 56+")[0] == 0
    kb = qmr.load_kb("new")
    assert kb.diseases.at["acute-mi", "prior"] == 0.01
    assert kb.tables["population"]["age_group"].unique().tolist() == ["26-55", "56+"]


@pytest.mark.parametrize(
    "words", [["template"], [VERSION_1 / "cases.jsonl"], ["chest-pain", "--table", "links"]]
)
def test_convert_keeps_a_knowledge_base_from_what_is_not_one_of_its_own(run, words):
    run("convert", VERSION_1, "mine.xlsx")
    code, _, err = run("convert", words[0], "mine.xlsx", *words[1:])
    assert (code, "the knowledge base in" in err) == (2, True)
    assert_same(qmr.load_kb("mine.xlsx"), qmr.load_kb(VERSION_1))


def test_cases_replace_cases(run):
    assert [run("convert", VERSION_1 / "cases.jsonl", "cases.xlsx")[0] for _ in range(2)] == [0, 0]


def test_evaluate_says_what_the_other_knowledge_base_could_not_score(run):
    _, out, _ = run("evaluate", "--kb", VERSION_1, "--against", "chest-pain", "--method", "tb")
    assert any(line.startswith("Before:") and "could not be scored" in line for line in out.splitlines())


def test_a_diagnosis_map_in_any_form(tmp_path):
    forms = [{"Flu ": ["a", "b"]}, {"flu": "a|b"}, pd.DataFrame({"Diagnosis": "Flu", "Disease": ["a", "b"]})]
    assert [qmr.load_diagnosis_map(form) for form in forms] == [{"flu": (("a", "b"), ())}] * 3
    (tmp_path / "map.csv").write_text("diagnosis,broader\nFlu,a\n")
    assert qmr.load_diagnosis_map(tmp_path / "map.csv") == {"flu": ((), ("a",))}
