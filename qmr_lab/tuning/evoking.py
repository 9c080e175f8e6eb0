"""Heckerman and Miller's question: is an evoking strength a belief, O(D|M), or a belief update, λ(D,M)?"""

from dataclasses import dataclass

import numpy as np
import pandas as pd
from scipy.stats import chi2

from ..errors import QmrError
from .evoking_model import Ordinal
from .evoking_points import Source, evoking_points

CONFIDENCE = 0.95
E_LIMITS = (-2.0, 3.0)
GAP_LIMITS = (-40.0, 40.0)
FEWEST_POINTS = 8
DISAGREES = 2  # steps between a link's strength and the expected one
READINGS = {"log_posterior_odds": "A belief, O(D|M)", "log_lambda": "A belief update, λ(D,M)"}


@dataclass(frozen=True, eq=False, repr=False)
class EvokingStudy:
    """``e`` is that of ES = h[log λ + e log O(D)]: 0 for a belief update and 1 for a belief."""

    points: pd.DataFrame  # as from ``evoking_points``, with: common, expected, chance
    e: float
    interval: tuple[float, float]  # 95%
    # By reading: how far the common diseases' curves lie above the rare ones' (gap), chi_square and p.
    separation: pd.DataFrame
    notes: tuple[str, ...]

    @property
    def flagged(self) -> pd.DataFrame:
        """The links whose strength is two steps or more from what their probabilities imply, worst first."""
        far = (self.points["evoking_strength"] - self.points["expected"]).abs() >= DISAGREES
        return self.points[far].sort_values("chance", kind="stable")

    @property
    def verdict(self) -> str:
        """What the interval says, in a sentence."""
        low, high = self.interval
        update, belief = low <= 0 <= high, low <= 1 <= high
        if update and belief:
            return "These links cannot tell a belief (e = 1) from a belief update (e = 0)."
        if update:
            return "The strengths fit a belief update (e = 0), and not a belief (e = 1)."
        if belief:
            return "The strengths fit a belief (e = 1), and not a belief update (e = 0)."
        if 0 < self.e < 1:
            return "The strengths lie between a belief update and a belief, as Heckerman and Miller found."
        return "The strengths fit neither reading: e lies outside 0 to 1."

    def sample(self, diseases: int = 4) -> pd.DataFrame:
        """The points of a few diseases, spread from the commonest to the rarest, for the two plots."""
        ids = self.points.sort_values("prior", ascending=False, kind="stable")["disease"].unique()
        chosen = ids[np.linspace(0, len(ids) - 1, diseases).round().astype(int)]
        return self.points[self.points["disease"].isin(chosen)]

    def __repr__(self) -> str:
        estimate = "e = {:.2f} (95% interval {:.2f} to {:.2f})".format(self.e, *self.interval)
        return "\n".join([f"{estimate}, from {len(self.points):,} links", self.verdict, *self.notes])


def evoking_study(source: Source) -> EvokingStudy:
    """Run the study on a knowledge base's own network, or on a table or file of assessments."""
    every = evoking_points(source)
    points = every[np.isfinite(every["log_posterior_odds"])]
    unassessed = int(every[["p_with", "p_without"]].isna().any(axis=1).sum())
    left_out = {
        "p_with or p_without is empty": unassessed,
        "a probability is 0, which has no logarithm": len(every) - len(points) - unassessed,
    }
    notes = tuple(f"Left out {n:,} of {len(every):,} links: {why}." for why, n in left_out.items() if n)
    if lack := _lack(points):
        raise QmrError(" ".join([f"The study needs {lack}.", *notes]))

    strengths, level = np.unique(points["evoking_strength"], return_inverse=True)
    disease = pd.factorize(points["disease"])[0]
    prior = points.groupby("disease")["prior"].first()
    middle = prior.median()
    points = points.assign(
        common=points["prior"] > middle if prior.max() > middle else points["prior"] >= middle
    )

    def model(value: str, covariate: str, limits: tuple[float, float]) -> Ordinal:
        return Ordinal(points[value].to_numpy(), points[covariate].to_numpy(float), level, disease, limits)

    tests = {reading: model(value, "common", GAP_LIMITS) for value, reading in READINGS.items()}
    separation = pd.DataFrame(
        [(reading, -test.shift, test.chi_square(0)) for reading, test in tests.items()],
        columns=["reading", "gap", "chi_square"],
    ).set_index("reading")
    separation["p"] = chi2.sf(separation["chi_square"], 1)

    fit = model("log_lambda", "log_prior_odds", E_LIMITS)
    expected, chance = fit.expected()
    points = points.assign(expected=strengths[expected], chance=chance)
    return EvokingStudy(points, fit.shift, fit.interval(CONFIDENCE), separation, notes)


def _lack(points: pd.DataFrame) -> str:
    if len(points) < FEWEST_POINTS:
        return f"at least {FEWEST_POINTS} links with probabilities, and has {len(points)}"
    if points["prior"].nunique() < 2:
        return "diseases with different priors: with equal priors, the two readings cannot be told apart"
    return "" if points["evoking_strength"].nunique() > 1 else "links of more than one evoking strength"
