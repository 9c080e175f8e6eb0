"""Patients drawn from a knowledge base's own network."""

import numpy as np

from ..arrays import entry_rows, log_not, sum_by
from ..case import Case
from .base import KnowledgeBase


def simulate_case(
    kb: KnowledgeBase,
    rng: np.random.Generator,
    diseases: int = 1,
    present: int = 15,
    absent: int = 20,
    id: str = "case",
) -> Case:
    """Draw diseases by their priors and findings by eq. 9, then report at most so many of each kind.

    Like a clinician, the report favours findings that the diseases caused over those from leaks,
    and denies findings that are common.
    """
    network = kb.network
    chosen = np.argsort(-rng.gumbel(size=len(network.prior)) - np.log(network.prior + 1e-300))[:diseases]
    links = network.columns(chosen)
    size = len(network.leak)
    is_caused = rng.random(size) > np.exp(sum_by(entry_rows(links), log_not(links.data), size))
    is_present = is_caused | (rng.random(size) < network.leak)
    noticed = np.argsort(rng.random(size) - 0.9 * is_caused)
    asked = np.argsort(rng.exponential(size=size) / (np.diff(network.links.indptr) + 1e-9))
    reported = noticed[is_present[noticed]][:present]
    return Case(
        present=list(network.findings[reported]),
        absent=list(network.findings[asked[~is_present[asked]][:absent]]),
        diagnoses=list(network.diseases[chosen]),
        id=id,
        title=f"{diseases} disease{'s' * (diseases > 1)}, {len(reported)} findings",
    )
