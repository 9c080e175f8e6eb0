"""The probability of every finding that has not been looked for, with no inference run for each.

Given a whole set of diseases, a finding's probability is eq. 9. So its probability given the case is the mean
of eq. 9 over the posterior's sets, and one product of sparse arrays gives that for all findings.
"""

from dataclasses import dataclass

import numpy as np
from scipy.sparse import csc_array, csr_array, vstack
from scipy.special import entr

from ..arrays import Floats, Ints, entry_rows, noisy_or, sum_by
from ..network import Network
from .belief import Belief, fingerprints
from .gates import log_spared

MOST_CELLS = 2**23  # sets times findings at a time, which bounds the memory
MOST_COLUMNS = 300  # diseases whose links are computed one by one under a reporting model


@dataclass(frozen=True, eq=False)
class Forecast:
    """The patient is in exactly one group, and groups differ in which of some chosen diseases they have."""

    share: Floats  # (group,) its probability
    caused: csr_array  # (group, finding) P(a disease causes the finding | group)
    leak: Floats  # (finding,)

    @property
    def p_present(self) -> Floats:
        return np.minimum(noisy_or(self.leak, self.share @ self.caused), 1)

    @property
    def information(self) -> Floats:
        """(finding,) the bits that its answer gives about the group: H(f) - the mean of H(f | group)."""
        group, finding = entry_rows(self.caused), self.caused.indices
        at_leak = _entropy(self.leak)
        above_leak = _entropy(noisy_or(self.leak[finding], self.caused.data)) - at_leak[finding]
        within = at_leak + sum_by(finding, self.share[group] * above_leak, len(self.leak))
        return np.maximum(_entropy(self.p_present) - within, 0)


def forecast(belief: Belief, diseases: Ints) -> Forecast:
    """What findings to expect, for each combination of these diseases."""
    network = belief.network
    if network.single_disease:
        others = belief.posterior.copy()
        others[diseases] = 0
        rest = csr_array(mean_link(network, others / (others.sum() or 1))[None, :])
        caused = vstack([network.columns(diseases).T, rest], format="csr")
        return Forecast(np.append(belief.posterior[diseases], others.sum()), caused, network.leak)

    sets = belief.sets
    held = np.unique(sets.holds.indices)
    links, holds = network.columns(held), sets.holds[:, held]
    _, group = np.unique(fingerprints(sets.holds[:, diseases]), return_inverse=True)
    share = sum_by(group, sets.weight, group.max() + 1)
    mean = csc_array((sets.weight / share[group], (group, np.arange(len(group)))))
    caused = csr_array((len(share), len(network.leak)))
    at_once = max(MOST_CELLS // len(network.leak), 1)
    for start in range(0, len(group), at_once):
        by_set = log_spared(links, holds[start : start + at_once])
        by_set.data = -np.expm1(by_set.data)  # eq. 9, less the leak
        caused += mean[:, start : start + at_once].tocsr() @ by_set
    return Forecast(share, caused, network.leak)


def p_present(belief: Belief, expected: Forecast | None = None) -> Floats:
    """(finding,) P(f | case). Any forecast from the same belief saves making one."""
    chance = (expected or forecast(belief, np.array([], int))).p_present
    if belief.sets.exact:
        return chance
    # The draws hold each disease a little too often or too seldom, and rare ones never. Correct for that.
    missed = belief.posterior - belief.sets.weight @ belief.sets.holds
    return np.clip(noisy_or(chance, mean_link(belief.network, missed)), belief.network.leak, 1)


def mean_link(network: Network, weight: Floats) -> Floats:
    """(finding,) the sum over diseases of weight * P(f | only d).

    A reporting model has too many links to visit. There the lighter diseases have their rates averaged first,
    which errs by about half the variance of those small rates.
    """
    if network.spread is None:
        return network.links @ weight
    heavy = np.argsort(-np.abs(weight), kind="stable")[:MOST_COLUMNS]
    light = weight.copy()
    light[heavy] = 0
    mass = np.abs(light).sum() or 1
    rate = network.spread @ (network.links @ (light / mass))
    return network.columns(heavy) @ weight[heavy] - mass * np.expm1(-rate)


def _entropy(probability: Floats) -> Floats:
    probability = np.minimum(probability, 1)
    return (entr(probability) + entr(1 - probability)) / np.log(2)
