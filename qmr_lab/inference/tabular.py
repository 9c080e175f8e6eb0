"""Tabular Bayes (TB): Bayes' rule for a patient who has exactly one disease (Shwe et al., eq. 12)."""

import numpy as np
from scipy.sparse import csr_array

from ..arrays import Floats, entry_rows, log, log_not, noisy_or, sum_by
from ..errors import QmrError
from ..evidence import Evidence
from .estimate import Estimate

IMPOSSIBLE = (
    "Tabular Bayes gives these findings probability zero: no single disease can cause them all. "
    "The methods exact and mcmc allow several diseases."
)


def tabular(evidence: Evidence, seed: int = 0) -> Estimate:
    """P(only d | F) = P(F | only d) P(only d) / the sum of the same over all diseases."""
    log_likelihood = log_present(evidence.links, evidence.leak) + evidence.log_absent
    log_joint = log_likelihood + log_only(evidence.prior)
    if log_joint.max() == -np.inf:
        raise QmrError(IMPOSSIBLE)
    return Estimate("tb", normalised(log_joint), score=log_joint)


def log_only(prior: Floats) -> Floats:
    """log P(only d), up to a constant: the log prior odds. A certain disease leaves room for no other."""
    certain = prior == 1
    if certain.any():
        return np.where(certain & (certain.sum() == 1), 0.0, -np.inf)
    return log(prior) - log_not(prior)


def log_present(links: csr_array, leak: Floats) -> Floats:
    """log P(all these findings | only d), for each disease (eqs. 2 and 9).

    Each disease starts from the leaks alone and gains only where it has a link.
    A finding with no leak rules out every disease that has no link to it.
    """
    finding, disease, diseases = entry_rows(links), links.indices, links.shape[1]
    needs_cause = leak == 0
    gain = log_gain(links.data, leak[finding])
    possible = sum_by(disease, needs_cause[finding], diseases) == needs_cause.sum()
    return np.where(possible, np.log(leak[~needs_cause]).sum() + sum_by(disease, gain, diseases), -np.inf)


def log_gain(link: Floats, leak: Floats) -> Floats:
    """log [P(f | only d) / P(f | no disease)] for a present finding. With no leak, the first alone."""
    return np.log(noisy_or(leak, link)) - np.log(np.where(leak == 0, 1, leak))


def normalised(log_weight: Floats) -> Floats:
    """Probabilities in proportion to exp(log_weight)."""
    weight = np.exp(log_weight - log_weight.max())
    return weight / weight.sum()
