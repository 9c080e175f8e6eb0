"""The compiled loops of the paper's simulation. A trial switches on few diseases, so only those are touched.

A batch of trials is held as in a sparse array: trial t has the diseases ``drawn[starts[t]:starts[t + 1]]``.
``causes`` is the (indptr, indices, data) of the case's links by disease.
"""

import numpy as np
from numba import njit

from ..arrays import Floats, Ints

Causes = tuple[Ints, Ints, Floats]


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


@njit(cache=True, nogil=True, inline="always")
def _gates(diseases: Ints, without: int, causes: Causes, leak: Floats, chance: Floats) -> None:
    """Eq. 9: fill ``chance`` with P(f | these diseases, less one) for each present finding."""
    indptr, findings, links = causes
    for finding in range(len(leak)):
        chance[finding] = leak[finding]
    for disease in diseases:
        if disease != without:
            for link in range(indptr[disease], indptr[disease + 1]):
                chance[findings[link]] += (1 - chance[findings[link]]) * links[link]


@njit(cache=True, nogil=True)
def log_scores(starts: Ints, drawn: Ints, causes: Causes, leak: Floats, log_gain: Floats) -> Floats:
    """For each trial, log P(present findings | H) plus the ``log_gain`` of each of its diseases."""
    scores = np.zeros(len(starts) - 1)
    chance = np.empty_like(leak)
    for trial in range(len(scores)):
        diseases = drawn[starts[trial] : starts[trial + 1]]
        _gates(diseases, -1, causes, leak, chance)
        score, product = 0.0, 1.0
        for value in chance:  # one log for many findings, taken before the product can underflow
            product *= value
            if product < 1e-150:
                score, product = score + np.log(product), 1.0
        for disease in diseases:
            score += log_gain[disease]
        scores[trial] = score + np.log(product)
    return scores


@njit(cache=True, nogil=True, error_model="numpy")
def blanket_sums(
    starts: Ints, drawn: Ints, causes: Causes, leak: Floats, prior: Floats, weight: Floats
) -> Floats:
    """Markov-blanket scoring: with u = P(d | F, the trial's other diseases), the sums of wu, w²u and w²u²."""
    indptr, findings, links = causes
    sums = np.zeros((3, len(prior)))
    with_all, with_others = np.empty_like(leak), np.empty_like(leak)
    is_on = np.zeros(len(prior), np.bool_)
    for trial in np.flatnonzero(weight > 1e-14):
        diseases = drawn[starts[trial] : starts[trial + 1]]
        _gates(diseases, -1, causes, leak, with_all)
        is_on[diseases] = True
        for disease in np.flatnonzero(prior):
            chance = with_all
            if is_on[disease]:
                _gates(diseases, int(disease), causes, leak, with_others)
                chance = with_others
            against = (1 - prior[disease]) / prior[disease]
            for link in range(indptr[disease], indptr[disease + 1]):
                other = chance[findings[link]]
                against *= other / (other + (1 - other) * links[link])
            share = weight[trial] / (1 + against)
            sums[0, disease] += share
            sums[1, disease] += share * weight[trial]
            sums[2, disease] += share * share
        is_on[diseases] = False
    return sums
