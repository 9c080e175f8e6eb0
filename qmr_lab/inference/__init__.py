"""One algorithm a file, all called as ``method(evidence, seed, **options) -> Estimate``."""

import inspect
from pkgutil import resolve_name
from typing import TYPE_CHECKING, Any

from ..errors import QmrError

if TYPE_CHECKING:
    from ..evidence import Evidence
    from .estimate import Estimate

# Imported when they run, so that a method with no compiled loop does not wait for numba.
METHODS = {
    "tb": "tabular:tabular",
    "itb": "iterative:iterative",
    "simulation": "simulation:simulation",
    "enumeration": "enumeration:enumeration",
    "quickscore": "quickscore:quickscore",
    "exact": "exact:exact",
    "mcmc": "mcmc:mcmc",
    "auto": "auto:auto",
    "internist": "internist:internist",
}


def infer(evidence: "Evidence", method: str = "auto", seed: int = 0, **options: Any) -> "Estimate":
    """Run a method by its name."""
    if (name := str(method).casefold()) not in METHODS:
        raise QmrError(f"Unknown method {method!r}. Choose from {', '.join(METHODS)}.")
    if not hasattr(seed, "__index__") or seed < 0:
        raise QmrError(f"The seed must be a whole number from 0 up, not {seed!r}.")
    run = resolve_name(f"{__name__}.{METHODS[name]}")
    if options and (unknown := options.keys() - (known := list(inspect.signature(run).parameters)[2:])):
        raise QmrError(f"{name} has no option {min(unknown)!r}. Its options: {', '.join(known) or 'none'}.")
    return run(evidence, seed, **options)
