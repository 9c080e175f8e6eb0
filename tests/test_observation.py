"""From what a person wrote to the findings that count."""

from dataclasses import replace

import pandas as pd
import pytest

import qmr_lab as qmr
from qmr_lab.observation import observe
from tests.helpers import kb_of

# f0 has the children f1 and f2, and f1 has the child f3. No disease lists f3, or the lone f4.
TREE = kb_of(
    [0.1, 0.1],
    [[0, 0], [0.8, 0], [0.3, 0.5], [0, 0], [0, 0]],
    [0.01, 0.01, 0.01, 0.01, 0],
    hierarchy=pd.DataFrame({"finding": ["f1", "f2", "f3"], "parent": ["f0", "f0", "f1"]}),
)


def test_a_term_inherits_the_strongest_link_of_its_descendants():
    assert TREE.network.links.toarray()[0].tolist() == [0.8, 0.5]


@pytest.mark.parametrize(
    ("present", "absent", "counted", "note"),
    [
        (["f0", "f1"], [], ([1], []), "Counted once"),
        (["f1"], ["f0"], ([1], []), "Set aside"),
        (["f3"], [], ([1], []), "counts as the more general: f1"),
        (["f3"], ["f1"], ([1], []), "Set aside"),
        ([], ["f0", "f1"], ([], [0]), "Counted once"),
        (["f4", "f2"], [], ([2], []), "no disease causes it: f4"),
    ],
)
def test_tidying(present, absent, counted, note):
    seen = observe(TREE.network, qmr.Case(present, absent))
    assert (seen.present.tolist(), seen.absent.tolist()) == counted
    assert note in " ".join(seen.notes)


def test_names_synonyms_and_letter_case_mean_the_same(rare_disease):
    by_id = observe(rare_disease.network, qmr.Case(["HP:0001250", "HP:0001166"]))
    typed = observe(rare_disease.network, qmr.Case([" spider  FINGERS", "seizure", "hp:0001250"]))
    assert typed.present.tolist() == by_id.present.tolist()


def test_an_obsolete_id_follows_its_replacement(rare_disease):
    assert rare_disease.tables.findings.resolve("HP:0000057") == "HP:0008665"


def test_an_unknown_finding_gets_the_nearest_names(rare_disease):
    with pytest.raises(qmr.QmrError, match=r"'arachnodactily'\. Nearest: Arachnodactyly \(HP:0001166\)"):
        qmr.diagnose(rare_disease, qmr.Case(["arachnodactily"]))


@pytest.mark.parametrize(
    ("query", "name"),
    [("siezure", "Seizure"), ("low set ears", "Low-set ears"), ("0001166", "Arachnodactyly")],
)
def test_search_forgives(rare_disease, query, name):
    assert name in rare_disease.findings["name"][rare_disease.tables.findings.search(query, 3)].tolist()


def test_a_phenopackets_newer_term_is_set_aside_but_a_typed_one_is_refused(rare_disease, chest_pain):
    case = qmr.Case(["HP:0001250", "HP:9999999"], labels={"HP:9999999": "New sign"})
    assert "New sign (HP:9999999) is newer" in qmr.diagnose(rare_disease, case, "tb").notes[0]
    for kb, refused in ((rare_disease, replace(case, labels={})), (chest_pain, case)):
        with pytest.raises(qmr.QmrError, match="Unknown finding 'HP:9999999'"):
            qmr.diagnose(kb, refused, "tb")


def test_present_and_absent_is_refused():
    with pytest.raises(qmr.QmrError, match="f1 is listed as both present and absent"):
        qmr.diagnose(TREE, qmr.Case(["f1"], ["F1"]))


def test_evidence_of_probability_zero_names_the_finding():
    with pytest.raises(qmr.QmrError, match="probability zero: nothing can cause f0"):
        qmr.diagnose(kb_of([0.1], [[0.5], [1]], [0, 0]), qmr.Case(["f0"], ["f1"]))


@pytest.mark.parametrize(
    ("fields", "message"),
    [
        ({"age": -1}, "Age must"),
        ({"age": float("nan")}, "Age must"),
        ({"sex": "x"}, "Sex must"),
        ({"present": [None]}, "'present' must hold"),
        ({"absent": 3}, "'absent' must be a list"),
        ({"present": [f"f{n}" for n in range(1001)]}, "the limit is 1,000"),
    ],
)
def test_a_bad_case_is_named(fields, message):
    with pytest.raises(qmr.QmrError, match=message):
        qmr.Case(**fields)


def test_search_puts_a_whole_word_before_the_start_of_a_longer_one():
    findings = qmr.load_kb("internal-medicine").tables.findings
    first = findings.table.at[findings.search("cough")[0], "name"]
    assert "cough" in first.casefold().split()
