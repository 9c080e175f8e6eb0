"""Iterative tabular Bayes (ITB): conclude the leaders, drop what they explain, repeat (section 3.2)."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
import pandas as pd

from ..arrays import Floats, Ints, entry_rows
from ..evidence import Evidence
from .estimate import Estimate
from .tabular import log_only, log_present, normalised

THRESHOLD = 0.05
MOST_DISEASES = 20
MOST_ROUNDS = 10
MUST_EXPLAIN = 3  # the import from which a finding keeps a round going; one with no import does too
LEAST_LEAK = 1e-300  # so that a stage can choose even when no single disease can cause every finding


@dataclass(frozen=True)
class Stage:
    """One application of TB. ``explained`` holds the findings that it removed."""

    round: int
    number: int
    concluded: Ints
    posterior: Floats
    explained: Ints


def iterative(evidence: Evidence, seed: int = 0) -> Estimate:
    """Rank by round, then stage, then TB's score. Diseases never concluded tie for last."""
    network, names = evidence.network, evidence.network.disease_names
    score = np.full(len(evidence.prior), -np.inf)
    rows = []
    for order, stage in enumerate(stages(evidence)):
        score[stage.concluded] = stage.posterior - 2 * order
        explained = tuple(network.findings[stage.explained])
        for disease, posterior in zip(stage.concluded, stage.posterior, strict=True):
            rows.append(
                (stage.round, stage.number, network.diseases[disease], names[disease], posterior, explained)
            )
    trace = pd.DataFrame(rows, columns=["round", "stage", "disease", "name", "tb", "explained"])
    return Estimate("itb", None, score=score, trace=trace)


def stages(evidence: Evidence) -> Iterator[Stage]:
    """Each stage of each round. Together their diseases are the paper's heuristic-importance set."""
    links, related = evidence.links, evidence.network.disease_links
    profiles = evidence.network.links[evidence.present]  # a near term earns credit, but is not explained
    finding = entry_rows(profiles)
    leak = np.maximum(evidence.leak, LEAST_LEAK)
    imports = evidence.network.tables.findings.table["import"].to_numpy()[evidence.present]
    must_explain = ~(imports < MUST_EXPLAIN)
    prior = evidence.prior.copy()
    concluded = np.zeros(len(prior), bool)

    for round_ in range(1, MOST_ROUNDS + 1):
        remaining = np.ones(len(leak), bool)
        for number in range(1, len(leak) + 2):
            log_joint = log_present(links[remaining], leak[remaining]) + evidence.log_absent + log_only(prior)
            if log_joint.max() == -np.inf:
                return
            posterior = normalised(log_joint)
            leaders = (
                np.flatnonzero(posterior > THRESHOLD)
                if posterior.max() > THRESHOLD
                else posterior.argmax(axis=0, keepdims=True)
            )
            leaders = leaders[np.argsort(-posterior[leaders], kind="stable")]
            concluded[leaders] = True

            for leader in leaders:
                row = slice(related.indptr[leader], related.indptr[leader + 1])
                # A link raises a prior, but not to certainty, nor from 0: the wrong sex stays impossible.
                np.maximum.at(prior, related.indices[row], np.minimum(related.data[row], 0.999))
            prior[concluded | (evidence.prior == 0)] = 0

            explained = np.unique(finding[np.isin(profiles.indices, leaders) & remaining[finding]])
            remaining[explained] = False
            yield Stage(round_, number, leaders, posterior[leaders], evidence.present[explained])
            if not len(explained) or not (remaining & must_explain).any():
                break
        if concluded.sum() >= MOST_DISEASES:
            return
