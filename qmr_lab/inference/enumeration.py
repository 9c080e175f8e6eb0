"""Enumeration: Bayes' rule over all 2^n sets of diseases (Shwe et al., eq. 13). For small networks."""

from collections.abc import Iterator

import numpy as np
from scipy.sparse import csc_array, csr_array
from scipy.special import logsumexp

from ..arrays import Floats, log, log_not
from ..errors import QmrError
from ..evidence import Evidence
from .estimate import Estimate

MOST_DISEASES = 20


def enumeration(evidence: Evidence, seed: int = 0) -> Estimate:
    """P(d | F) = the sum of P(F, H) over hypotheses H that hold d / the sum over all H."""
    log_joint = log_joints(evidence)
    log_evidence = float(logsumexp(log_joint))
    return Estimate("enumeration", marginals(np.exp(log_joint - log_evidence)), log_evidence=log_evidence)


def log_joints(evidence: Evidence) -> Floats:
    """log P(F, H) for every hypothesis H. Bit d of H's place says whether it holds disease d."""
    diseases = len(evidence.prior)
    if diseases > MOST_DISEASES:
        raise QmrError(
            f"Enumeration would sum over 2^{diseases} sets of diseases, and stops at 2^{MOST_DISEASES}. "
            "The method exact gives the same answer on large networks."
        )
    log_joint = over_hypotheses(log_not(evidence.prior), log(evidence.prior) + evidence.log_absent)  # eq. 1
    for log_present in log_gates(evidence.links, evidence.leak):  # eq. 2
        log_joint += log_present
    return log_joint + evidence.log_absent_leak


def log_gates(links: csr_array | csc_array, leak: Floats) -> Iterator[Floats]:
    """Eq. 9: for each finding in turn, log P(it is present | H) for every hypothesis H."""
    for row, log_no_leak in zip(links.toarray(), log_not(leak), strict=True):
        yield log(-np.expm1(log_no_leak + over_hypotheses(np.zeros(len(row)), log_not(row))))


def marginals(probability: Floats) -> Floats:
    """For each disease, the sum over the hypotheses that hold it."""
    diseases = range(len(probability).bit_length() - 1)
    return np.minimum([probability.reshape(-1, 2, 2**disease)[:, 1].sum() for disease in diseases], 1)


def multiplications(diseases: int) -> int:
    """What the priors of all hypotheses alone would cost (footnote 7).

    >>> f"{multiplications(534):.0e}"
    '3e+163'
    """
    return diseases * 2**diseases


def over_hypotheses(if_absent: Floats, if_present: Floats) -> Floats:
    """For every hypothesis, the sum over diseases of the term for that disease's state."""
    total = np.zeros(1)
    for absent, present in zip(if_absent, if_present, strict=True):
        total = np.concatenate([total + absent, total + present])
    return total
