"""Several chains on one case, each with its own random stream, so the number of cores changes nothing."""

from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from os import cpu_count
from typing import TypeVar

import numpy as np

from ...arrays import Floats, Ints
from ..core import Core
from ..gates import unpacked
from . import chain
from .moves import Model

CHAINS = 16
RESTARTS = 4  # a chain
BURN_IN = 30  # sweeps
NEVER = 1e-100  # stands for a leak of 0, and for the chance that a certain disease is absent
T = TypeVar("T")


class Ensemble:
    """Chains that are ready to be sampled: started hot, cooled, and told of each other's explanations."""

    def __init__(self, core: Core, seed: int) -> None:
        prior = core.prior
        self.model = Model(
            unpacked(core.links.tocsr()),
            unpacked(core.links),
            prior / np.maximum(1 - prior, NEVER),
            np.maximum(core.leak, NEVER),
        )
        # Room for a cause of each finding, and for far more bystanders than the priors could ever supply.
        slots = min(len(prior), int(len(core.leak) + prior.sum() + 8 * np.sqrt(prior.sum()) + 10))
        self._chains = [(np.full(slots, -1), rng) for rng in np.random.default_rng(seed).spawn(CHAINS)]
        found = np.concatenate(
            self._each(lambda slots, rng: [chain.restart(slots, self.model, rng) for _ in range(RESTARTS)])
        )
        self.landmarks = np.flatnonzero(found.any(axis=0))
        self.modes = np.ascontiguousarray(np.unique(found[:, self.landmarks], axis=0))
        self.run(BURN_IN)

    def run(self, sweeps: int) -> tuple[Floats, Floats, Ints]:
        """What ``chain.run`` returns, with a first axis for the chain."""
        runs = self._each(
            lambda slots, rng: chain.run(slots, self.model, self.landmarks, self.modes, sweeps, rng)
        )
        sums, surprise, states = map(np.array, zip(*runs, strict=True))
        return sums, surprise, states

    def _each(self, job: Callable[[Ints, np.random.Generator], T]) -> list[T]:
        with ThreadPoolExecutor(min(cpu_count() or 1, 4)) as threads:
            return list(threads.map(lambda state: job(*state), self._chains))
