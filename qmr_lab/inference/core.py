"""The hard part of a case. A disease with one present finding acts just like part of that finding's leak."""

from dataclasses import dataclass

import numpy as np
from scipy.sparse import csc_array

from ..arrays import Bools, Floats, Ints, entry_rows, sum_by
from ..evidence import Evidence

BELOW_ONE = np.nextafter(1, 0)


@dataclass(frozen=True, eq=False)
class Core:
    """The diseases that tie present findings together, and leaks that stand for all the others."""

    evidence: Evidence
    diseases: Ints  # their numbers in the network
    links: csc_array  # (present finding, core disease)
    leak: Floats  # (present finding,)
    spared: Floats  # 1 - leak, exact even where the leak rounds to 1
    is_folded: Bools  # for each entry of evidence.links.data

    @classmethod
    def of(cls, evidence: Evidence, least_links: int = 2) -> "Core":
        links = evidence.links
        in_core = np.bincount(links.indices, minlength=links.shape[1]) >= least_links
        is_folded = ~in_core[links.indices]
        acts = np.minimum(evidence.folded_prior[links.indices] * links.data, BELOW_ONE) * is_folded
        log_spared = np.log1p(-evidence.leak) + sum_by(entry_rows(links), np.log1p(-acts), links.shape[0])
        diseases = np.flatnonzero(in_core)
        return cls(
            evidence,
            diseases,
            links.tocsc()[:, diseases],
            -np.expm1(log_spared),
            np.exp(log_spared),
            is_folded,
        )

    @property
    def prior(self) -> Floats:
        return self.evidence.folded_prior[self.diseases]

    def folded(self) -> tuple[Ints, Ints, Floats, Floats]:
        """For each folded link: its finding, its disease, its probability, and 1 - P(it acts)."""
        links = self.evidence.links
        disease, link = links.indices[self.is_folded], links.data[self.is_folded]
        idle = 1 - np.minimum(self.evidence.folded_prior[disease] * link, BELOW_ONE)
        return entry_rows(links)[self.is_folded], disease, link, idle

    def unfold(self, posterior: Floats, surprise: Floats) -> Floats:
        """Every disease's posterior, from the core's and each finding's surprise.

        A finding's surprise is the posterior mean of the odds against it, (1 - P(f | H)) / P(f | H).
        """
        finding, disease, link, idle = self.folded()
        full = self.evidence.folded_prior.copy()
        full[disease] *= 1 + surprise[finding] * link * (1 - full[disease]) / idle
        full[self.diseases] = posterior
        return np.where(self.evidence.folded_prior == 1, 1, full)
