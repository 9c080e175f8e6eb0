"""Each rule of ``check`` fires on its own fault, at its place, and on nothing else."""

from pathlib import Path

import pytest

import qmr_lab as qmr
from qmr_lab.knowledge.builtin import BUILT_IN
from qmr_lab.knowledge.checks_names import near_duplicates
from tests.formats.samples import VERSION_1, copy_of_version_1


def plus(name, *rows):
    return (VERSION_1 / f"{name}.csv").read_text("utf-8") + "".join(f"{row}\n" for row in rows)


def places(report):
    return [(it.severity, Path(it.file).name, it.row) for it in report.fillna({"row": 0}).itertuples()]


@pytest.mark.parametrize("name", BUILT_IN)
def test_built_ins_have_no_error_and_the_written_ones_no_warning(name):
    report = qmr.check(name)
    assert report.columns.tolist() == ["severity", "file", "row", "message"]
    assert set(report["severity"]) <= ({"warning"} if name == "rare-disease" else set())


@pytest.mark.parametrize(
    ("tables", "place", "words"),
    [
        ({"findings": plus("findings", "", "new,New,1")}, ("findings.csv", 6), "orphan"),
        ({"diseases": plus("diseases", "new,New,0.1")}, ("diseases.csv", 5), "orphan"),
        (
            {"diseases": plus("diseases", "b,B,0.1"), "links": plus("links", "b,dry,,0.025")},
            ("diseases.csv", 5),
            "indistinguishable from <b>",
        ),
        (
            {"diseases": plus("diseases", "b,Sjogren syndrom,0.1"), "links": plus("links", "b,dry,2")},
            ("diseases.csv", 5),
            "near-duplicate",
        ),
        ({"links": plus("links", "1E5,wbc,3,,5")}, ("links.csv", 6), "has 3 causes"),
        ({"kb": "[import]\n4 = 0.6"}, ("kb.toml", 0), "not monotone"),
        ({"kb": "[import]\n3 = 0.001\n2 = 0.001\n1 = 0.001"}, ("findings.csv", 3), "leak capped"),
        ({"kb": "single_desease = true"}, ("kb.toml", 0), "Did you mean 'single_disease'"),
        (
            {"disease_links": "disease,related,frequency,probabilty\n007,NA,2,1"},
            ("disease_links.csv", 0),
            "mean",
        ),
        ({"disease_links": plus("disease_links", "NA,NA,1")}, ("disease_links.csv", 3), "itself"),
        ({"diseases": plus("diseases").replace("0.2", "0")}, ("diseases.csv", 3), "prior of 0"),
        ({"cases": '\n{"present": [], "diagnoses": ["gout"]}'}, ("cases.jsonl", 2), "'gout' is no listed"),
    ],
)
def test_warnings(tmp_path, tables, place, words):
    report = qmr.check(copy_of_version_1(tmp_path, **tables))
    assert places(report) == [("warning", *place)]
    assert words in report["message"][0]


@pytest.mark.parametrize(
    ("tables", "expected"),
    [
        (
            {"hierarchy": plus("hierarchy", "wbc,dry", "dry,eyes")},
            [("hierarchy.csv", 2), ("hierarchy.csv", 4)],
        ),
        ({"population": plus("population", "40-50,male,1")}, [("population.csv", 6), ("population.csv", 4)]),
        ({"population": plus("population", "old,male,1")}, [("population.csv", 6)]),
        ({"age_sex": plus("age_sex", "NA,0-14,male,1")}, [("age_sex.csv", 5)]),
        ({"cases": '{"present": []}\n{"present": ["gout"]}'}, [("cases.jsonl", 2)]),
        ({"cases": '{"present": ["wbc"], "absent": ["wbc"]}'}, [("cases.jsonl", 1)]),
        (
            {
                "kb": "title = 3",
                "cases": "{",
                "links": plus("links", "gout,wbc,9"),
                "hierarchy": "finding\nwbc",
            },
            [("kb.toml", 0), ("cases.jsonl", 1), ("links.csv", 6), ("links.csv", 6), ("hierarchy.csv", 0)],
        ),
    ],
)
def test_errors(tmp_path, tables, expected):
    assert places(qmr.check(copy_of_version_1(tmp_path, **tables))) == [
        ("error", *place) for place in expected
    ]


def test_a_flood_of_faults_is_counted(tmp_path):
    report = qmr.check(copy_of_version_1(tmp_path, links=plus("links", *(f"007,f{n},1" for n in range(500)))))
    assert len(report) == 101
    assert report["message"].str.contains("500 rows").sum() == 1


@pytest.mark.parametrize(
    ("names", "alike"),
    [
        (("Haemoptysis", "hemoptysis"), True),
        (("Heartburn", "Heart burn"), True),
        (("Pain in the chest", "Chest pain"), True),
        (("Crohn's disease", "Crohn disease"), True),
        (("Hepatitis A", "Hepatitis B"), False),
        (("WBC <4,000", "WBC >4,000"), False),
        (("Hypokalemia", "Hyperkalemia"), False),
        (("Microcytosis", "Macrocytosis"), False),
        (("Typical angina", "Atypical angina"), False),
        (("Left to right shunt", "Right to left shunt"), False),
    ],
)
def test_near_duplicates(names, alike):
    assert near_duplicates(names) == [0, 0 if alike else 1]
