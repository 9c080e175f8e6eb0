"""Small belief networks of any shape, and the two-level network that QMR-DT would use for each."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from ..errors import QmrError
from .small import subsets

Given = Mapping[str, bool]
Node = tuple[Sequence[str], ArrayLike]


@dataclass(frozen=True, eq=False)
class BeliefNetwork:
    """Yes-or-no variables, causes first. Any that is neither a disease nor a finding is hidden.

    A node is its parents and its chance of being present, with an axis [absent, present] for each parent.

    >>> nodes = {"Flu": ([], 0.1), "Fever": (["Flu"], [0.1, 0.9])}
    >>> round(BeliefNetwork(nodes, ["Flu"], ["Fever"]).probability("Flu", {"Fever": True}), 3)
    0.5
    """

    nodes: Mapping[str, Node]
    diseases: Sequence[str]
    findings: Sequence[str]

    @cached_property
    def joint(self) -> pd.DataFrame:
        """Every state of the variables, with its ``probability``."""
        states = dict(zip(self.nodes, subsets(len(self.nodes)).T, strict=True))
        probability = np.ones(2 ** len(states))
        for name, (parents, chances) in self.nodes.items():
            chance = np.asarray(chances)[tuple(states[parent].astype(int) for parent in parents)]
            probability *= np.where(states[name], chance, 1 - chance)
        return pd.DataFrame({**states, "probability": probability})

    def probability(self, of: str, given: Given | None = None) -> float:
        """P(this variable is present | the given ones), by enumeration."""
        given = given or {}
        if unknown := {of, *given} - self.nodes.keys():
            raise QmrError(f"There is no variable {min(unknown)!r}. Choose from {', '.join(self.nodes)}.")
        weight = self.joint["probability"].to_numpy()
        for name, state in given.items():
            weight = weight * (self.joint[name].to_numpy() == state)
        if not weight.any():
            raise QmrError("What is given has probability zero in this network.")
        return float(weight @ self.joint[of].to_numpy() / weight.sum())

    @cached_property
    def two_level(self) -> "BeliefNetwork":
        """Independent diseases over leaky noisy-OR gates (eq. 9), with numbers from a perfect expert.

        Each prior, each P(finding | no disease) and each P(finding | only one disease) is this network's own.
        """
        nodes: dict[str, Node] = {disease: ([], self.probability(disease)) for disease in self.diseases}
        healthy = dict.fromkeys(self.diseases, False)
        for finding in self.findings:
            no_leak = 1 - self.probability(finding, healthy)
            parents, spared = [], np.array(no_leak)
            for disease in self.diseases:
                fails = (1 - self.probability(finding, {**healthy, disease: True})) / no_leak
                if fails < 1 - 1e-12:
                    parents.append(disease)
                    spared = np.multiply.outer(spared, [1, fails])
            nodes[finding] = parents, 1 - spared
        return BeliefNetwork(nodes, self.diseases, self.findings)


def beside_two_level(network: BeliefNetwork, of: str, *givens: Given) -> pd.DataFrame:
    """By what is known: a variable's probability in this network and in its two-level approximation."""
    rows = {
        _described(given): [model.probability(of, given) for model in (network, network.two_level)]
        for given in givens
    }
    index = pd.Index(rows, name=f"probability of {of.lower()}, given")
    return pd.DataFrame(rows.values(), index, ["richer network", "two levels"])


def _described(given: Given) -> str:
    words = ", ".join(name.lower() if state else f"no {name.lower()}" for name, state in given.items())
    return words.capitalize() or "Nothing"
