"""How probable each of a case's findings was, given the others, with no inference run for each.

Leaving a finding out divides each hypothesis's weight by P(f | H). So 1 / P(f | the rest) is the posterior
mean of 1 / P(f | H). Draws cannot give that for a finding that rules a hypothesis out: it is never drawn.
Both functions return log P(it is as observed | the rest), for the present findings and then the absent ones.
"""

import numpy as np
from scipy.sparse import csr_array

from ..arrays import Floats, entry_rows, log_not, sum_by
from ..inference.exact import gradients
from .belief import Belief
from .gates import chances, log_spared


def from_draws(belief: Belief) -> Floats:
    evidence, sets = belief.evidence, belief.sets
    present = np.log(sets.weight @ (1 / chances(evidence, sets.holds)))
    absent = np.log(sets.weight @ np.exp(-log_spared(_absent_links(belief), sets.holds).toarray()))
    return -np.append(present, absent - log_not(belief.network.leak[evidence.absent]))


def from_sweeps(belief: Belief) -> Floats:
    """For a case within the exact method's reach. Exact for the present findings."""
    evidence, sets, links = belief.evidence, belief.sets, _absent_links(belief)

    def if_independent(posterior: Floats) -> Floats:
        gain = posterior[links.indices] * links.data / (1 - links.data)
        return sum_by(entry_rows(links), np.log1p(gain), links.shape[0])

    # P(F) is linear in each leak, and at a leak of 1 the finding says nothing.
    present = -np.log1p((1 - evidence.leak) * gradients(evidence).leak)
    # The draws miss the rivals that an absent finding made rare, but the posteriors do not.
    missed = if_independent(belief.posterior) - if_independent(sets.weight @ sets.holds)
    return np.append(present, from_draws(belief)[len(present) :] - missed)


def _absent_links(belief: Belief) -> csr_array:
    links = belief.network.rows(belief.evidence.absent)
    links.data[links.data == 1] = 0
    return links
