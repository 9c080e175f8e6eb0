"""What the benchmarks share: a stopwatch, a table printer and the NumPy baseline."""

from time import perf_counter

import numpy as np


def seconds(work, repeats=5):
    """The median time of ``work()``, after one call that is not counted."""
    work()
    times = []
    for _ in range(repeats):
        start = perf_counter()
        work()
        times.append(perf_counter() - start)
    return float(np.median(times))


def written(time):
    return f"{time:.1f} s" if time >= 1 else f"{1000 * time:.{int(time < 0.01)}f} ms"


def print_table(header, rows):
    for cells in (header, ["---"] * len(header), *rows):
        print("| " + " | ".join(map(str, cells)) + " |")


def dense_likelihood_weighting(evidence, trials=40_000, seed=0):
    """The baseline: every disease drawn in every trial, and the gates as one matrix product."""
    on = np.random.default_rng(seed).random(
        (trials, len(evidence.prior)), np.float32
    ) < evidence.folded_prior.astype(np.float32)
    on = on.astype(np.float32)
    log_off = on @ np.log1p(-evidence.links.toarray().T.clip(max=1 - 1e-9)).astype(np.float32) + np.log1p(
        -evidence.leak
    )
    log_weight = np.log(-np.expm1(log_off)).sum(axis=1)
    weight = np.exp(log_weight - log_weight.max())
    return weight.astype(np.float32) @ on / weight.sum()
