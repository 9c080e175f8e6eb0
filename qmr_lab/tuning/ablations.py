"""Take one ingredient out of the model or the simulation, to see what it was worth."""

from collections.abc import Collection, Sequence
from dataclasses import replace

import numpy as np

from ..errors import QmrError
from ..network import Network
from .cohort import Labelled

SIMULATION_OPTIONS = {"no-itb-start": "itb_start", "no-self-importance": "self_importance"}
ABLATIONS = ("uniform-priors", "uniform-leaks", *SIMULATION_OPTIONS)


def ablated(
    network: Network, cases: Sequence[Labelled], method: str, ablations: Collection[str]
) -> tuple[Network, Sequence[Labelled], dict[str, bool]]:
    """The network, cases and options to run. Each ablation changes one thing: even priors keep the leaks."""
    for name in ablations:
        if name not in ABLATIONS:
            raise QmrError(f"Unknown ablation {name!r}. Choose from {', '.join(ABLATIONS)}.")
        if name in SIMULATION_OPTIONS and method != "simulation":
            raise QmrError(f"The ablation {name} belongs to the method simulation, not to {method}.")
    if "uniform-priors" in ablations:
        network = replace(network, prior=np.full(len(network.prior), network.prior.mean()))
        cases = [replace(it, case=replace(it.case, age=None, sex=None)) for it in cases]
    if "uniform-leaks" in ablations and network.leak.any():
        network = replace(network, leak=np.full(len(network.leak), np.median(network.leak[network.leak > 0])))
    return network, cases, {option: False for name, option in SIMULATION_OPTIONS.items() if name in ablations}
