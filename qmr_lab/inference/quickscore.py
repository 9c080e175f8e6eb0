"""Quickscore (Heckerman, 1989): exact in theory, but an alternating sum that cancels in floating point.

P(all present findings) is the sum, over subsets S of them, of (-1)^|S| P(none of S is present).
"""

import numpy as np

from .. import progress
from ..errors import QmrError
from ..evidence import Evidence
from .estimate import Estimate

MOST_FINDINGS = 20
TOLERANCE = 1e-4  # the most that rounding may be expected to move a posterior
BLOCK = 1_000_000  # (subset, disease) pairs at a time


def quickscore(evidence: Evidence, seed: int = 0) -> Estimate:
    """It refuses once its terms are so much larger than their sum that the answer would be rounding noise."""
    findings = len(evidence.present)
    if findings > MOST_FINDINGS:
        raise QmrError(
            f"Quickscore would sum 2^{findings} terms; its limit is {MOST_FINDINGS} present findings. "
            "Use the method exact."
        )
    linked = np.unique(evidence.links.indices)
    prior, fails = evidence.folded_prior[linked], 1 - evidence.links[:, linked].toarray()
    inner = min(findings, int(np.log2(max(1, BLOCK // (len(linked) + 1)))))
    inner_fails, inner_term = _subset_products(fails[:inner]), _subset_products(evidence.leak[:inner] - 1)

    total, magnitude, joint = 0.0, 0.0, np.zeros(len(linked))
    for block in range(blocks := 2 ** (findings - inner)):
        outer = [finding for finding in range(inner, findings) if block >> finding - inner & 1]
        if_present = prior * inner_fails * fails[outer].prod(axis=0)  # P(d, and it causes none of S)
        either = if_present + (1 - prior)
        term = inner_term * np.prod(evidence.leak[outer] - 1) * either.prod(axis=1)
        total, magnitude = total + term.sum(), magnitude + np.abs(term).sum()
        joint += term @ np.divide(if_present, either, out=np.zeros_like(either), where=either > 0)
        progress.report(block / blocks)

    # Each term is a product of many roundings, which add up like a random walk.
    noise = np.finfo(float).eps * np.sqrt(len(linked) + findings) * magnitude
    if total <= noise / TOLERANCE:
        raise QmrError(
            f"Quickscore's terms, of total size {magnitude:.2g}, cancel to {total:.2g}. Rounding "
            "alone is about "
            f"{noise:.1g}, so its posteriors would be noise. Use the method exact, which never subtracts."
        )
    posterior = evidence.folded_prior.copy()
    posterior[linked] = np.clip(joint / total, 0, 1)
    note = f"Cancellation cost Quickscore {np.log10(magnitude / total):.1f} of its 16 digits."
    log_evidence = float(np.log(total)) + evidence.log_absent_evidence
    return Estimate("quickscore", posterior, log_evidence=log_evidence, notes=(note,))


def _subset_products(factors: np.ndarray) -> np.ndarray:
    """The product of the rows in each subset of them."""
    products = np.ones((1, *factors.shape[1:]))
    for factor in factors:
        products = np.concatenate([products, products * factor])
    return products
