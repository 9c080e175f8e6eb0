"""The default method: the model's own answer, by the cheapest way that can be trusted."""

from dataclasses import replace

from ..evidence import Evidence
from .estimate import Estimate
from .tabular import tabular

MOST_BYTES = 64_000_000  # of tables, so that a room can share one machine
MOST_WORK = 1e9  # about what sampling would take
ONE_DISEASE = (
    "Patients of this knowledge base have exactly one disease, so tabular Bayes is the exact answer."
)


def auto(evidence: Evidence, seed: int = 0) -> Estimate:
    """Exact where that is cheap, and otherwise MCMC. The result's ``method`` says which."""
    if evidence.network.single_disease:
        return replace(tabular(evidence), notes=(ONE_DISEASE,))
    from .exact import cost, within  # only now is numba needed
    from .mcmc import mcmc

    return within(cost(evidence, MOST_WORK), MOST_BYTES, MOST_WORK) or mcmc(evidence, seed)
