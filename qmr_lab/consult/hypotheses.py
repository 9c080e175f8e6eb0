"""Whole hypotheses: the most probable sets of diseases."""

from dataclasses import dataclass

import numpy as np
import pandas as pd
from scipy.sparse import csr_array, eye_array, vstack
from scipy.special import logsumexp

from ..arrays import Floats, log, log_not
from ..case import Case
from ..evidence import Evidence
from ..knowledge.base import KnowledgeBase
from .belief import Assumed, Belief, belief_of, few_enough, fingerprints, how_many, subsets
from .gates import chances

NO_DISEASE = "No listed disease"


@dataclass(frozen=True, eq=False)
class Hypotheses:
    """A hypothesis says that the patient has these diseases and no other."""

    table: pd.DataFrame  # diseases (ids), name, size, probability; most probable first
    none: float  # P(no listed disease)
    several: float  # P(more than one)
    exact: bool  # the probabilities are exact, and no more probable set is missing
    note: str  # how far the list can be trusted, in words

    def __repr__(self) -> str:
        return f"{self.table[['name', 'probability']].to_string()}\n{self.note}"


def hypotheses(
    kb: KnowledgeBase, case: Case, top: int = 10, assume: Assumed = None, seed: int = 0
) -> Hypotheses:
    """The most probable sets of diseases. Each has the probability of eq. 13: P(F, H) / P(F)."""
    belief = belief_of(kb, case, assume, seed)
    holds, probability = belief.sets.holds, belief.sets.weight
    exact = belief.sets.exact
    if not exact:
        holds, exact = _candidates(belief, how_many(top))
        probability = probabilities_of(belief, holds)
    best = np.argsort(-probability, kind="stable")[: how_many(top)]
    best = best[probability[best] > 0]
    members = [sorted(holds[[row]].indices, key=lambda d: -belief.posterior[d]) for row in best]
    network, size = belief.network, np.diff(holds.indptr)
    table = pd.DataFrame(
        {
            "diseases": [tuple(network.diseases[it]) for it in members],
            "name": [" + ".join(network.disease_names[it]) or NO_DISEASE for it in members],
            "size": size[best],
            "probability": probability[best],
        },
        pd.RangeIndex(1, len(best) + 1, name="rank"),
    )
    if exact:
        note = "This list is exact: no more probable set is missing."
    elif belief.exact:
        note = (
            "Each probability is exact, but the sets were found by sampling, so one may be missing. "
            f"All those not examined hold {1 - probability.sum():.1%} between them."
        )
    else:
        note = "This list is an estimate from sampling: the case is too large for the exact method."
    several = 0 if network.single_disease else max(1 - probability[size < 2].sum(), 0)
    return Hypotheses(table, float(probability[size == 0].sum()), float(several), bool(exact), note)


def probabilities_of(belief: Belief, holds: csr_array) -> Floats:
    """(set,) P(exactly these diseases | case)."""
    if belief.network.single_disease:
        return (holds @ belief.posterior) * (np.diff(holds.indptr) == 1)
    log_evidence = belief.result.log_evidence
    if log_evidence is None or not belief.exact:
        # The sets drawn most often, which between them fill half the draws, hold half of P(F).
        often = np.argsort(-belief.sets.weight, kind="stable")
        often = often[: np.searchsorted(belief.sets.weight[often].cumsum(), 0.5) + 1]
        log_evidence = logsumexp(_log_joints(belief.evidence, belief.sets.holds[often]))
        log_evidence -= np.log(belief.sets.weight[often].sum())
    return np.exp(np.minimum(_log_joints(belief.evidence, holds) - log_evidence, 0))


def _log_joints(evidence: Evidence, holds: csr_array) -> Floats:
    """(set,) log P(F, H), by eqs. 1, 2 and 9."""
    certain = evidence.folded_prior == 1
    log_off = np.where(certain, 0, log_not(evidence.folded_prior))
    log_prior = log_off.sum() + holds @ (log(evidence.folded_prior) - log_off)
    log_joint = evidence.log_absent_evidence + log_prior + log(chances(evidence, holds)).sum(axis=1)
    return np.where(holds @ certain == certain.sum(), log_joint, -np.inf)


def _candidates(belief: Belief, top: int) -> tuple[csr_array, bool]:
    """The sets worth weighing, and whether the ``top`` most probable are surely among them.

    They start as the sets that were drawn, and every set of one disease or none. No set is more probable than
    any of its diseases, so one that beats the last of those found has only diseases that do too.
    """
    diseases = len(belief.posterior)
    holds = _distinct(belief.sets.holds, csr_array((1, diseases)), eye_array(diseases))
    if not belief.exact:
        return holds, False
    probability = probabilities_of(belief, holds)
    last = np.sort(probability)[-top:][0]
    if 1 - probability.sum() <= last:
        return holds, True
    contenders = np.flatnonzero(belief.posterior >= last)
    if not few_enough(len(contenders), len(belief.evidence.present)):
        return holds, False
    return _distinct(holds, subsets(contenders, diseases)), True


def _distinct(*parts: csr_array) -> csr_array:
    holds = vstack(parts, format="csr")
    return holds[np.unique(fingerprints(holds), return_index=True)[1]]
