"""How probable each of a case's findings was, given the others, with no inference run for each.

Leaving a finding out divides each hypothesis's weight by P(f | H). So 1 / P(f | the rest) is the posterior
mean of 1 / P(f | H). Draws cannot give that for a finding that rules a hypothesis out: it is never drawn.
"""

import numpy as np

from ..arrays import Floats, entry_rows, log_not, sum_by
from .belief import Belief
from .gates import chances, log_spared


def of_present(belief: Belief, exactly: bool) -> Floats:
    """(present finding,) log P(it is present | the rest), from the exact method or else from draws."""
    if exactly and (surprise := belief.result.estimate.surprise) is not None:
        return -np.log1p(surprise)
    return -np.log(belief.sets.weight @ (1 / chances(belief.evidence, belief.sets.holds)))


def of_absent(belief: Belief, corrected: bool) -> Floats:
    """(absent finding,) log P(it is absent | the rest), from draws, which exact posteriors can correct."""
    absent, sets = belief.evidence.absent, belief.sets
    links = belief.network.rows(absent)
    links.data[links.data == 1] = 0

    def if_independent(posterior: Floats) -> Floats:
        gain = posterior[links.indices] * links.data / (1 - links.data)
        return sum_by(entry_rows(links), np.log1p(gain), len(absent))

    against = np.log(sets.weight @ np.exp(-log_spared(links, sets.holds).toarray()))
    if corrected:  # The draws miss the rivals that an absent finding made rare, but the posteriors do not.
        against += if_independent(belief.posterior) - if_independent(sets.weight @ sets.holds)
    return log_not(belief.network.leak[absent]) - against
