"""Eq. 9 for many sets of diseases at once. ``holds`` is (set, disease) and ``links`` (finding, disease)."""

import numpy as np
from scipy.sparse import csr_array

from ..arrays import Floats, log_not
from ..evidence import Evidence


def log_spared(links: csr_array, holds: csr_array) -> csr_array:
    """(set, finding) log P(none of the set's diseases causes the finding)."""
    by_disease = links.T.tocsr(copy=True)
    by_disease.data = log_not(by_disease.data)
    return holds @ by_disease


def chances(evidence: Evidence, holds: csr_array) -> Floats:
    """(set, present finding) P(f | H)."""
    return -np.expm1(log_spared(evidence.links, holds).toarray() + log_not(evidence.leak))
