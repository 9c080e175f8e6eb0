"""A hierarchy of findings: "focal seizure" is a "seizure", so whatever causes the first causes the second."""

from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np
import pandas as pd
from scipy.sparse import csr_array, eye_array
from scipy.sparse.csgraph import connected_components

from ..arrays import Bools, Ints
from .faults import faults_in, refuse_faults


@dataclass(frozen=True, eq=False)
class Hierarchy:
    """Both arrays are (finding, finding).

    A row of ``lineage`` holds 1 for the finding, 2 for its parents, and so on by the shortest way up.
    """

    parents: csr_array
    lineage: csr_array

    @classmethod
    def of(cls, findings: pd.Index, table: pd.DataFrame) -> "Hierarchy":
        pairs = findings.get_indexer(table["finding"]), findings.get_indexer(table["parent"])
        parents = csr_array((np.ones(len(table), bool), pairs), shape=(len(findings), len(findings)))
        _, circle = connected_components(parents, connection="strong")
        circular = circle[pairs[0]] == circle[pairs[1]]
        refuse_faults(
            faults_in(
                table,
                circular,
                "parent",
                lambda row: f"{table.at[row, 'finding']!r} is its own ancestor.",
            )
        )
        lineage = level = eye_array(len(findings), dtype=np.int32, format="csr")
        while (level := (level @ parents).astype(bool) > lineage.astype(bool)).nnz:
            lineage = lineage + level.astype(np.int32) * (lineage.data.max() + 1)
        return cls(parents, lineage)

    def ancestors(self, finding: int) -> set[int]:
        return set(_row(self.lineage, finding).tolist()) - {finding}

    def all_ancestors(self, findings: Iterable[int]) -> set[int]:
        return {ancestor for finding in findings for ancestor in self.ancestors(finding)}

    def nearest(self, finding: int, wanted: Bools) -> list[int]:
        """The finding itself if it is wanted, or else its wanted ancestors that are fewest steps away."""
        level = [finding]
        while level and not wanted[level].any():
            level = sorted({int(parent) for member in level for parent in _row(self.parents, member)})
        return [member for member in level if wanted[member]]


def _row(matrix: csr_array, row: int) -> Ints:
    return matrix.indices[matrix.indptr[row] : matrix.indptr[row + 1]]
