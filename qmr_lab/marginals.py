"""What a network says of one finding and one disease, with every other disease free to be present or not."""

import numpy as np

from .arrays import Floats, Ints, entry_rows, log_not, noisy_or, sum_by
from .network import Network

CHUNK = 500  # findings at a time: under a reporting model their rows are nearly dense


def conditionals(network: Network, findings: Ints, diseases: Ints) -> tuple[Floats, Floats]:
    """p(M | D) and p(M | not D) for each finding and disease in turn (Heckerman and Miller, section 4)."""
    given, given_not = np.empty(len(findings)), np.empty(len(findings))
    distinct, row = np.unique(findings, return_inverse=True)
    for start in range(0, len(distinct), CHUNK):
        pairs = np.flatnonzero(row // CHUNK == start // CHUNK)
        rows = network.rows(distinct[start : start + CHUNK])
        finding, disease = row[pairs] - start, diseases[pairs]
        link, leak = rows[finding, disease], network.leak[findings[pairs]]
        if network.single_disease:
            odds = network.prior / (1 - network.prior)
            rivals = np.maximum(odds.sum() - odds[disease], np.finfo(float).tiny)
            others = ((rows @ odds)[finding] - odds[disease] * link) / rivals
            given[pairs] = noisy_or(leak, link)
        else:
            spared = sum_by(entry_rows(rows), log_not(rows.data * network.prior[rows.indices]), rows.shape[0])
            others = -np.expm1(spared[finding] - log_not(link * network.prior[disease]))
            given[pairs] = noisy_or(noisy_or(leak, others), link)
        given_not[pairs] = noisy_or(leak, others.clip(0, 1))
    return given, given_not


def disease_given_finding(network: Network, findings: Ints, diseases: Ints) -> Floats:
    """p(D | M) for each pair, by Bayes' rule in odds form (eq. 6). It is 0 where D and M never meet."""
    given, given_not = conditionals(network, findings, diseases)
    prior = effective_prior(network)[diseases]
    both, finding_alone = prior * given, (1 - prior) * given_not
    return np.divide(both, both + finding_alone, out=np.zeros(len(both)), where=both > 0)


def effective_prior(network: Network) -> Floats:
    """p(D). Where each patient has exactly one disease, the priors' odds are scaled to sum to 1."""
    if not network.single_disease or not network.prior.any():
        return network.prior
    odds = network.prior / (1 - network.prior)
    return odds / odds.sum()
