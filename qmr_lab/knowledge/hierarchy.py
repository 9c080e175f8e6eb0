"""A hierarchy of findings: "focal seizure" is a "seizure", so whatever causes the first causes the second."""

from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np
import pandas as pd
from scipy.sparse import csr_array, eye_array

from ..arrays import Bools, Ints
from ..errors import QmrError


@dataclass(frozen=True, eq=False)
class Hierarchy:
    """Both arrays are (finding, finding). A row of ``lineage`` holds the finding and all its ancestors."""

    parents: csr_array
    lineage: csr_array

    @classmethod
    def of(cls, findings: pd.Index, table: pd.DataFrame) -> "Hierarchy":
        pairs = findings.get_indexer(table["finding"]), findings.get_indexer(table["parent"])
        parents = csr_array((np.ones(len(table), bool), pairs), shape=(len(findings), len(findings)))
        ancestors = parents
        while (further := ancestors + ancestors @ ancestors).nnz > ancestors.nnz:
            ancestors = further
        if (circular := findings[ancestors.diagonal()]).size:
            raise QmrError(
                f"The hierarchy makes these findings their own ancestors: {', '.join(circular[:10])}."
            )
        return cls(parents, ancestors + eye_array(len(findings), dtype=bool, format="csr"))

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
