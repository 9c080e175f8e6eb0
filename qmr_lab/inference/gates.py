"""The noisy-OR gates of a case's present findings, as the compiled samplers use them."""

import numpy as np
from numba import njit
from scipy.sparse import csc_array, csr_array

from ..arrays import Floats, Ints

Sparse = tuple[Ints, Ints, Floats]  # a sparse array's indptr, indices and data


def unpacked(links: csr_array | csc_array) -> Sparse:
    """Always of the same types, so a loop is compiled once. Unsigned indices need no check for wrapping."""
    return links.indptr.astype(np.uint32), links.indices.astype(np.uint32), links.data.copy()


@njit(cache=True, nogil=True, inline="always")
def fill_chances(chance: Floats, diseases: Ints, without: int, by_disease: Sparse, leak: Floats) -> None:
    """Eq. 9: P(f | these diseases, less one) for each present finding. A negative disease is none."""
    indptr, findings, links = by_disease
    for finding in range(len(leak)):
        chance[finding] = leak[finding]
    for disease in diseases:
        if disease >= 0 and disease != without:
            for link in range(indptr[disease], indptr[disease + 1]):
                chance[findings[link]] += (1 - chance[findings[link]]) * links[link]


@njit(cache=True, nogil=True, inline="always")
def log_product(chance: Floats) -> float:
    """Eq. 2, with one log for many findings, taken before the product can underflow."""
    total, product = 0.0, 1.0
    for value in chance:
        product *= value
        if product < 1e-150:
            total, product = total + np.log(product), 1.0
    return total + np.log(product)


@njit(cache=True, nogil=True, inline="always", error_model="numpy")
def blanket(disease: int, prior: float, chance: Floats, by_disease: Sparse) -> float:
    """P(disease | the findings and all other diseases), where ``chance`` is from those others."""
    indptr, findings, links = by_disease
    if prior == 0 or prior == 1:
        return prior
    against = (1 - prior) / prior
    for link in range(indptr[disease], indptr[disease + 1]):
        other = chance[findings[link]]
        against *= other / (other + (1 - other) * links[link])
    return 1 / (1 + against)
