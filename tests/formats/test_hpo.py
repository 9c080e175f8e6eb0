"""A user's own release of HPO."""

import pytest

import qmr_lab as qmr
from qmr_lab.formats.hpo import read_hpo

ONTOLOGY = "format-version: 1.2\ndata-version: hp/releases/2031-01-01\n" + "".join(
    f"\n[Term]\nid: HP:000000{term}\nname: Term {term}\n" + "is_a: HP:0000001\n" * (term > 1)
    for term in range(1, 9)
)
HEADER = "#description: made up, for a test\n#version: 2031\n"
HEADER += "database_id\tdisease_name\tqualifier\thpo_id\tfrequency\taspect\n"


def release(folder, *rows, ontology=ONTOLOGY):
    (folder / "hp.obo").write_text(ontology, "utf-8")
    lines = (
        f"{id_}\tSjögren #2\t{negated}\tHP:000000{term}\t{often}\tP\n" for id_, negated, term, often in rows
    )
    (folder / "phenotype.hpoa").write_text(HEADER + "".join(lines), "utf-8")
    return folder / "phenotype.hpoa", folder / "hp.obo"


def test_all_three_ways_of_writing_a_frequency(tmp_path):
    written = ["HP:0040281", "3/13", "4.5%", "5/5", "", "0/7", "HP:0040285"]
    rows = [("ORPHA:1", "", term, often) for term, often in enumerate(written, 2)]
    annotations, _ = release(tmp_path, *rows, ("ORPHA:1", "NOT", 8, ""), ("OMIM:1", "", 2, "30%"))
    qmr.convert(annotations, tmp_path / "kb.zip")
    kb = qmr.load_kb(tmp_path / "kb.zip")
    assert kb.links["frequency"].tolist() == [4, 2, 1, 5, 3]
    assert kb.diseases["name"].to_dict() == {"ORPHA:1": "Sjögren #2"}
    assert "2031-01-01" in kb.settings.provenance


def test_another_database_and_a_former_id(tmp_path):
    ontology = ONTOLOGY + "alt_id: HP:0000009"
    for rows, database in [([], None), ([("ORPHA:1", "", 2, "")], "omim")]:
        kb = read_hpo(*release(tmp_path, ("OMIM:1", "", 9, "80%"), *rows, ontology=ontology), database)
        assert kb.links[["disease", "finding", "frequency"]].to_numpy().tolist() == [
            ["OMIM:1", "HP:0000008", 4]
        ]
        assert "Orphanet" not in kb.settings.provenance


@pytest.mark.parametrize(
    ("row", "ontology", "message"),
    [
        (("ORPHA:1", "", 2, "9/7"), ONTOLOGY, "row 4, column 'frequency'"),
        (("ORPHA:1", "", 2, "1/0"), ONTOLOGY, "row 4, column 'frequency'"),
        (("ORPHA:1", "", 9, ""), ONTOLOGY, "row 4, column 'hpo_id': .*same release"),
        (("ORPHA:1", "NOT", 2, ""), ONTOLOGY, "no phenotype from ORPHA"),
        (("ORPHA:1", "", 2, ""), "<html>", "not an OBO file"),
        (("ORPHA:1", "", 2, ""), "", "lacks this term"),
    ],
    ids=range(6),
)
def test_faults_are_named(tmp_path, row, ontology, message):
    with pytest.raises(qmr.QmrError, match=message):
        read_hpo(*release(tmp_path, row, ontology=ontology))
