"""Array types, and the few operations on them that the whole library shares."""

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array

Floats = NDArray[np.float64]
Ints = NDArray[np.integer]
Bools = NDArray[np.bool_]


def log(probability: Floats) -> Floats:
    """The natural log, with log 0 = -inf and no warning."""
    with np.errstate(divide="ignore"):
        return np.log(probability)


def log_not(probability: Floats) -> Floats:
    """log(1 - p), exact for tiny p, with -inf at p = 1 and no warning."""
    with np.errstate(divide="ignore"):
        return np.log1p(-probability)


def noisy_or(first: Floats, second: Floats) -> Floats:
    """The chance that either of two independent causes acts (eq. 4), in a form exact for tiny values."""
    return first + (1 - first) * second


def entry_rows(matrix: csr_array) -> Ints:
    """The row of each entry of ``matrix.data``; ``matrix.indices`` holds its column."""
    return np.repeat(np.arange(matrix.shape[0]), np.diff(matrix.indptr))


def sum_by(group: Ints, values: Floats | Bools, groups: int) -> Floats:
    """The sum of the values in each of the groups 0, 1, ... groups - 1."""
    return np.bincount(group, values, groups).astype(float, copy=False)
