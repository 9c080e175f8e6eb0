"""Which of the leading diseases compete, and which go together."""

from itertools import combinations

import numpy as np
import pandas as pd

from .. import progress
from ..case import Case
from ..errors import QmrError
from ..knowledge.base import KnowledgeBase
from .belief import Assumed, belief_of, how_many

RELATED = 0.05  # a weaker correlation is not worth a word
SETTLED = 0.999  # the posterior from which a disease is no longer in doubt
MOST_PAIRED = 100


def disease_pairs(
    kb: KnowledgeBase, case: Case, top: int = 6, assume: Assumed = None, seed: int = 0
) -> pd.DataFrame:
    """Each pair of the leading diseases that are in doubt, the most strongly related first.

    Diseases start independent (eq. 1). A negative ``correlation`` means that they compete to explain the same
    findings, and a positive one that they go together. ``both`` is the probability of having both.
    """
    belief = belief_of(kb, case, assume, seed)
    if how_many(top) > MOST_PAIRED:
        raise QmrError(f"'top' is {top:,} diseases; the limit is {MOST_PAIRED}.")
    posterior, network = belief.posterior, belief.network
    leaders = [disease for disease in belief.leaders(top) if posterior[disease] < SETTLED]
    given = {}
    for done, disease in enumerate(leaders[1:]):
        progress.report(done / len(leaders))
        given[disease] = belief.with_priors({disease: 1}).posterior
    first, second = np.array(list(combinations(leaders, 2)), int).reshape(-1, 2).T
    if_second = np.array([given[other][one] for one, other in zip(first, second, strict=True)])
    spread = np.sqrt(posterior * (1 - posterior))
    correlation = (if_second - posterior[first]) * posterior[second] / spread[first] / spread[second]
    table = pd.DataFrame(
        {
            "first": network.diseases[first],
            "second": network.diseases[second],
            "first_name": network.disease_names[first],
            "second_name": network.disease_names[second],
            "first_posterior": posterior[first],
            "first_if_second": if_second,
            "both": if_second * posterior[second],
            "correlation": correlation.clip(-1, 1),
            "relation": np.select(
                [correlation < -RELATED, correlation > RELATED], ["compete", "go together"], "barely related"
            ),
        }
    )
    return table.sort_values("correlation", key=abs, ascending=False, kind="stable", ignore_index=True)
