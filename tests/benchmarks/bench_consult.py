"""The consultant's speed and accuracy, and what ten questions achieve.

python -m tests.benchmarks.bench_consult [speed] [accuracy] [questions]
"""

import sys
from dataclasses import replace
from itertools import chain, product
from unittest.mock import patch

import numpy as np
from joblib import Parallel, delayed

import qmr_lab as qmr
from qmr_lab.consult.belief import Belief, _belief
from qmr_lab.consult.questions import unobserved
from qmr_lab.network import caused
from tests.benchmarks.timing import print_table, seconds, written
from tests.helpers import reference

PATIENTS = 300
QUESTIONS = 10


def by_size(sizes):
    kb, pairs = reference()
    return kb, {size: [case for case, _ in pairs if len(case.present) == size] for size in sizes}


def leader(kb, case):
    return qmr.differential(kb, case).ranking.index[0]


def speed():
    """From nothing kept, so each time includes its inference. The median over cases."""

    def explain(kb, case):
        qmr.weights_of_evidence(kb, case, leader(kb, case))
        qmr.accounts(kb, case)

    def row(label, kb, cases):
        times = [
            np.median([seconds(lambda: (_belief.cache_clear(), work(kb, it)), 1) for it in cases])  # noqa: B023
            for work in (qmr.diagnose, qmr.suggest, explain)
        ]
        return [label, *map(written, times), f"{times[1] / times[0]:.0f}×", f"{times[2] / times[1]:.1f}×"]

    kb, groups = by_size((5, 10, 15, 20, 25, 30, 40, 60))
    rows = [row(f"qmr-size, {size} present", kb, cases[:3]) for size, cases in groups.items()]
    rows += [
        row(name, it := qmr.load_kb(name), it.cases[:4]) for name in ("internal-medicine", "rare-disease")
    ]
    print_table(["Cases", "Diagnose", "Suggest", "Explain", "Suggest / diagnose", "Explain / suggest"], rows)


def weights_by(kb, case, most_work, exact):
    """The leader's weights, had the case been easy, hard, or past the exact method."""
    with patch("qmr_lab.consult.weights.MOST_WORK", most_work), patch.object(Belief, "exact", exact):
        return qmr.weights_of_evidence(kb, case, leader(kb, case))["weight"].sort_index().to_numpy()


def accuracy():
    """Against one exact run for each finding."""
    kb, groups = by_size((5, 10, 15, 20, 25))
    rows = []
    for size, cases in groups.items():
        chances, weights = [], []
        for case in cases:
            table, whole = qmr.suggest(kb, case)["p_present"], qmr.diagnose(kb, case, "exact").log_evidence
            for finding in {*table.index[:10], *table.nlargest(10).index, *table.index[::400]}:
                denied = qmr.diagnose(kb, case.marked(finding, "absent"), "exact").log_evidence
                chances.append(abs(table[finding] - 1 + np.exp(denied - whole)))
            weights.append([weights_by(kb, case, *way) for way in ((np.inf, True), (-1, True), (-1, False))])
        errors = [np.concatenate([10 ** abs(it[way] - it[0]) for it in weights]) for way in (1, 2)]
        factors = (f"×{np.percentile(it, 95):.2f}, ×{it.max():.2f}" for it in errors)
        rows.append([size, f"{max(chances):.4f}", *factors])
    print_table(["Present", "p_present, largest error", "Ratio, exact sweeps", "Ratio, draws alone"], rows)


def suggested(kb, case):
    return qmr.suggest(kb, case).index[0]


def commonest(kb, case):
    return first_unobserved(kb, case, kb.network.leak + caused(kb.network.links, kb.network.prior))


def leaders_most_frequent(kb, case):
    links = kb.network.columns([kb.diseases.index.get_loc(leader(kb, case))])
    return first_unobserved(kb, case, links.toarray().ravel())


def first_unobserved(kb, case, score):
    findings = unobserved(kb, case)
    return kb.findings.index[findings[score[findings].argmax()]]


def outcome(patient, choose, questions=QUESTIONS):
    """From the first complaint alone: whether the leader is right, and whether all the true diseases lead."""
    patient = replace(patient, seen=replace(patient.seen, present=patient.seen.present[:1]))
    for _ in range(questions):
        patient = patient.order(choose(patient.kb, patient.seen))
    leaders = qmr.differential(patient.kb, patient.seen).ranking.index[: len(patient.diagnoses)]
    return leaders[0] in patient.diagnoses, set(leaders) == set(patient.diagnoses)


def patients(kb, evenly):
    """Drawn by the priors, or with one disease each and none favoured. The model keeps its own priors."""
    source = kb.with_tables(
        diseases=kb.diseases.assign(prior=1e-3 / len(kb.diseases)),
        findings=kb.findings.assign(leak=kb.network.leak),
    )
    for number in range(1, PATIENTS + 1):
        yield replace(qmr.hidden_patient(source, number), kb=kb) if evenly else qmr.hidden_patient(kb, number)


def lines_for(name, evenly):
    ways = (commonest, leaders_most_frequent, suggested)
    drawn = patients(qmr.load_kb(name), evenly)
    outcomes = np.array([[outcome(it, None, 0), *(outcome(it, way) for way in ways)] for it in drawn], float)
    lines = []
    for test, right in zip(("Leader", "All"), outcomes.T, strict=True):
        gain = right[3] - right[1 + right[1:3].mean(axis=1).argmax()]
        lead = f"{100 * gain.mean():+.0f} ± {196 * gain.std(ddof=1) / np.sqrt(PATIENTS):.0f}"
        shares = (f"{it:.0%}" for it in right.mean(axis=1))
        lines.append([name, "Evenly" if evenly else "By priors", test, *shares, lead])
    return lines[:1] if evenly or name == "rare-disease" else lines


def questions():
    runs = [*product(("internal-medicine", "qmr-size"), (False, True)), ("rare-disease", False)]
    tables = Parallel(2)(delayed(lines_for)(*run) for run in runs)
    header = [
        "Knowledge base",
        "Drawn",
        "Right",
        "No questions",
        "Commonest",
        "Leader's",
        "Suggested",
        "Lead",
    ]
    print_table(header, chain(*tables))


if __name__ == "__main__":
    for part in (speed, accuracy, questions):
        if part.__name__ in sys.argv or len(sys.argv) == 1:
            part()
