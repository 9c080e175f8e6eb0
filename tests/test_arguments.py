"""An argument of the wrong kind is a QmrError that names it."""

import pytest

import qmr_lab as qmr

KB = qmr.load_kb("chest-pain")
CASE = KB.cases[0]


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: qmr.compare(KB, CASE, methods=3), "'methods'"),
        (lambda: qmr.evaluate(KB, KB.cases, ablations=2.5), "'ablations'"),
        (lambda: qmr.fit(KB, KB.cases, hold=1), "'hold'"),
        (lambda: qmr.second_run(KB, CASE, seed="a"), "seed"),
        (lambda: qmr.timeline(KB, CASE, steps=0), "'steps'"),
        (lambda: qmr.diagnose(KB, CASE).table("a"), "'top'"),
        (lambda: qmr.profile("chest-pain", "Pneumonia"), "'kb'"),
        (lambda: qmr.spreadsheet(KB, None), "'diseases'"),
        (lambda: qmr.rank_changes(KB, KB), "'before'"),
        (lambda: qmr.Case(age=400.0), "not 400.$"),
    ],
)
def test_it_is_named(call, message):
    with pytest.raises(qmr.QmrError, match=message):
        call()
