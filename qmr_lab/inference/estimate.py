"""What every method returns."""

from dataclasses import dataclass

import pandas as pd

from ..arrays import Floats


@dataclass(frozen=True, eq=False)
class Estimate:
    """Arrays run over the network's diseases."""

    method: str
    posterior: Floats | None
    score: Floats | None = None  # what ranks the diseases, highest first; None means the posterior
    log_evidence: float | None = None
    stderr: Floats | None = None
    notes: tuple[str, ...] = ()
    trace: pd.DataFrame | None = None
    effective_samples: float | None = None
    surprise: Floats | None = None  # from exact, by present finding: the odds against it, given the others
    reliable: bool = True  # False when a sampler has not converged
