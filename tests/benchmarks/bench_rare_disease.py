"""The accuracy of rare-disease on the published cases, beside best-match Resnik similarity.

python -m tests.benchmarks.bench_rare_disease [headline] [ablation] [methods]
"""

import sys
from dataclasses import replace
from functools import cache

import numpy as np
import pandas as pd

import qmr_lab as qmr
from qmr_lab.knowledge.reporting import Reporting
from qmr_lab.tuning.intervals import mean_interval
from tests.benchmarks.resnik import resnik_ranks
from tests.benchmarks.timing import print_table
from tests.helpers import published_cases

ORPHANET_MIDPOINTS = {1: 0.025, 2: 0.17, 3: 0.545, 4: 0.895, 5: 1}
HEADER = ["Top 1", "Top 10", "Gain in top 1", "Gain in top 10", "Log loss"]


def neutral(**reporting):
    """The model with no value that was fitted to these cases, so that none reaches a held-out fold."""
    kb = qmr.load_kb("rare-disease")
    return kb.with_mappings(ORPHANET_MIDPOINTS, dict.fromkeys(range(1, 6), 0.5)).with_settings(
        leak_prevalence=1 / len(kb.diseases),
        reporting=Reporting(**{"growth": 0.5, "decay": 0.5, "near": 0.5} | reporting),
    )


def present_only():
    return [replace(case, absent=()) for case in published_cases()]


def cross_validated(kb, cases, hold=()):
    return qmr.fit(kb, cases, hold=hold).held_out.after


@cache
def resnik():
    return resnik_ranks(qmr.load_kb("rare-disease"), published_cases())


def cells(evaluation):
    gains = [
        mean_interval(
            (100.0 * (evaluation.ranks <= k) - 100.0 * (resnik() <= k)).to_numpy(), evaluation.groups
        )
        for k in (1, 10)
    ]
    loss = evaluation.metrics["value"].get("log_loss")
    return [
        *(f"{evaluation.top(k):.1%}" for k in (1, 10)),
        *("{:+.1f} ({:.1f} to {:.1f})".format(*gain) for gain in gains),
        "" if loss is None else f"{loss:.2f}",
    ]


def headline():
    kb, cases = qmr.load_kb("rare-disease"), published_cases()
    results = {
        "Cross-validated, absent findings kept": cross_validated(neutral(), cases),
        "Cross-validated, absent findings removed": cross_validated(neutral(), present_only()),
        "Defaults, in sample, absent findings kept": qmr.evaluate(kb, cases),
        "Defaults, in sample, absent findings removed": qmr.evaluate(kb, present_only()),
    }
    baseline = ["Best-match Resnik", *(f"{(resnik() <= k).mean():.1%}" for k in (1, 10)), "", "", ""]
    print_table(["Model", *HEADER], [baseline, *([name, *cells(it)] for name, it in results.items())])

    held_out = results["Cross-validated, absent findings kept"]
    print()
    print_table(
        ["Mean posterior", "Share true", "95% interval", "Diseases"],
        [
            [f"{said:.0%}", f"{true:.0%}", f"{low:.0%} to {high:.0%}", f"{count:,}"]
            for said, true, low, high, count in held_out.calibration.itertuples(index=False)
        ],
    )

    links = kb.links["disease"].value_counts()[[case.diagnoses[0] for case in cases]].to_numpy()
    sizes = pd.cut(links, [0, 25, 50, np.inf], labels=["Up to 25", "26 to 50", "Over 50"])
    print()
    print_table(
        ["Links of the true disease", "Cases", "Top 1", "Resnik's", "Top 10", "Resnik's"],
        [
            [size, len(ranks), *(f"{(ranks[it] <= k).mean():.0%}" for k in (1, 10) for it in ranks)]
            for size, ranks in pd.DataFrame({"ours": held_out.ranks, "resnik": resnik()}).groupby(sizes)
        ],
    )


def ablation():
    """Each row is fitted and cross-validated afresh, without absent findings."""
    variants = {
        "Links inherited by ancestors, no reporting model": (neutral().with_settings(reporting=None), ()),
        "Shared reporting only": (neutral(decay=1, near=0), ("decay", "near")),
        "All but the credit for near terms": (neutral(near=0), ("near",)),
        "All but the decay": (neutral(decay=1), ("decay",)),
        "All, but reports grow in step with profiles": (neutral(growth=1), ("growth",)),
        "All, with Orphanet's frequencies unfitted": (neutral(), ("frequency",)),
        "All, with the paper's Table 2": (
            neutral().with_mappings(imports=qmr.Mappings().imports),
            ("imports",),
        ),
        "All": (neutral(), ()),
    }
    rows = (
        [name, *cells(cross_validated(kb, present_only(), hold))] for name, (kb, hold) in variants.items()
    )
    print_table(["Model", *HEADER], rows)


def methods():
    kb = qmr.load_kb("rare-disease")
    rows = (
        [it, *cells(qmr.evaluate(kb, published_cases(), it))] for it in ("tb", "itb", "simulation", "auto")
    )
    print_table(["Method", *HEADER], rows)


if __name__ == "__main__":
    for part in (headline, ablation, methods):
        if part.__name__ in sys.argv or len(sys.argv) == 1:
            part()
            print(flush=True)
