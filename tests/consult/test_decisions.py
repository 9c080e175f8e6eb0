import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from pytest import approx

import qmr_lab as qmr
from tests.consult.oracle import extreme
from tests.helpers import kb_of

KB, NOBODY = kb_of([0.3], [[0.875]], [0.2]), qmr.Case()  # a test with sensitivity 0.9 and specificity 0.8


def table_of(*rows):
    return pd.DataFrame(
        [(f"a{n}", *it) for n, it in enumerate(rows)], columns=["action", "if_present", "if_absent"]
    )


def test_the_value_of_a_test_matches_enumeration(oracle):
    rows = [(0, 100), (70, 80), (100, 0)]
    decision = qmr.decide(oracle.kb, oracle.case, "d1", table_of(*rows), 0.25, oracle.assume)

    def best(belief):
        return max(belief.has("d1") * sick + (1 - belief.has("d1")) * well for sick, well in rows)

    assert decision.actions.at[decision.best, "expected"] == approx(best(oracle))
    for finding, row in decision.tests.iterrows():
        p = oracle.shows(finding)
        informed = p * best(oracle.marked(finding, "present")) + (1 - p) * best(
            oracle.marked(finding, "absent")
        )
        assert row["net"] == approx(informed - best(oracle) - 0.25, abs=1e-8)
        assert row["sensitivity"] == approx(oracle.given(d1=True).shows(finding))


def test_a_worked_example():
    """Treating gains 40 if ill and loses 10 if not. The test gains 0.7 * 0.8 * 10 - 0.3 * 0.1 * 40."""
    decision = qmr.decide(KB, NOBODY, "d0", price=4)
    assert decision.best == "Treat"
    assert decision.thresholds.iloc[0].tolist() == [approx(10 / (10 + 40)), "Wait", "Treat"]
    assert decision.tests.loc["f0", ["value", "worth_it"]].tolist() == [approx(4.4), True]
    assert not qmr.decide(KB, NOBODY, "d0", price=5).tests.at["f0", "worth_it"]
    now = decision.curves("f0").query("probability == now").set_index("action")["utility"]
    assert now.to_dict() == approx({"Wait": 82, "Treat": 87, "Test first": 87.4})


@given(st.lists(st.tuples(st.integers(-5, 5), st.integers(-5, 5)), min_size=2, max_size=6))
def test_the_thresholds_name_a_best_action_at_every_probability(rows):
    decision = qmr.decide(KB, NOBODY, "d0", table_of(*rows))
    steps, utility = decision.thresholds, decision.actions[["if_present", "if_absent"]]
    actions = [*steps["below"][:1], *steps["above"]] or [decision.best]
    for p in np.linspace(0, 1, 41):
        expected = utility @ [p, 1 - p]
        assert expected[actions[np.searchsorted(steps["probability"], p)]] == approx(expected.max())


@pytest.mark.parametrize("disease", ["d0", "d2", "d3"])
def test_no_test_is_worth_anything_once_the_disease_is_settled(disease):
    assert (qmr.decide(extreme().kb, extreme().case, disease).tests["value"] == 0).all()


def test_utilities_as_a_spreadsheet_saves_them(tmp_path):
    path = tmp_path / "utilities.csv"
    path.write_text("My table\nAction;If present;If absent\nWait;-0,5;1\nTreat;0,5;0\n", "utf-8-sig")
    assert qmr.decide(KB, NOBODY, "d0", path).thresholds["probability"].tolist() == [0.5]


@pytest.mark.parametrize(
    ("table", "message"),
    [
        (table_of((1, 2)), "from 2 to 6"),
        (table_of((1, 2), ("high", 3)), "if_present"),
        (table_of((1, 2), (None, 3)), "empty"),
        (table_of((1, 2), (2, 1)).assign(action="Wait"), "Wait"),
        ({"Wait": 1}, "DataFrame or a file"),
    ],
)
def test_bad_utilities_are_named(table, message):
    with pytest.raises(qmr.QmrError, match=message):
        qmr.decide(KB, NOBODY, "d0", table)
