"""A case as inference sees it: the rows of the network that its findings touch."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy.sparse import csr_array

from .arrays import Floats, Ints, log, log_not, sum_by
from .case import Case
from .errors import QmrError
from .network import Network
from .observation import observe


@dataclass(frozen=True, eq=False)
class Evidence:
    """Absent findings reduce to one factor a disease, because eq. 9 is a product for them."""

    network: Network
    present: Ints
    absent: Ints
    prior: Floats  # (disease,) for this patient's age and sex
    links: csr_array  # (present finding, disease), no stored zeros
    leak: Floats  # (present finding,)
    log_absent: Floats  # (disease,) log P(the disease causes none of the absent findings); may be -inf
    log_absent_leak: float  # the same for the leaks
    notes: tuple[str, ...] = ()

    @classmethod
    def of(cls, network: Network, case: Case) -> "Evidence":
        """The evidence of a case. Evidence of probability zero is refused."""
        seen = observe(network, case)
        prior, capped = network.prior_given(case.age, case.sex)
        notes = list(seen.notes)
        if capped.any():
            names = "; ".join(network.disease_names[capped])
            notes.append(f"Prior capped below 1 (eq. 8 gives more): {names}.")
        demographics = network.tables.demographics
        if case.age is not None and len(demographics.age.overall) and not demographics.age_group(case.age):
            notes.append(f"No age group holds age {case.age:g}, so the priors do not use it.")

        spared = network.rows(seen.absent)
        return cls(
            network,
            seen.present,
            seen.absent,
            prior,
            links=network.rows(seen.present),
            leak=network.leak[seen.present],
            log_absent=sum_by(spared.indices, log_not(spared.data), len(prior)),
            log_absent_leak=float(log_not(network.leak[seen.absent]).sum()),
            notes=tuple(notes),
        ).possible()

    def possible(self) -> "Evidence":
        """This evidence, unless its probability is zero."""
        if self.log_absent_evidence == -np.inf:
            raise QmrError(
                "These findings have probability zero: an absent finding rules out a certain disease."
            )
        stranded = (self.leak == 0) & (self.links @ (self.folded_prior > 0) == 0)
        if stranded.any():
            names = "; ".join(self.network.finding_names[self.present[stranded]])
            raise QmrError(
                f"These findings have probability zero: nothing can cause {names}. Its leak is 0, and each "
                "of its diseases has a prior of 0 or is ruled out by an absent finding."
            )
        return self

    @cached_property
    def _log_spared(self) -> Floats:
        """(disease,) log P(it causes no absent finding), whether the patient has it or not."""
        return np.logaddexp(log_not(self.prior), log(self.prior) + self.log_absent)

    @cached_property
    def folded_prior(self) -> Floats:
        """(disease,) P(d | the absent findings). Given those alone, diseases are still independent."""
        return np.exp(log(self.prior) + self.log_absent - self._log_spared)

    @cached_property
    def log_absent_evidence(self) -> float:
        """log P(the absent findings)."""
        return self.log_absent_leak + float(self._log_spared.sum())
