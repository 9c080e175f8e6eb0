"""P(f | only d) for a fixed list of pairs, again and again as the mappings change."""

from dataclasses import dataclass

import numpy as np
from scipy.sparse import csr_array, eye_array

from ..arrays import Bools, Floats, Ints, entry_rows, sum_by
from ..network import Network


@dataclass(frozen=True, eq=False)
class Pairs:
    """The entries of ``links`` and ``spread`` behind each distinct pair, looked up once."""

    linked: Bools  # (pair given,) whether the disease can cause the finding at all
    which: Ints  # (linked pair,) its distinct pair
    distinct: Ints  # (route,)
    arc: Ints  # (route,)
    credit: Ints  # (route,)

    @classmethod
    def of(cls, network: Network, findings: Ints, diseases: Ints) -> "Pairs":
        links, width = network.links, len(network.prior)
        spread = eye_array(links.shape[0], format="csr") if network.spread is None else network.spread
        cells, which = np.unique(findings.astype(np.int64) * width + diseases, return_inverse=True)
        routes = positions(spread)[cells // width]
        pair = entry_rows(routes)
        arc = positions(links)[routes.indices, cells[pair] % width] - 1 if len(pair) else pair
        pair, arc, credit = pair[arc >= 0], arc[arc >= 0], routes.data[arc >= 0] - 1
        linked = np.isin(which, pair)
        return cls(linked, which[linked], pair, arc, credit)

    def probabilities(self, network: Network) -> Floats:
        """(linked pair,) as in ``network.rows``, for a network that has the same arcs."""
        value = network.links.data[self.arc]
        if network.spread is None:
            return sum_by(self.distinct, value, 0)[self.which]
        return -np.expm1(-sum_by(self.distinct, value * network.spread.data[self.credit], 0))[self.which]


def positions(matrix: csr_array) -> csr_array:
    """The matrix with each entry replaced by its place in ``data``, counted from 1."""
    return csr_array((np.arange(1, matrix.nnz + 1), matrix.indices, matrix.indptr), matrix.shape)
