"""Whole hypotheses: sets of diseases, and how the leading diseases bear on each other."""

from dataclasses import dataclass
from itertools import combinations

import numpy as np
import pandas as pd
from scipy.sparse import csr_array, eye_array, vstack
from scipy.special import logsumexp

from .. import progress
from ..arrays import Floats, log, log_not
from ..case import Case
from ..evidence import Evidence
from ..knowledge.base import KnowledgeBase
from .belief import Assumed, Belief, belief_of, fingerprints, how_many
from .gates import chances

NO_DISEASE = "No listed disease"
RELATED = 0.05  # a weaker correlation is not worth a word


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
    if not belief.sets.exact:
        holds = _candidates(belief)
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
    unseen = 1 - probability.sum()
    exact = belief.sets.exact or (belief.exact and unseen <= probability[best[-1]])
    if exact:
        note = "This list is exact: no more probable set is missing."
    elif belief.exact:
        note = (
            "Each probability is exact, but the sets were found by sampling, so one may be missing. "
            f"All those not examined hold {unseen:.1%} between them."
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


def _candidates(belief: Belief) -> csr_array:
    """The sets that were drawn, every set of one disease or none, and the likeliest set with one more."""
    sets, diseases = belief.sets, len(belief.posterior)
    single = eye_array(diseases, format="csr")
    likeliest = sets.holds[np.full(diseases, sets.weight.argmax())]
    holds = vstack([sets.holds, csr_array((1, diseases)), single, likeliest.maximum(single)], format="csr")
    return holds[np.unique(fingerprints(holds), return_index=True)[1]]


def disease_pairs(
    kb: KnowledgeBase, case: Case, top: int = 6, assume: Assumed = None, seed: int = 0
) -> pd.DataFrame:
    """Each pair of the leading diseases that are in doubt, the most strongly related first.

    Diseases start independent (eq. 1). A negative ``correlation`` means that they compete to explain the same
    findings, and a positive one that they go together. ``both`` is the probability of having both.
    """
    belief = belief_of(kb, case, assume, seed)
    posterior, network = belief.posterior, belief.network
    leaders = [disease for disease in belief.leaders(top) if posterior[disease] < 1 - 1e-9]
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
