"""Tabular Bayes for many cases at once: the terms of ``inference/tabular.py``, summed by matrix products."""

from collections.abc import Sequence

import numpy as np
from scipy.sparse import csr_array

from ..arrays import Floats, entry_rows, log_not
from ..inference.tabular import log_gain, log_only
from ..network import Network
from .cohort import Labelled, incidence

MOST_CELLS = 4_000_000  # cases times diseases in one block


def blocks_of(network: Network, cases: Sequence[Labelled], fewest: int = 1) -> list[Sequence[Labelled]]:
    """The cases in at least so many blocks, each small enough to hold a score for every disease."""
    size = max(1, min(MOST_CELLS // len(network.prior), len(cases) // fewest))
    return [cases[start : start + size] for start in range(0, len(cases), size)]


def log_joints(network: Network, cases: Sequence[Labelled]) -> Floats:
    """(case, disease): log P(findings, only d) of eq. 12, up to a constant for each case."""
    present, absent = (
        incidence([getattr(it.seen, side) for it in cases], len(network.leak))
        for side in ("present", "absent")
    )
    log_joint = _log_present(network, present)
    log_joint += _log_absent(network, absent).toarray()
    patients: dict[tuple[str | None, str | None], Floats] = {}
    for row, it in zip(log_joint, cases, strict=True):
        patient = network.tables.demographics.age_group(it.case.age), it.case.sex
        if patient not in patients:
            patients[patient] = log_only(network.prior_given(it.case.age, it.case.sex)[0])
        row += patients[patient]
    return log_joint


def _log_present(network: Network, present: csr_array) -> Floats:
    used = np.unique(present.indices)
    present, links, leak = present[:, used], network.rows(used), network.leak[used]
    gains = csr_array(
        (log_gain(links.data, leak[entry_rows(links)]), links.indices, links.indptr), links.shape
    )
    log_present = present @ gains.toarray()
    if (needs_cause := leak == 0).any():
        needed = present[:, needs_cause]
        log_present[(needed @ (links[needs_cause] > 0)).toarray() < needed.sum(axis=1)[:, None]] = -np.inf
    return log_present


def _log_absent(network: Network, absent: csr_array) -> csr_array:
    links = network.links
    if network.spread is not None:  # a link is then 1 - exp(-rate), so log(1 - link) is -rate
        return -(absent @ network.spread) @ links
    return absent @ csr_array((log_not(links.data), links.indices, links.indptr), links.shape)
