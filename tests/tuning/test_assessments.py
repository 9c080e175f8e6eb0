import numpy as np
import pandas as pd
import pytest
from scipy.stats import f, linregress

import qmr_lab as qmr
from qmr_lab.formats.text import File


@pytest.fixture(scope="module")
def points():
    rng, levels, types = (
        np.random.default_rng(0),
        np.tile([1, 2, 3, 4, 5], 8),
        np.repeat(["Sign", "history"], 20),
    )
    assessed = 0.2 + 0.1 * levels + 0.1 * (types == "Sign") + rng.normal(0, 0.05, 40)
    return pd.DataFrame({"import": levels, "type": types, "probability": assessed})


def test_against_scipy(points):
    regression = qmr.regress_imports(points)
    for type_, own in (("all", points), ("sign", points[:20])):
        line, expected = regression.lines.loc[type_], linregress(own["import"], own["probability"])
        assert [line["slope"], line["r_squared"]] == pytest.approx([expected.slope, expected.rvalue**2])
        assert line["p_value"] == pytest.approx(expected.pvalue, rel=1e-9, abs=0)
        at_4 = linregress(own["import"] - 4, own["probability"])
        row = regression.table.set_index(["type", "import"]).loc[type_, 4]
        assert row.tolist() == pytest.approx([at_4.intercept, at_4.intercept_stderr])


def test_whether_types_differ(points):
    x, sign = points["import"], points["type"] == "Sign"
    design = np.column_stack([np.ones(40), x, sign, sign * x]).astype(float)
    one, two = (np.linalg.lstsq(design[:, :terms], points["probability"])[1][0] for terms in (2, 4))
    expected = f.sf((one - two) / 2 / (two / 36), 2, 36)
    assert qmr.regress_imports(points).p_value_of_types == pytest.approx(expected, rel=1e-9, abs=0)


def test_by_type_each_leak_follows_its_own_line(chest_pain, points):
    regression, findings = qmr.regress_imports(points), chest_pain.findings
    leak = regression.applied(chest_pain, by_type=True).network.leak
    for type_, own in (("sign", findings["type"] == "sign"), ("all", findings["type"] == "laboratory")):
        expected = chest_pain.with_mappings(imports=regression.imports(type_)).network.leak
        assert own.any() and leak[own] == pytest.approx(expected[own])


def test_a_filled_sheet_needs_only_findings_and_percentages(chest_pain):
    sheet = qmr.findings_to_assess(chest_pain, each=2)
    rows = [
        f"{name};{30 + 10 * level}%" for name, level in zip(sheet["finding"], sheet["import"], strict=True)
    ]
    text = "\n".join(["Finding;P(Df|f)", *rows, "Not yet assessed;"])
    regression = qmr.regress_imports(File("typed.csv", text.encode()), chest_pain)
    assert regression.imports() == {1: 0.4, 2: 0.5, 3: 0.6, 4: 0.7, 5: 0.8}


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("import,probability\n1,.2\n1,.3\n1,.4", "two imports"),
        ("import,probability\n1,.2\n2,1.3\n3,.4", "row 3, column 'probability'"),
        ("finding,probability\nMystery,.2", "row 2, column 'import'"),
    ],
)
def test_faults_are_named(chest_pain, text, message):
    with pytest.raises(qmr.QmrError, match=message):
        qmr.regress_imports(File("typed.csv", text.encode()), chest_pain)


def test_a_line_is_kept_in_range():
    regression = qmr.regress_imports(pd.DataFrame({"import": [1, 2, 3], "probability": [1, 0.5, 0]}))
    assert regression.imports()[5] == 0.01 and len(regression.notes) == 2
