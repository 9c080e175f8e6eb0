"""Cases as JSON, tables and phenopackets."""

import json
import shutil

import pytest

import qmr_lab as qmr
from qmr_lab.formats.cases import cases_bytes, read_cases
from qmr_lab.formats.text import File
from tests.formats.samples import VERSION_1, file

EXPECTED = [
    qmr.Case(["Fever", "WBC <4,000"], ["Cough"], 58, "male", ["flu", "NA"], id="007"),
    qmr.Case([], ["Fever"], 0.5, "female", id="p2"),
]
WRITTEN = {
    "typed.jsonl": (
        '{"ID": "007", "Age": "58 years", "Gender": "M", "Present": "Fever|WBC <4,000", "absent": "Cough",'
        ' "Diagnosis": ["flu", "NA"]}\n\n{"id": "p2", "age": "6 months", "sex": "F", "present": null,'
        ' "absent": ["Fever"]}'
    ),
    "wide.csv": (
        'Ward list\n\nCase,Age,Gender,Fever,"WBC <4,000",Cough,Rash,Diagnosis\n'
        "007,58,M,Yes,+,0,,flu;NA\np2,0.5,f,-,,n/a,?,\n"
    ),
    "long.csv": (
        "patient;age;sex;finding;status;diagnosis\n007;58;male;Fever;present;flu\n;;;WBC <4,000;yes;NA\n"
        "p2;0,5;female;Fever;absent;\n007;58;Male;Cough;no;\n007;;;Rash;;\n"
    ),
    "long-flags.tsv": (
        "id\tage\tsex\tfinding\tpresent\tdiagnoses\n007\t58\tm\tFever\tTRUE\tflu|NA\n"
        "007\t\t\tWBC <4,000\t1\t\n007\t\t\tCough\tFALSE\t\np2\t0.5\tf\tFever\t0\t\n"
    ),
    "lists.csv": (
        'id,age,sex,present,absent,diagnoses\n007,58,male,"Fever; WBC <4,000",Cough,flu|NA\n'
        "p2,0.5,F,,Fever,\n"
    ),
}


@pytest.mark.parametrize("name", WRITTEN)
def test_every_layout_reads_alike(name):
    assert read_cases(file(name, WRITTEN[name])) == EXPECTED


@pytest.mark.parametrize("suffix", [".jsonl", ".json", ".csv", ".xlsx"])
def test_round_trips(suffix):
    odd = qmr.Case(["a|b", "[c]", "=d"], age=0, id="odd", title=" padded ", extra={"status": "x", "n": 1})
    cases = [*EXPECTED, *qmr.load_cases(VERSION_1 / "cases.jsonl")[1:], odd]
    assert read_cases(File(f"cases{suffix}", cases_bytes(cases, suffix))) == cases


def test_cases_without_ids_can_be_saved_and_read():
    cases = read_cases(File("c.jsonl", cases_bytes([qmr.Case(["a"]), qmr.Case(["b"])], ".jsonl")))
    assert [(case.id, *case.present) for case in cases] == [("case", "a"), ("case-2", "b")]


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("c.json", '{"present": [], "absnt": ["a"]}', "'absnt' .* Did you mean 'absent'"),
        ("c.json", '{"presnet": []}', "Did you mean 'present'"),
        ("c.json", '{"present": ["a"], "present": []}', "'present' is given twice"),
        ("c.json", '{"present": [], "age": "old"}', "Age must be a number"),
        ("c.json", '[{"present": []}, {"present": 3}]', "c.json, case 2: 'present' must be a list"),
        ("c.json", '{\n"present": [,]}', "c.json, line 2, column 13"),
        ("c.json", "", "holds no case"),
        ("c.json", "[" * 100_000, "too many levels"),
        ("c.json", json.dumps({"present": list(map(str, range(1001)))}), "limit is 1,000"),
        (
            "c.jsonl",
            '{"id": 1, "present": []}\n{\n{"id": "1", "present": []}',
            "(?s)line 2.*line 3: Dup.*'1'.*line 1",
        ),
        ("c.csv", "id,Fever,Rash\na,x,yes\nb,no,maybe", "(?s)row 2, column 'Fever'.*row 3, column 'Rash'"),
        ("c.csv", "id,present,absnt\na,b,c", "Did you mean 'absent'"),
        ("c.csv", "id,finding\na,Fever", "needs a column 'state'"),
        ("c.csv", "id,age,finding,state\na,5,b,+\na,6,c,+", "row 3, column 'age'"),
        ("c.csv", "id,age,Fever\n,years,\na,5,+", "row 2: .*neither an id nor a finding"),
        ("c.json", '{"phenotypicFeatures": [{"type": {"id": "a"}, "excluded": "false"}]}', "true or false"),
    ],
    ids=lambda value: value[:20],
)
def test_faults_are_named(name, content, message):
    with pytest.raises(qmr.QmrError, match=message):
        read_cases(file(name, content))


def test_a_cohort_in_the_standards_other_spelling():
    features = [{"type": {"id": "HP:1"}}, {"type": {"id": "HP:2"}, "excluded": True}]
    subject = {"sex": "FEMALE", "time_at_last_encounter": {"age": {"iso8601duration": "P2Y6M"}}}
    cohort = {"id": "cohort", "members": [{"id": "a", "subject": subject, "phenotypic_features": features}]}
    (case,) = read_cases(file("c.json", json.dumps(cohort)))
    assert (case.id, case.present, case.absent, case.age, case.sex) == (
        "a",
        ("HP:1",),
        ("HP:2",),
        2.5,
        "female",
    )


def test_phenopackets_nested_in_a_folder_or_zip(shared, tmp_path):
    paths = sorted((shared / "data" / "published-cases" / "phenopackets").iterdir())
    for number, path in enumerate(paths):
        folder = tmp_path / "store" / "0.1.25" / f"GENE{number // 10}"
        folder.mkdir(parents=True, exist_ok=True)
        shutil.copy(path, folder)
        (folder / f"._{path.name}").write_bytes(b"\0")
        (folder / "summary.tsv").write_text("not\tcases")
    expected = [case for path in paths for case in qmr.load_cases(path)]
    assert len(expected) == 40
    assert qmr.load_cases(tmp_path / "store") == expected
    assert qmr.load_cases(shutil.make_archive(tmp_path / "store", "zip", tmp_path / "store")) == expected
