"""What the model believes of a patient. Every answer of the consultant is read from it."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace
from functools import cached_property, lru_cache
from numbers import Integral
from typing import TYPE_CHECKING

import numpy as np
import pandas as pd
from scipy.sparse import csr_array, eye_array

from ..arrays import Floats, Ints
from ..case import Case
from ..diagnosis import evidence_of, solve
from ..errors import QmrError
from ..evidence import Evidence
from ..inference.enumeration import log_joints
from ..inference.tabular import normalised
from ..knowledge.base import KnowledgeBase
from ..knowledge.vocabulary import Vocabulary
from ..network import Network
from ..result import Result

if TYPE_CHECKING:
    from ..inference.exact import Gradients

Assumed = Mapping[str, bool] | None  # by disease id or name: True for present, False for absent

DRAWS = 7_680
MOST_SWEPT = 2.5e8  # the exact method's work, at which its derivatives take as long as the draws
MOST_ENUMERATED = 2**22  # sets of diseases times findings


@dataclass(frozen=True, eq=False)
class Sets:
    """The posterior over whole hypotheses: every possible one if ``exact``, or else those that were drawn."""

    holds: csr_array  # (set, disease) 1 where the set holds the disease
    weight: Floats  # (set,) sums to 1
    exact: bool


@dataclass(frozen=True, eq=False)
class Belief:
    """Inference runs when an answer is first wanted, and only once."""

    evidence: Evidence
    seed: int = 0
    draws: int = DRAWS

    @property
    def network(self) -> Network:
        return self.evidence.network

    @cached_property
    def result(self) -> Result:
        return solve(self.evidence, "auto", self.seed)

    @cached_property
    def posterior(self) -> Floats:
        """(disease,) in the network's order."""
        return np.asarray(self.result.estimate.posterior)

    @property
    def exact(self) -> bool:
        """Whether the posteriors are exact, and not a sampler's estimates."""
        return self.result.stderr is None

    def leaders(self, count: int) -> Ints:
        """The most probable diseases, less those that are ruled out."""
        best = np.argsort(-self.posterior, kind="stable")[: how_many(count)]
        return best[self.posterior[best] > 0]

    def with_priors(self, priors: Mapping[int, float]) -> "Belief":
        """The belief had these diseases these priors. 0 and 1 assume a disease absent and present."""
        prior = self.evidence.prior.copy()
        prior[list(priors)] = list(priors.values())
        if self.network.single_disease and (prior == 1).sum() > 1:
            raise QmrError("This knowledge base allows one disease a patient, so only one can be assumed.")
        return replace(self, evidence=replace(self.evidence, prior=prior).possible())

    @cached_property
    def slopes(self) -> "Gradients | None":
        """The exact derivatives of the log evidence, where they come quicker than draws."""
        if self.network.single_disease:
            return None
        from ..inference.exact import cost, gradients  # it waits for numba

        return (
            gradients(self.evidence)
            if cost(self.evidence, MOST_SWEPT).work <= MOST_SWEPT and self.exact
            else None
        )

    @cached_property
    def sets(self) -> Sets:
        diseases = len(self.evidence.prior)
        if self.network.single_disease:
            return Sets(eye_array(diseases, format="csr"), self.posterior, exact=True)
        if few_enough(diseases, len(self.network.leak)):
            weight = normalised(log_joints(self.evidence))
            possible = np.flatnonzero(weight)
            return Sets(subsets(np.arange(diseases), diseases)[possible], weight[possible], exact=True)
        from ..inference.mcmc import sample_hypotheses  # it waits for numba

        drawn = csr_array(sample_hypotheses(self.evidence, self.seed, self.draws), dtype=float)
        _, first, times = np.unique(fingerprints(drawn), return_index=True, return_counts=True)
        return Sets(drawn[first], times / times.sum(), exact=False)


def belief_of(kb: KnowledgeBase, case: Case, assume: Assumed = None, seed: int = 0) -> Belief:
    """The belief about a case. The last few are kept, so several questions cost one inference."""
    if not isinstance(assume, Mapping | None) or not set(map(type, (assume or {}).values())) <= {bool}:
        raise QmrError("'assume' must give True or False by disease, such as {'Pneumonia': False}.")
    if not (isinstance(kb, KnowledgeBase) and isinstance(case, Case)):
        evidence_of(kb, case)  # it says what is wrong
    if not isinstance(seed, Integral):
        solve(evidence_of(kb, case), seed=seed)  # and so does this
    return _belief(kb, case, tuple((assume or {}).items()), seed)


@lru_cache(maxsize=32)
def _belief(kb: KnowledgeBase, case: Case, assume: tuple[tuple[str, bool], ...], seed: int) -> Belief:
    belief = Belief(evidence_of(kb, case), seed)
    return belief.with_priors({number_of(kb.tables.diseases, it): float(is_so) for it, is_so in assume})


def differential(kb: KnowledgeBase, case: Case, assume: Assumed = None, seed: int = 0) -> Result:
    """``diagnose``, with some diseases assumed present (True) or absent (False)."""
    return belief_of(kb, case, assume, seed).result


def few_enough(diseases: int, findings: int) -> bool:
    """Whether to visit every set of so many diseases."""
    return 2**diseases * max(findings, 64) <= MOST_ENUMERATED


def subsets(members: Ints, diseases: int) -> csr_array:
    """(set, disease) every set of these diseases. Bit i of a set's place says whether it holds the ith."""
    row, place = np.nonzero(np.arange(2 ** len(members))[:, None] >> np.arange(len(members)) & 1)
    return csr_array((np.ones(len(row)), (row, members[place])), shape=(2 ** len(members), diseases))


def fingerprints(holds: csr_array) -> np.ndarray:
    """A 64-bit number for each set, which only equal sets share (Zobrist's hashing)."""
    keys = np.random.default_rng(0).integers(2**64, size=holds.shape[1], dtype=np.uint64)
    return holds.astype(np.uint64) @ keys


def number_of(vocabulary: Vocabulary, term: str | int) -> int:
    """The place in the network of a disease or finding that is given by id or name."""
    return vocabulary.table.index.get_loc(vocabulary.resolve(str(term)))


def numbers_of(vocabulary: Vocabulary, terms: str | int | Iterable[str]) -> Ints:
    """The same for one term or several, each counted once."""
    listed = terms if isinstance(terms, Iterable) and not isinstance(terms, str) else [terms]
    return np.array(list(dict.fromkeys(number_of(vocabulary, term) for term in listed)), int)


def named(vocabulary: Vocabulary, numbers: Ints, **columns: object) -> pd.DataFrame:
    """A table of these diseases or findings by id: their names, then the given columns."""
    return vocabulary.table[["name"]].iloc[numbers].rename_axis(vocabulary.kind).assign(**columns)


def how_many(count: object) -> int:
    if not isinstance(count, Integral) or int(count) < 1:
        raise QmrError(f"The number to list must be a whole number from 1 up, not {count!r}.")
    return int(count)
