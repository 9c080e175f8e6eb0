"""Exact posteriors with no subtraction, so with no cancellation.

A table holds the probability of each pattern of present findings switched on so far. A finding enters it
("opens") before its first cause and leaves it ("closes"), with only its "on" half kept, after its last.
``plan`` chooses the order, ``steps`` and ``disease`` have the arithmetic, and ``sweep`` runs it forwards and
back. ``stretches``, ``tiles`` and ``block`` fit the work to the processor's cache and registers.
"""

from dataclasses import dataclass
from typing import NoReturn

import numpy as np

from ...arrays import Floats, entry_rows
from ...errors import QmrError
from ...evidence import Evidence
from ..core import Core
from ..estimate import Estimate
from .few import enumerate_core, enumeration_work
from .plan import Plan, plan_of
from .split import sweep_core
from .sweep import sweep

MOST_BYTES = 800_000_000  # of tables, which keeps the whole process under 1 GB
MOST_WORK = 4e11  # about a minute


@dataclass(frozen=True, eq=False)
class Gradients:
    """The log evidence and its derivatives."""

    log_evidence: float
    prior: Floats  # by each disease's folded prior, P(d | the absent findings)
    links: Floats  # by each entry of evidence.links.data
    leak: Floats  # by each present finding's leak


def exact(evidence: Evidence, seed: int = 0) -> Estimate:
    """Every posterior and the log evidence. A case that is too hard is refused before any work."""
    plan = cost(evidence)
    return within(plan, MOST_BYTES, MOST_WORK) or _refuse(plan)


def cost(evidence: Evidence, most_work: float = MOST_WORK) -> Plan:
    """What ``exact`` would take: see the plan's ``width``, ``bytes`` and ``work``."""
    return plan_of(Core.of(evidence), most_work)


def least_work(plan: Plan) -> float:
    """Of the sweep, or of a sum over sets of diseases if that is cheaper."""
    return min(plan.work, enumeration_work(plan.core))


def within(plan: Plan, most_bytes: float, most_work: float) -> Estimate | None:
    """The exact answer by the cheaper way, if either fits these limits."""
    core = plan.core
    if plan.work <= min(most_work, enumeration_work(core)) and plan.bytes <= most_bytes:
        posterior, surprise, log_present = sweep_core(plan)
    elif enumeration_work(core) <= most_work:
        posterior, surprise, log_present = enumerate_core(core)
    else:
        return None
    log_evidence = log_present + core.evidence.log_absent_evidence
    posterior = np.minimum(core.unfold(posterior, surprise), 1)
    return Estimate("exact", posterior, log_evidence=log_evidence, surprise=surprise)


def gradients(evidence: Evidence) -> Gradients:
    """The derivatives by every prior, and by every link and leak of a present finding, from one sweep."""
    plan = cost(evidence)
    if plan.bytes > MOST_BYTES or plan.work > MOST_WORK:
        _refuse(plan)
    core, (log_present, sums), links = plan.core, sweep(plan, by_links=True), evidence.links
    surprise = sums.by_leak * core.spared
    by_prior, by_link = np.zeros(len(evidence.prior)), np.zeros(links.nnz)
    finding, disease, link, idle = core.folded()
    by_prior[disease] = surprise[finding] * link / idle
    by_link[core.is_folded] = surprise[finding] * evidence.folded_prior[disease] / idle
    by_prior[core.diseases] = sums.if_present - sums.if_absent
    by_disease = np.lexsort([entry_rows(links), links.indices])  # the order in which the core holds them
    by_link[by_disease[~core.is_folded[by_disease]]] = sums.by_link
    log_evidence = log_present + evidence.log_absent_evidence
    return Gradients(log_evidence, by_prior, by_link, surprise / (1 - evidence.leak))


def _refuse(plan: Plan) -> NoReturn:
    raise QmrError(
        f"This case is past the reach of the exact method: its {len(plan.core.leak)} present findings need "
        f"tables of 2^{plan.width} numbers, which would take over 1 GB or a minute. Use the method mcmc."
    )
