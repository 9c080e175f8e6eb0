"""How well a network picks a case's diagnosis, given the findings that it lists.

Each diagnosis is one choice: P(it is d | the findings, the other diagnoses, and just one more disease).
That is eq. 12 with the other diagnoses folded into the leaks, and it is exact under the full model.
"""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from ..arrays import Floats, Ints, entry_rows, log_not, noisy_or, sum_by
from ..inference.tabular import log_gain, log_only, normalised
from ..network import Network
from .batch import blocks_of, log_joints
from .choices import TINY, Choices
from .cohort import Labelled, incidence
from .pairs import Pairs

RIVALS = 60  # about so many diseases stand for all in each choice


def diagnosis_choices(network: Network, cases: Sequence[Labelled], seed: int = 0) -> Choices:
    """A set for each diagnosis of each case: it, its close rivals, and a weighted sample of the rest."""
    case = np.repeat(np.arange(len(cases)), [len(it.truth) for it in cases])
    truth = np.concatenate([it.truth for it in cases])
    repeated = [it for it in cases for _ in it.truth]
    others = [np.setdiff1d(it.truth, own) for it, own in zip(repeated, truth, strict=True)]
    views = [_unexplained(network, it, known) for it, known in zip(repeated, others, strict=True)]
    rng = np.random.default_rng(seed)
    log_joint = (row for block in blocks_of(network, views) for row in log_joints(network, block))
    drawn = [_candidates(network, *each, rng) for each in zip(views, log_joint, truth, others, strict=True)]
    candidates = incidence([diseases for diseases, _ in drawn], len(network.prior))
    member, disease, offset = (
        entry_rows(candidates),
        candidates.indices,
        np.concatenate([it for _, it in drawn]),
    )

    present, absent = (
        incidence([getattr(it.seen, side) for it in repeated], len(network.leak))
        for side in ("present", "absent")
    )
    # A slot is a present finding of one choice. Each kind of pair is kept only where there is a link.
    slots = incidence(np.split(np.arange(present.nnz), present.indptr[1:-1]), present.nnz)[member]
    gained = Pairs.of(network, present.indices[slots.indices], disease[entry_rows(slots)])
    gain_item, gain_slot = entry_rows(slots)[gained.linked], slots.indices[gained.linked]
    denials = absent[member]
    denied = Pairs.of(network, denials.indices, disease[entry_rows(denials)])
    denied_item = entry_rows(denials)[denied.linked]
    known = incidence(others, len(network.prior))[entry_rows(present)]
    explained = Pairs.of(network, present.indices[entry_rows(known)], known.indices)
    explained_slot = entry_rows(known)[explained.linked]

    def scores(network: Network) -> Floats:
        by_others = -np.expm1(sum_by(explained_slot, log_not(explained.probabilities(network)), present.nnz))
        leak = np.maximum(noisy_or(network.leak[present.indices], by_others), TINY)
        gain = log_gain(gained.probabilities(network), leak[gain_slot])
        loss = log_not(np.minimum(denied.probabilities(network), 1 - TINY))
        return offset + sum_by(gain_item, gain, len(offset)) + sum_by(denied_item, loss, len(offset))

    return Choices(scores, member, 1.0 * (disease == truth[member]), case)


def _unexplained(network: Network, case: Labelled, others: Ints) -> Labelled:
    """The case without what its other diagnoses can cause, which shows who this diagnosis's rivals are."""
    if not len(others):
        return case
    present = case.seen.present
    left = present[network.links[present][:, others].sum(axis=1) == 0]
    return replace(case, seen=replace(case.seen, present=left))


def _candidates(
    network: Network, case: Labelled, log_joint: Floats, truth: int, others: Ints, rng: np.random.Generator
) -> tuple[Ints, Floats]:
    """Some diseases, with log prior odds raised by one over the chance that each had of being drawn.

    A diagnosis that no mapping can make possible gets none, and so has no say in the fit.
    """
    if log_joint[truth] == -np.inf:
        return np.zeros(0, int), np.zeros(0)
    log_joint[others] = -np.inf
    possible = log_joint > -np.inf
    share = normalised(log_joint / 2)  # flatter than the posterior, so that it still serves as the fit moves
    chance = np.minimum(RIVALS * (0.8 * share + 0.2 * possible / possible.sum()), 1)
    chance[possible if possible.sum() <= 3 * RIVALS else truth] = 1
    order = np.argsort(chance)  # even steps along this order draw strong and weak rivals in due proportion
    crossed = np.diff(np.floor(rng.random() + np.cumsum(chance[order])), prepend=0) > 0
    kept = order[crossed | (chance[order] == 1)]
    prior, _ = network.prior_given(case.case.age, case.case.sex)
    return kept, log_only(prior[kept]) - np.log(chance[kept])
