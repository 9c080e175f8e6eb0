"""Eq. 9 as an ordinal regression: strength = h[value + shift × covariate + logistic noise].

With log λ as the value and the log prior odds as the covariate, the shift is e. The monotone h is a step at
each of the ``cuts``, which are free, so nothing is assumed of its shape.
"""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy.optimize import brentq, minimize
from scipy.special import expit, log_expit
from scipy.stats import chi2

from .. import progress
from ..arrays import Floats, Ints, sum_by

LOG_SHARPNESS = (-5.0, 6.0)  # bounded, since strengths that follow eq. 9 exactly would send it to infinity
LEAST_GAP = 1e-4


@dataclass(frozen=True, eq=False)
class Ordinal:
    """Arrays run over links. Parameters: shift, log sharpness, the first cut, and the gaps between cuts."""

    value: Floats
    covariate: Floats
    level: Ints  # 0, 1, 2, ... with none skipped
    disease: Ints
    limits: tuple[float, float]  # of the shift

    def position(self, shift: float) -> Floats:
        """h's argument, less a constant."""
        return self.value + shift * (self.covariate - self.covariate.mean())

    def _terms(self, parameters: Floats) -> tuple[Floats, Floats]:
        """Each link's log likelihood, and its (parameter, link) derivatives."""
        position, sharpness = self.position(parameters[0]), np.exp(parameters[1])
        cuts = np.r_[-1e6, np.cumsum(parameters[2:]), 1e6]
        low, high = sharpness * (cuts[self.level] - position), sharpness * (cuts[self.level + 1] - position)
        share = -np.expm1(low - high)  # expit(high) - expit(low) = expit(high) × expit(-low) × share
        pull = np.exp(low - high) / share
        by_high, by_low = expit(-high) + pull, -expit(low) - pull
        step = np.arange(len(parameters) - 2)[:, None]
        derivatives = [
            -sharpness * (by_high + by_low) * (self.covariate - self.covariate.mean()),
            by_high * high + by_low * low,
            sharpness * (by_high * (step <= self.level) + by_low * (step < self.level)),
        ]
        return log_expit(high) + log_expit(-low) + np.log(share), np.vstack(derivatives)

    def _fit(self, low: float, high: float) -> tuple[Floats, float]:
        """The best parameters with the shift in this range, and -2 times their log likelihood."""

        def loss(parameters: Floats) -> tuple[float, Floats]:
            likelihood, derivatives = self._terms(parameters)
            return -likelihood.mean(), -derivatives.mean(axis=1)

        progress.report(0)
        shift = (low + high) / 2
        cuts = np.quantile(self.position(shift), np.bincount(self.level).cumsum()[:-1] / len(self.level))
        start = np.r_[shift, 0, cuts[0], np.diff(cuts) + 0.1]
        bounds = [(low, high), LOG_SHARPNESS, (-1e4, 1e4), *[(LEAST_GAP, 1e4)] * (len(cuts) - 1)]
        # L-BFGS-B wakes the BLAS threads at each step, which makes it 20 times slower on a busy machine.
        best = minimize(loss, start, method="TNC", jac=True, bounds=bounds, options={"maxfun": 2000})
        return best.x, 2 * len(self.level) * best.fun

    @cached_property
    def _best(self) -> tuple[Floats, float]:
        return self._fit(*self.limits)

    @property
    def shift(self) -> float:
        return float(self._best[0][0])

    @cached_property
    def design_effect(self) -> float:
        """How far one disease's links err together, and so count for less (Rao and Scott). At least 1."""
        by_shift, *by_others = self._terms(self._best[0])[1]
        others = np.transpose(by_others)
        score = by_shift - others @ np.linalg.lstsq(others, by_shift)[0]
        diseases = int(self.disease.max()) + 1
        together = (sum_by(self.disease, score, diseases) ** 2).sum() * diseases / max(diseases - 2, 1)
        return max(1.0, together / max((score**2).sum(), 1e-300))

    def chi_square(self, shift: float) -> float:
        """The likelihood-ratio statistic against this shift, on one degree of freedom."""
        if (np.diff(self.level[np.argsort(self.position(shift))]) >= 0).all():
            return 0.0  # it puts every link in order, and no shift can do better
        return max(0.0, self._fit(shift, shift)[1] - self._best[1]) / self.design_effect

    def interval(self, confidence: float) -> tuple[float, float]:
        """The shifts that the test does not reject, rounded outward. An open end is infinite."""

        def excess(shift: float) -> float:
            return np.sqrt(self.chi_square(shift)) - np.sqrt(chi2.ppf(confidence, 1))

        low, high = (
            float(brentq(excess, self.shift, limit, xtol=2e-4)) if excess(limit) > 0 else open_end
            for limit, open_end in zip(self.limits, (-np.inf, np.inf), strict=True)
        )
        return float(np.floor(100 * low) / 100), float(np.ceil(100 * high) / 100)

    def expected(self) -> tuple[Ints, Floats]:
        """Each link's median level under the fit, and the chance of a level as far out as its own."""
        parameters = self._best[0]
        cuts, position = np.r_[-np.inf, np.cumsum(parameters[2:]), np.inf], self.position(self.shift)
        margin = np.minimum(cuts[self.level + 1] - position, position - cuts[self.level])
        return np.digitize(position, cuts[1:-1]), expit(np.exp(parameters[1]) * margin)
