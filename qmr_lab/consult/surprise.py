"""How probable each of a case's findings was, given the others, with no inference run for each.

Leaving a finding out divides each hypothesis's weight by P(f | H). So 1 / P(f | the rest) is the posterior
mean of 1 / P(f | H).
"""

import numpy as np

from ..arrays import Floats, entry_rows, log_not, sum_by
from ..inference.exact import gradients
from .belief import Belief
from .gates import chances, log_spared


def log_chances(belief: Belief) -> Floats:
    """(present findings, then absent ones) log P(it is as observed | the rest), from the posterior's draws.

    It is wrong for a finding that rules out a hypothesis altogether, since that is never drawn.
    """
    return -np.concatenate([_log_present_surprise(belief), _log_absent_surprise(belief)])


def _log_present_surprise(belief: Belief) -> Floats:
    evidence, sets = belief.evidence, belief.sets
    if belief.exact:  # P(F) is linear in each leak, and at a leak of 1 the finding says nothing
        return np.log1p((1 - evidence.leak) * gradients(evidence).leak)
    return np.log(sets.weight @ (1 / chances(evidence, sets.holds)))


def _log_absent_surprise(belief: Belief) -> Floats:
    evidence, sets = belief.evidence, belief.sets
    links = belief.network.rows(evidence.absent)
    links.data[links.data == 1] = 0
    drawn = np.log(sets.weight @ np.exp(-log_spared(links, sets.holds).toarray()))

    def if_independent(posterior: Floats) -> Floats:
        gain = posterior[links.indices] * links.data / (1 - links.data)
        return sum_by(entry_rows(links), np.log1p(gain), links.shape[0])

    # The draws miss the rivals that a finding made rare, but the posteriors do not.
    correction = if_independent(belief.posterior) - if_independent(sets.weight @ sets.holds)
    return drawn + correction - log_not(belief.network.leak[evidence.absent])
