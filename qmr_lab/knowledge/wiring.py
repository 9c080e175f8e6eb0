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
    steps: Ints  # like rows: how far up the hierarchy from the row's finding the arc is
    disease: Ints  # (row of links,)

    @classmethod
    def of(
        cls, diseases: pd.Index, findings: pd.Index, links: pd.DataFrame, hierarchy: Hierarchy
    ) -> "Wiring":
        reached = hierarchy.lineage[findings.get_indexer(links["finding"])]  # (row of links, finding)
        rows, disease = entry_rows(reached), diseases.get_indexer(links["disease"])
        cell = reached.indices.astype(np.int64) * len(diseases) + disease[rows]
        order = np.argsort(cell, kind="stable")
        cells, starts = np.unique(cell[order], return_index=True)
        arcs = csr_array(
            (np.ones(len(cells), bool), np.divmod(cells, len(diseases))), shape=(len(findings), len(diseases))
        )
        return cls(arcs, rows[order], starts, reached.data[order].astype(int) - 1, disease)

    def strongest(self, value: Floats, decay: float = 1) -> csr_array:
        """(finding, disease): for each arc, the highest value among the rows behind it. NaN counts last."""
        behind = value[self.rows]
        if decay != 1:
            behind *= (decay ** np.arange(self.steps.max(initial=0) + 1))[self.steps]
        data = np.fmax.reduceat(behind, self.starts)
        return csr_array((data, self.arcs.indices, self.arcs.indptr), shape=self.arcs.shape)
