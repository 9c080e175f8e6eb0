"""The compiled loops of the paper's simulation. A trial switches on few diseases, so only those are touched.

A batch of trials is held as in a sparse array: trial t has the diseases ``drawn[starts[t]:starts[t + 1]]``.
"""

import numpy as np
from numba import njit

from ..arrays import Floats, Ints
from .gates import Sparse, blanket, fill_chances, log_product


@njit(cache=True, nogil=True)
def draw(sampling: Floats, trials: int, rng: np.random.Generator) -> tuple[Ints, Ints]:
    """Switch each disease on with its sampling probability, skipping straight to its next trial."""
    events = [(0, 0)][:0]
    starts = np.zeros(trials + 2, np.int64)
    for disease in np.flatnonzero(sampling):
        mean_gap = 0.0 if sampling[disease] == 1 else -1 / np.log1p(-sampling[disease])
        trial = np.floor(mean_gap * rng.standard_exponential())
        while trial < trials:
            events.append((int(trial), int(disease)))
            starts[int(trial) + 2] += 1
            trial += 1 + np.floor(mean_gap * rng.standard_exponential())
    starts = np.cumsum(starts)
    drawn = np.empty(len(events), np.int64)
    for position, switched_on in events:
        drawn[starts[position + 1]] = switched_on
        starts[position + 1] += 1
    return starts[:-1], drawn


@njit(cache=True, nogil=True)
def log_scores(starts: Ints, drawn: Ints, by_disease: Sparse, leak: Floats, log_gain: Floats) -> Floats:
    """For each trial, log P(present findings | H) plus the ``log_gain`` of each of its diseases."""
    scores = np.zeros(len(starts) - 1)
    chance = np.empty_like(leak)
    for trial in range(len(scores)):
        diseases = drawn[starts[trial] : starts[trial + 1]]
        fill_chances(chance, diseases, -1, by_disease, leak)
        scores[trial] = log_product(chance)
        for disease in diseases:
            scores[trial] += log_gain[disease]
    return scores


@njit(cache=True, nogil=True, error_model="numpy")
def blanket_sums(
    starts: Ints, drawn: Ints, by_disease: Sparse, leak: Floats, prior: Floats, weight: Floats
) -> Floats:
    """Markov-blanket scoring: with u = P(d | F, the trial's other diseases), the sums of wu, w²u and w²u²."""
    sums = np.zeros((3, len(prior)))
    with_all, with_others = np.empty_like(leak), np.empty_like(leak)
    vote = np.empty_like(prior)
    for trial in np.flatnonzero(weight > 1e-14):
        diseases = drawn[starts[trial] : starts[trial + 1]]
        fill_chances(with_all, diseases, -1, by_disease, leak)
        for disease in range(len(prior)):
            vote[disease] = blanket(disease, prior[disease], with_all, by_disease)
        for disease in diseases:
            fill_chances(with_others, diseases, disease, by_disease, leak)
            vote[disease] = blanket(disease, prior[disease], with_others, by_disease)
        for disease in range(len(prior)):
            share = weight[trial] * vote[disease]
            sums[0, disease] += share
            sums[1, disease] += share * weight[trial]
            sums[2, disease] += share * share
    return sums
