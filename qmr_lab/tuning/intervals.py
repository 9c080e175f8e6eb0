"""95% intervals that allow for cases of one diagnosis being alike and not independent."""

from typing import NamedTuple

import numpy as np
from scipy.special import stdtrit

from ..arrays import Floats, Ints

Z = 1.96


class Interval(NamedTuple):
    value: float
    low: float
    high: float


def mean_interval(values: Floats, groups: Ints, least: float = -np.inf, most: float = np.inf) -> Interval:
    """A t interval from the cluster-robust variance, kept within the range that the mean can have."""
    mean, (variance, units) = float(values.mean()), _variance(values, groups)
    half = float(stdtrit(units - 1, 0.975) * np.sqrt(variance)) if units > 1 else np.inf
    return Interval(mean, max(least, mean - half), min(most, mean + half))


def share_interval(hits: np.ndarray, groups: Ints) -> Interval:
    """Wilson's interval, at the number of independent cases that these are worth.

    >>> [round(it, 2) for it in share_interval(np.ones(5), np.arange(5))]
    [1.0, 0.57, 1.0]
    """
    share, (variance, units) = float(hits.mean()), _variance(hits.astype(float), groups)
    size = units if share in (0, 1) else min(len(hits), share * (1 - share) / max(variance, 1e-300))
    centre = (share + Z**2 / (2 * size)) / (1 + Z**2 / size)
    half = float(Z * np.sqrt(share * (1 - share) / size + (Z / (2 * size)) ** 2) / (1 + Z**2 / size))
    return Interval(share, min(share, max(0.0, centre - half)), max(share, min(1.0, centre + half)))


def median_interval(values: Floats, groups: Ints) -> Interval:
    """Woodruff's interval: the quantiles at one half, give or take the error of that share."""
    median = float(np.median(values))
    _, low, high = share_interval(values <= median, groups)
    half = (high - low) / 2
    ordered, last = np.sort(values), len(values) - 1
    return Interval(median, ordered[int((0.5 - half) * last)], ordered[int(np.ceil((0.5 + half) * last))])


def _variance(values: Floats, groups: Ints) -> tuple[float, int]:
    """The variance of the mean, and the number of units behind it: groups, or cases if all are in one."""
    unit = np.unique(groups, return_inverse=True)[1]
    sums = np.bincount(unit, values - values.mean()) if unit.any() else values - values.mean()
    return float(np.square(sums).sum() / len(values) ** 2 * len(sums) / max(len(sums) - 1, 1)), len(sums)
