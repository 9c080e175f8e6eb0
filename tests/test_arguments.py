"""A wrong argument is a QmrError that names it."""

import numpy as np
import pandas as pd
import pytest

import qmr_lab as qmr

KB, CHEST_PAIN = qmr.template_kb(), qmr.load_kb("chest-pain")
CASE = CHEST_PAIN.cases[0]


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: qmr.priors("chest-pain"), "priors: 'kb' must be a KnowledgeBase, not 'chest-pain'"),
        (lambda: qmr.remove_finding(KB, 7), "'finding' must be text, not 7"),
        (lambda: qmr.findings_to_assess(KB, seed=-1), "'seed' must be a whole number from 0 up"),
        (lambda: qmr.derive_priors(KB, "d.csv", "t.csv"), "'discharges' must be a DataFrame"),
        (lambda: qmr.save_table([1], "a.csv"), "a DataFrame or a Series, not list"),
        (lambda: qmr.save_cases(["Fever"], "a.csv"), "a list of cases"),
        (lambda: qmr.with_updates(KB, pd.DataFrame({"a": [1]})), "rows of link_updates"),
        (lambda: qmr.sensitivity(KB, KB.cases[0], 7), "as text"),
        (lambda: KB.with_settings(titel="Ours"), "no setting 'titel'"),
        (lambda: KB.with_settings(mappings={3: 0.4}), "must be a Mappings"),
        (lambda: KB.with_tables(links=[]), "must be a DataFrame"),
        (lambda: qmr.compare(CHEST_PAIN, CASE, methods=3), "'methods'"),
        (lambda: qmr.evaluate(CHEST_PAIN, CHEST_PAIN.cases, ablations=2.5), "'ablations'"),
        (lambda: qmr.fit(CHEST_PAIN, CHEST_PAIN.cases, hold=1), "'hold'"),
        (lambda: qmr.second_run(CHEST_PAIN, CASE, seed="a"), "seed"),
        (lambda: qmr.timeline(CHEST_PAIN, CASE, steps=0), "'steps'"),
        (lambda: qmr.diagnose(CHEST_PAIN, CASE).table("a"), "'top'"),
        (lambda: qmr.profile("chest-pain", "Pneumonia"), "'kb'"),
        (lambda: qmr.spreadsheet(CHEST_PAIN, None), "'diseases'"),
        (lambda: qmr.rank_changes(CHEST_PAIN, CHEST_PAIN), "'before'"),
        (lambda: qmr.Case(age=400.0), "not 400.$"),
    ],
)
def test_is_refused(call, message):
    with pytest.raises(qmr.QmrError, match=message):
        call()


def test_numpy_numbers_pass():
    disease = KB.diseases.index[0]
    assert qmr.with_prior(KB, disease, np.float32(0.25)).diseases.at[disease, "prior"] == 0.25
    assert len(qmr.simulate_cases(KB, np.int64(3))) == 3
