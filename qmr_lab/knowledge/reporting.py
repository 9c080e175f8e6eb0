"""An optional part of the model: a written case lists only some findings, and words them its own way.

It turns "the disease causes the finding" into "the disease causes the finding to be reported". The result
is still a leaky noisy-OR network, so every method runs on it unchanged.
docs/rare-disease.md has the formulas.
"""

from dataclasses import dataclass, fields

import numpy as np
from scipy.sparse import csr_array

from ..arrays import Floats, Ints, entry_rows, sum_by
from ..errors import QmrError

TOO_GENERAL = 0.5  # an ancestor that more than this share of diseases cause says nothing of its descendants


@dataclass(frozen=True)
class Reporting:
    """A report of a disease with k links lists about ``rate * k ** growth`` of them."""

    rate: float = 0.2
    growth: float = 0.4
    decay: float = 0.57  # the credit that a link keeps at each step up to a more general term
    near: float = 0.55  # the credit that it passes down from there to other, more specific terms

    def __post_init__(self) -> None:
        for name in (field.name for field in fields(self)):
            value = getattr(self, name)
            if not isinstance(value, int | float) or not 0 <= value <= 1:
                raise QmrError(f"The reporting model's '{name}' must be a number from 0 to 1, not {value!r}.")

    def scale(self, disease: Ints, probability: Floats, diseases: int) -> Floats:
        """(disease,) what shares each profile's expected number of reported findings among its links."""
        count, mass = np.bincount(disease, minlength=diseases), sum_by(disease, probability, diseases)
        return self.rate * count**self.growth / np.where(mass > 0, mass, 1)

    def spread(self, lineage: csr_array, arcs: csr_array) -> csr_array:
        """(finding, finding): the credit that a term gets from links to itself and to its ancestors."""
        causes = np.diff(arcs.indptr)
        term, ancestor = entry_rows(lineage), lineage.indices
        credit = self.near * np.sqrt(causes[term] / np.maximum(causes[ancestor], 1))
        credit[causes[ancestor] > TOO_GENERAL * arcs.shape[1]] = 0
        credit[term == ancestor] = 1
        kept = credit > 0
        return csr_array((credit[kept], (term[kept], ancestor[kept])), shape=lineage.shape)
