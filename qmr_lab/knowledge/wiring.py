"""Which disease can cause which finding: the part of the network that no mapping changes."""

from dataclasses import dataclass

import numpy as np
import pandas as pd
from scipy.sparse import csr_array

from ..arrays import Floats, Ints, entry_rows
from .hierarchy import Hierarchy


@dataclass(frozen=True, eq=False)
class Wiring:
    """An arc for each link, and one from its disease to each ancestor of its finding.

    Several rows of the links table can thus stand behind one arc: ``rows[starts[arc]:starts[arc + 1]]``.
    """

    arcs: csr_array  # (finding, disease)
    rows: Ints
    starts: Ints

    @classmethod
    def of(
        cls, diseases: pd.Index, findings: pd.Index, links: pd.DataFrame, hierarchy: Hierarchy
    ) -> "Wiring":
        reached = hierarchy.lineage[findings.get_indexer(links["finding"])]  # (row of links, finding)
        rows = entry_rows(reached)
        cell = reached.indices.astype(np.int64) * len(diseases) + diseases.get_indexer(links["disease"])[rows]
        order = np.argsort(cell, kind="stable")
        cells, starts = np.unique(cell[order], return_index=True)
        arcs = csr_array(
            (np.ones(len(cells), bool), np.divmod(cells, len(diseases))), shape=(len(findings), len(diseases))
        )
        return cls(arcs, rows[order], starts)

    def strongest(self, value: Floats) -> csr_array:
        """(finding, disease): for each arc, the highest value among the rows behind it. NaN counts last."""
        data = np.fmax.reduceat(value[self.rows], self.starts)
        return csr_array((data, self.arcs.indices, self.arcs.indptr), shape=self.arcs.shape)
