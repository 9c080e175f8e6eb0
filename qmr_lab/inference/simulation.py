"""The paper's simulation: likelihood weighting with importance and self-importance sampling (section 3.3)."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from .. import progress
from ..arrays import Floats, log, log_not, sum_by
from ..errors import QmrError
from ..evidence import Evidence
from .estimate import Estimate
from .gates import Sparse, unpacked
from .iterative import stages
from .trials import blanket_sums, draw, log_scores

FLOOR = 1e-3  # the least sampling probability at the start
FIRST_UPDATE = 6_000
BATCH = 3_000  # trials between updates, and the unit of g(t) in eq. 16
MOST_TRIALS = 100_000_000
ENOUGH_SAMPLES = 100  # effective samples; with fewer, one standard error can pass 0.05
TRACED = 5


@dataclass(frozen=True)
class Tally:
    """Running sums over trials of the score w and of u, a trial's vote for each disease (eq. 14)."""

    log_scale: float  # scores are held as multiples of exp(log_scale)
    w: float
    ww: float
    votes: Floats  # (3, disease): wu, w²u, w²u²

    def __add__(self, other: "Tally") -> "Tally":
        high, low = (self, other) if self.log_scale >= other.log_scale else (other, self)
        ratio = np.exp(low.log_scale - high.log_scale) if low.w else 0.0
        votes = high.votes + np.array([[ratio], [ratio**2], [ratio**2]]) * low.votes
        return Tally(high.log_scale, high.w + ratio * low.w, high.ww + ratio**2 * low.ww, votes)

    @property
    def posterior(self) -> Floats:
        return np.minimum(self.votes[0] / (self.w or 1), 1)

    @property
    def stderr(self) -> Floats:
        mean = self.posterior
        return np.sqrt(np.maximum(self.votes[2] - 2 * mean * self.votes[1] + mean**2 * self.ww, 0)) / self.w

    @property
    def effective_samples(self) -> float:
        return self.w**2 / (self.ww or 1)


def simulation(
    evidence: Evidence,
    seed: int = 0,
    *,
    trials: int = 40_000,
    itb_start: bool = True,
    self_importance: bool = True,
    markov_blanket: bool = False,
) -> Estimate:
    """With ``itb_start`` and ``self_importance`` both off, this is plain likelihood weighting."""
    if not isinstance(trials, int | np.integer) or not 1 <= trials <= MOST_TRIALS:
        raise QmrError(
            f"The number of trials must be a whole number from 1 to {MOST_TRIALS:,}, not {trials!r}."
        )
    rng = np.random.default_rng(seed)
    causes = unpacked(evidence.links.tocsc())
    sampling = start = starting_distribution(evidence) if itb_start else evidence.prior
    tally = Tally(-np.inf, 0, 0, np.zeros((3, len(start))))
    history = []
    for before in range(0, trials, BATCH):
        done = min(before + BATCH, trials)
        tally += _batch(evidence, causes, sampling, done - before, rng, markov_blanket)
        if self_importance and done >= FIRST_UPDATE and tally.w:
            g = done / BATCH
            sampling = np.where(start == 1, 1, (start + g * tally.posterior) / (g + 1))  # eq. 16
        if (
            done == trials or before // BATCH % (1 + trials // BATCH // 100) == 0
        ):  # a trace of 100 points at most
            history.append((done, tally.effective_samples, tally.posterior))
        progress.report(done / trials)
    if not tally.w:
        raise QmrError(
            f"None of the {trials:,} trials could cause these findings. Use the method exact or mcmc."
        )

    reliable = tally.effective_samples >= ENOUGH_SAMPLES
    warning = (
        f"Do not trust this simulation: its {trials:,} trials are worth only {tally.effective_samples:.0f} "
        "independent samples. Check it with a second run on another seed."
    )
    return Estimate(
        "simulation",
        tally.posterior,
        log_evidence=float(tally.log_scale + np.log(tally.w / trials)),
        stderr=tally.stderr,
        notes=() if reliable else (warning,),
        trace=_trace(evidence, history),
        effective_samples=tally.effective_samples,
        reliable=bool(reliable),
    )


def starting_distribution(evidence: Evidence) -> Floats:
    """P'0: 1/N for each of ITB's N diseases, and the floored prior for the others; never above one half."""
    sampling = np.maximum(evidence.prior, FLOOR)
    concluded = [disease for stage in stages(evidence) for disease in stage.concluded]
    sampling[concluded] = 1 / max(len(concluded), 1)
    settled = (evidence.prior == 0) | (evidence.prior == 1)
    return np.where(settled, evidence.prior, np.minimum(sampling, 0.5))


def _batch(
    evidence: Evidence, causes: Sparse, sampling: Floats, trials: int, rng: np.random.Generator, blanket: bool
) -> Tally:
    """Trials scored by eq. 15, Z = P(F | H) P(H) / P'(H), as that of no disease times each one's gain."""
    prior, can_be_off, can_be_on = evidence.prior, sampling < 1, sampling > 0
    log_off = log_not(np.where(can_be_off, prior, 0)) - log_not(np.where(can_be_off, sampling, 0))
    log_on = log(prior) - log(np.where(can_be_on, sampling, 1)) + evidence.log_absent
    starts, drawn = draw(sampling.copy(), trials, rng)
    scores = log_scores(starts, drawn, causes, evidence.leak, log_on - log_off)
    best = scores.max()
    weight = np.exp(scores - best) if best > -np.inf else np.zeros(trials)
    if blanket:
        votes = blanket_sums(starts, drawn, causes, evidence.leak, evidence.folded_prior, weight)
    else:
        cast = np.repeat(weight, np.diff(starts))
        squares = sum_by(drawn, cast**2, len(prior))
        votes = np.array([sum_by(drawn, cast, len(prior)), squares, squares])
    return Tally(best + log_off.sum() + evidence.log_absent_leak, weight.sum(), (weight**2).sum(), votes)


def _trace(evidence: Evidence, history: list[tuple[int, float, Floats]]) -> pd.DataFrame:
    """The running estimates of the diseases that lead at the end."""
    trials, samples, posteriors = map(np.array, zip(*history, strict=True))
    leaders = np.argsort(-posteriors[-1], kind="stable")[:TRACED]
    return pd.DataFrame(
        {
            "trials": np.repeat(trials, len(leaders)),
            "disease": evidence.network.diseases[np.tile(leaders, len(trials))],
            "name": evidence.network.disease_names[np.tile(leaders, len(trials))],
            "posterior": posteriors[:, leaders].ravel(),
            "effective_samples": np.repeat(samples, len(leaders)),
        }
    )
