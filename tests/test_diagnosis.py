"""The public calls, and the tables that compare their answers."""

import pytest

import qmr_lab as qmr
from tests.helpers import kb_of, marginals, random_problem


def test_twins_share_their_mean_rank():
    kb = kb_of([0.1] * 4, [[0.2, 0.9, 0.9, 0]], [0.01])
    assert qmr.diagnose(kb, qmr.Case(["f0"]), "tb").ranking.to_dict() == {
        "d1": 1.5,
        "d2": 1.5,
        "d0": 3,
        "d3": 4,
    }


def test_compare_has_a_column_a_method_and_no_gaps():
    kb, case = random_problem(0)
    table = qmr.compare(kb, case)
    assert list(table) == ["tb", "itb", "simulation", "auto"]
    assert table.notna().all(axis=None)
    assert table["auto"].to_dict() == pytest.approx(marginals(kb, case).to_dict())


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"method": "magic"}, "Choose from tb"),
        ({"seed": -1}, "seed"),
        ({"method": "tb", "trials": 5}, "no option 'trials'"),
    ],
)
def test_bad_arguments_are_named(options, message):
    with pytest.raises(qmr.QmrError, match=message):
        qmr.diagnose(*random_problem(0), **options)


def test_side_by_side_aligns_diseases_and_keeps_the_true_one():
    kb = kb_of([0.1, 0.1, 0.1, 1e-6], [[0.9, 0, 0.1, 0], [0, 0.9, 0.1, 0]], [1e-3, 1e-3])
    case = qmr.Case(["f0", "f1"], diagnoses=["d3"])
    rows = qmr.side_by_side(
        {method: qmr.diagnose(kb, case, method) for method in ("tb", "itb", "auto")}, case, top=3
    )
    assert rows.groupby("line")["disease"].nunique().tolist() == [1, 1, 1]
    assert set(rows["disease"][rows["true"]]) == {"d3"}
    gap = (qmr.diagnose(kb, case, "tb").posterior - marginals(kb, case)).abs().max()
    assert rows["subtitle"][0].startswith(f"error {100 * gap:.1f} points")


def test_rank_changes():
    before, after = (
        qmr.diagnose(kb_of(prior, [[0.5, 0.5]], [0.1]), qmr.Case(["f0"]), "tb")
        for prior in ([0.2, 0.1], [0.1, 0.2])
    )
    assert qmr.rank_changes(before, after)["gain"].to_dict() == {"d1": 1, "d0": -1}
