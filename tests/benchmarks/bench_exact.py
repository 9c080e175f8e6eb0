"""``diagnose(..., method="exact")``, ordering included, beside pyAgrum's inference alone.

python -m tests.benchmarks.bench_exact [MOST_FINDINGS]

At 40 findings pyAgrum runs in a process of its own, which is stopped at 12 GB or 60 s, and we run ``auto``.
"""

import multiprocessing
import resource
import sys

import numpy as np
import pandas as pd

import qmr_lab as qmr
from qmr_lab.diagnosis import evidence_of
from tests.benchmarks.peers import pyagrum_posteriors
from tests.benchmarks.timing import print_table, seconds, written
from tests.helpers import largest_error, reference


def peer(position):
    resource.setrlimit(resource.RLIMIT_AS, (12 * 10**9, 12 * 10**9))
    kb, cases = reference()
    case, answer = cases[position]
    evidence = evidence_of(kb, case)
    posterior, time = min(
        (pyagrum_posteriors(evidence) for _ in range(1 + (len(case.present) < 40))), key=lambda run: run[1]
    )
    return time, (pd.Series(posterior, kb.diseases.index) - pd.Series(answer["posterior"])).abs().max()


def measure(position):
    kb, cases = reference()
    case, answer = cases[position]
    method = "exact" if answer["kind"] == "exact" else "auto"
    ours = seconds(lambda: qmr.diagnose(kb, case, method).posterior, repeats=3)
    with multiprocessing.get_context("spawn").Pool(1) as pool:
        try:
            theirs, their_error = pool.apply_async(peer, [position]).get(60)
        except Exception:  # out of time or memory
            theirs, their_error = np.inf, np.nan
    error = largest_error(qmr.diagnose(kb, case, method), answer["posterior"])
    return len(case.present), ours, theirs, theirs / ours, error, their_error


if __name__ == "__main__":
    most = int(sys.argv[1]) if sys.argv[1:] else 40
    chosen = [position for position, (case, _) in enumerate(reference()[1]) if len(case.present) <= most]
    runs = pd.DataFrame(
        map(measure, chosen), columns=["present", "ours", "theirs", "ratio", "error", "their_error"]
    )
    print_table(
        [
            "Present findings",
            "QMR Lab",
            "pyAgrum",
            "Median ratio",
            "Least ratio",
            "Our worst error",
            "Its worst error",
            "It failed",
        ],
        [
            [
                present,
                written(group["ours"].median()),
                written(group["theirs"].median()),
                f"{group['ratio'].median():.0f}×",
                f"{group['ratio'].min():.0f}×",
                f"{group['error'].max():.0e}",
                f"{group['their_error'].max():.0e}",
                np.isinf(group["theirs"]).sum(),
            ]
            for present, group in runs.groupby("present")
        ],
    )
