"""A method's answer, labelled with the knowledge base's diseases."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pandas as pd

from .arguments import checks_arguments
from .arrays import Floats, Ints, log
from .evidence import Evidence
from .inference.estimate import Estimate

TIE_DIGITS = 10  # scores that agree to this many decimals are tied, so rounding cannot part twin diseases


@dataclass(frozen=True, eq=False, repr=False)
class Result:
    """Every Series is by disease id, leading disease first."""

    evidence: Evidence
    estimate: Estimate
    seconds: float

    @property
    def method(self) -> str:
        """The method that ran: never "auto"."""
        return self.estimate.method

    @property
    def notes(self) -> list[str]:
        """Whatever was capped, merged or left out, and any reason to doubt the answer."""
        return [*self.evidence.notes, *self.estimate.notes]

    @cached_property
    def ranks(self) -> Floats:
        """(disease,) in the network's order. Ties take their mean rank."""
        score = self.estimate.score
        if score is None and self.estimate.posterior is not None:
            score = log(self.estimate.posterior)
        _, tie, size = np.unique(
            -np.round(np.asarray(score), TIE_DIGITS), return_inverse=True, return_counts=True
        )
        return (np.cumsum(size) - (size - 1) / 2)[tie]

    @cached_property
    def ranking(self) -> pd.Series:
        """Each disease's rank, from 1."""
        return self._series(self.ranks, "rank")

    @cached_property
    def posterior(self) -> pd.Series | None:
        """P(disease | case), or None from a method that only ranks."""
        return None if self.estimate.posterior is None else self._series(self.estimate.posterior, "posterior")

    @cached_property
    def stderr(self) -> pd.Series | None:
        """The standard error of each posterior, from the samplers."""
        return None if self.estimate.stderr is None else self._series(self.estimate.stderr, "stderr")

    @property
    def log_evidence(self) -> float | None:
        """The natural log of P(findings), where the method gives it."""
        return self.estimate.log_evidence

    @property
    def trace(self) -> pd.DataFrame | None:
        """The steps of a heuristic, or the running estimates of a sampler."""
        return self.estimate.trace

    @property
    def effective_samples(self) -> float | None:
        return self.estimate.effective_samples

    @property
    def reliable(self) -> bool:
        """False when a sampler has not converged; ``notes`` says why."""
        return self.estimate.reliable

    @checks_arguments
    def table(self, top: int | None = 10) -> pd.DataFrame:
        """The leading diseases with their names, ranks and, where there are any, posteriors and errors."""
        names = self._series(self.evidence.network.disease_names, "name")
        columns = [names, self.ranking, self.posterior, self.stderr]
        return pd.concat([column.iloc[:top] for column in columns if column is not None], axis=1)

    def __repr__(self) -> str:
        return "\n".join([f"Result of {self.method}", self.table().to_string(), *self.notes])

    @cached_property
    def _order(self) -> Ints:
        posterior = self.estimate.posterior
        return np.lexsort([self.ranks] if posterior is None else [self.ranks, -posterior])

    def _series(self, values: np.ndarray, name: str) -> pd.Series:
        index = self.evidence.network.diseases[self._order].rename("disease")
        return pd.Series(values[self._order], index, name=name)
