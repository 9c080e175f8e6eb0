"""A few diseases with many findings each need wide tables. A sum over sets of diseases is then cheaper."""

import numpy as np
from scipy.special import logsumexp

from ...arrays import Floats, log, log_not
from ..core import Core
from ..enumeration import MOST_DISEASES, log_gates, marginals, over_hypotheses

SLOWER = 160  # than a visit to a table's entry, for each finding under each hypothesis


def enumeration_work(core: Core) -> float:
    """In the units of a plan's work."""
    return (
        SLOWER * len(core.leak) * 2 ** len(core.diseases) if len(core.diseases) <= MOST_DISEASES else np.inf
    )


def enumerate_core(core: Core) -> tuple[Floats, Floats, float]:
    """The core's posteriors, each finding's surprise, and log P(the present findings)."""
    log_joint = over_hypotheses(log_not(core.prior), log(core.prior))
    for log_present in log_gates(core.links, core.leak):
        log_joint += log_present
    log_total = float(logsumexp(log_joint))
    weight = np.exp(log_joint - log_total)
    possible = weight > 0
    surprise = [weight[possible] @ np.expm1(-it[possible]) for it in log_gates(core.links, core.leak)]
    return marginals(weight), np.array(surprise), log_total
