"""QMR's critique of a diagnosis that the user proposes."""

from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np
import pandas as pd
from scipy.sparse import csr_array

from ..arrays import Ints, log_not
from ..case import Case
from ..errors import QmrError
from ..knowledge.base import KnowledgeBase
from .accounts import likeliest_causes
from .belief import Assumed, Belief, belief_of, named, numbers_of
from .hypotheses import probabilities_of
from .weights import weights_of_evidence
from .wording import NOTABLE

MOST_PROPOSED = 6


@dataclass(frozen=True, eq=False)
class Critique:
    probability: float  # that the patient has all the proposed diseases, with or without others
    alone: float  # that the patient has them and no other
    proposed: pd.DataFrame  # by disease: posterior, rank
    unexplained: pd.DataFrame  # by present finding that they cause no more often than its leak does
    against: pd.DataFrame  # findings whose weight of evidence is against one of them, worst first
    rivals: pd.DataFrame  # by more probable disease: posterior, and how many of those it explains

    def __repr__(self) -> str:
        parts = [f"Probability {self.probability:.3g}; with no other disease {self.alone:.3g}."]
        for title in ("unexplained", "against", "rivals"):
            names = getattr(self, title)["name"].unique()
            parts.append(f"{title.capitalize()}: {'; '.join(names) or 'none'}.")
        return "\n".join(parts)


def critique(
    kb: KnowledgeBase, case: Case, diagnoses: str | Iterable[str], assume: Assumed = None, seed: int = 0
) -> Critique:
    """The proposed diseases' probability, what they leave unexplained, what is against them, and rivals."""
    belief, proposed = belief_of(kb, case, assume, seed), numbers_of(kb.tables.diseases, diagnoses)
    if not 1 <= len(proposed) <= MOST_PROPOSED:
        raise QmrError(f"Propose from 1 to {MOST_PROPOSED} diagnoses, not {len(proposed)}.")
    evidence, network, posterior = belief.evidence, belief.network, belief.posterior

    caused = -np.expm1(log_not(evidence.links[:, proposed].toarray()).sum(axis=1))
    is_left = caused <= evidence.leak
    unexplained = likeliest_causes(kb, case, assume, seed)[["name", "disease", "cause", "probability"]][
        is_left
    ]

    weights = pd.concat(
        weights_of_evidence(kb, case, id_, assume, seed).assign(disease=id_, disease_name=name)
        for id_, name in zip(network.diseases[proposed], network.disease_names[proposed], strict=True)
    )
    better = np.setdiff1d(np.flatnonzero(posterior > posterior[proposed].min()), proposed)
    explains = (evidence.links[:, better].toarray() > evidence.leak[:, None])[is_left].sum(axis=0)
    rivals = named(kb.tables.diseases, better, posterior=posterior[better], explains=explains)
    holds = csr_array(np.isin(np.arange(len(posterior)), proposed)[None, :], dtype=float)
    together = _all_present(belief, proposed)
    return Critique(
        together,
        min(float(probabilities_of(belief, holds)[0]), together),
        named(
            kb.tables.diseases, proposed, posterior=posterior[proposed], rank=belief.result.ranks[proposed]
        ),
        unexplained,
        weights[weights["weight"] < -NOTABLE].sort_values("weight", kind="stable").reset_index(),
        rivals.sort_values("posterior", ascending=False, kind="stable"),
    )


def _all_present(belief: Belief, diseases: Ints) -> float:
    """P(a, b, ... | case) = P(a | case) P(b | a, case) ..."""
    probability = float(belief.posterior[diseases[0]])
    if probability == 0 or len(diseases) == 1:
        return probability
    return probability * _all_present(belief.with_priors({diseases[0]: 1}), diseases[1:])
