"""Run a method on a block of cases, and score its answers against their diagnoses."""

from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

import numpy as np

from .. import progress
from ..arrays import Floats, log_not
from ..diagnosis import solve
from ..errors import QmrError
from ..evidence import Evidence
from ..inference.tabular import IMPOSSIBLE, normalised
from ..network import Network
from ..result import TIE_DIGITS
from .batch import log_joints
from .cohort import Labelled

FLOOR = 1e-9  # log loss takes no probability as lower, since a sampler can give the truth exactly 0
LEAST_CLAIM = 0.01  # the posterior from which a disease enters the calibration plot
TIE = 10.0**-TIE_DIGITS


class Verdict(NamedTuple):
    """How one answer did. The last four fields are None from a method that only ranks."""

    rank: float
    ranks: Floats  # (diagnosis,)
    leader: int
    reliable: bool
    posteriors: Floats | None = None  # (diagnosis,)
    log_loss: float | None = None
    brier: float | None = None
    claims: Floats | None = None  # (claim, 2): a posterior, and whether its disease is true


def by_tabular(network: Network, cases: Sequence[Labelled]) -> list[Verdict | str]:
    """TB's verdict on each case, or why it has none."""
    return [
        verdict(network, it, score, normalised(score)) if score.max() > -np.inf else IMPOSSIBLE
        for it, score in zip(cases, log_joints(network, cases), strict=True)
    ]


def by_method(
    network: Network, cases: Sequence[Labelled], method: str, seed: int, options: Mapping[str, Any]
) -> list[Verdict | str]:
    """The same from any method, each case just as ``diagnose`` answers it."""
    verdicts: list[Verdict | str] = []
    for number, it in enumerate(cases):
        try:
            with progress.part(number, len(cases)):
                result = solve(Evidence.of(network, it.case), method, seed, **options)
            verdicts.append(verdict(network, it, -result.ranks, result.estimate.posterior, result.reliable))
        except QmrError as error:
            verdicts.append(str(error))
    return verdicts


def verdict(
    network: Network, case: Labelled, score: Floats, posterior: Floats | None, reliable: bool = True
) -> Verdict:
    """A case's rank is that of its worst-placed diagnosis, with its other diagnoses taken out of the list."""
    truth = list(case.truth)
    ranks = np.array([1 + _ahead(score, score[disease]) for disease in truth])
    rank = ranks.max() - _ahead(score[truth], score[truth].min())
    if posterior is None:
        return Verdict(rank, ranks, int(score.argmax()), reliable)

    right = posterior[truth]
    log_loss = -np.log(np.maximum(right, FLOOR)).sum()
    if not network.single_disease:  # each other disease is then a forecast of its own
        log_loss -= log_not(np.minimum(np.delete(posterior, truth), 1 - FLOOR)).sum()
    brier = max(0.0, np.square(posterior).sum() - 2 * right.sum() + len(truth))
    claimed = np.flatnonzero(posterior >= LEAST_CLAIM)
    claims = np.array([posterior[claimed], (claimed[:, None] == truth).any(axis=1)]).T
    return Verdict(rank, ranks, int(score.argmax()), reliable, right, log_loss, brier, claims)


def _ahead(scores: Floats, own: float) -> float:
    """How many of the other scores are above this one. A tie counts as a half."""
    return (np.count_nonzero(scores > own + TIE) + np.count_nonzero(scores >= own - TIE) - 1) / 2
