"""The paper's simulation, MCMC and pgmpy's sampler on the reference cases, beside dense NumPy.

python -m tests.benchmarks.bench_samplers
"""

import numpy as np
import pandas as pd

import qmr_lab as qmr
from qmr_lab.diagnosis import evidence_of
from tests.benchmarks.peers import pgmpy_posteriors
from tests.benchmarks.timing import dense_likelihood_weighting, print_table, seconds, written
from tests.helpers import largest_error, published_cases, reference

PGMPY_SAMPLES = 10_000


def measure(kb, case, answer):
    evidence = evidence_of(kb, case)
    row = {"present": len(case.present), "dense": seconds(lambda: dense_likelihood_weighting(evidence), 3)}
    for method in ("simulation", "mcmc"):
        row[method] = seconds(lambda method=method: qmr.diagnose(kb, case, method).posterior, 3)
        row[f"{method}_error"] = largest_error(qmr.diagnose(kb, case, method), answer["posterior"])
    if case.id.endswith("-0"):  # it is slow, so one case of each size
        posterior, row["pgmpy"] = pgmpy_posteriors(evidence, PGMPY_SAMPLES)
        row["pgmpy_error"] = (
            (pd.Series(posterior, kb.diseases.index) - pd.Series(answer["posterior"])).abs().max()
        )
    return row


if __name__ == "__main__":
    kb, cases = reference()
    runs = pd.DataFrame([measure(kb, case, answer) for case, answer in cases])
    methods = ("simulation", "mcmc", "pgmpy")
    print_table(
        ["Present findings", "Dense NumPy", *(f"{method}: time, error" for method in methods)],
        [
            [
                present,
                written(row["dense"]),
                *(f"{written(row[it])}, {row[f'{it}_error']:.2g}" for it in methods),
            ]
            for present, row in runs.groupby("present").median().iterrows()
        ],
    )
    hard = runs[runs["present"] >= 25]
    print(f"Dense NumPy over simulation, median: {(runs['dense'] / runs['simulation']).median():.1f}×")
    print(
        "MCMC over dense NumPy at 25-60 findings: "
        f"{(hard['mcmc'] / hard['dense']).describe().round(1).to_dict()}"
    )
    print(f"Its largest error there: at most {hard['mcmc_error'].max():.4f}")
    rare = qmr.load_kb("rare-disease")
    times = [seconds(lambda case=case: qmr.diagnose(rare, case).posterior, 1) for case in published_cases()]
    print(f"auto on the published cases: median {written(np.median(times))}, longest {written(max(times))}")
