"""The one form of likelihood that fitting uses: from each of many sets, some items were chosen.

An item's chance is in proportion to exp(score). Whatever multiplies all the chances in a set cancels,
so a fit need not know how much each case's writer noticed, or how many diseases patients have.
"""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy.sparse import csr_array

from ..arrays import Floats, Ints, sum_by
from ..network import Network

TINY = 1e-12  # stands in for a probability of 0, which no mapping can change


@dataclass(frozen=True, eq=False)
class Choices:
    """Scores depend on the network; the rest is the data."""

    scores: Callable[[Network], Floats]  # (item,)
    member: Ints  # (item,) its set
    chosen: Floats  # (item,) 1 or 0
    case: Ints  # (set,)

    def log_likelihood(self, scores: Floats) -> Floats:
        """(set,)"""
        return self._sums @ (self.chosen * self._log_chances(scores))

    def derivatives(self, scores: Floats, slopes: Floats, weight: Floats) -> tuple[Floats, Floats]:
        """From the scores' slopes by the parameters: each set's gradient, and the Fisher information."""
        chance = np.exp(self._log_chances(scores))
        centred = slopes - (self._sums @ (chance[:, None] * slopes))[self.member]
        expected = (weight * (self._sums @ self.chosen))[self.member] * chance
        gradients = weight[:, None] * (self._sums @ (self.chosen[:, None] * centred))
        return gradients, (expected[:, None] * centred).T @ centred

    @cached_property
    def _sums(self) -> csr_array:
        items = len(self.member)
        return csr_array((np.ones(items), (self.member, np.arange(items))), shape=(len(self.case), items))

    def _log_chances(self, scores: Floats) -> Floats:
        best = np.full(len(self.case), -np.inf)
        np.maximum.at(best, self.member, scores)
        below = scores - best[self.member]
        return below - np.log(sum_by(self.member, np.exp(below), len(best))[self.member])
