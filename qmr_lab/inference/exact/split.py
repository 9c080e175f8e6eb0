"""Two narrow sweeps in place of a wide one: without the disease that has most findings, and with it."""

from dataclasses import replace

import numpy as np

from ...arrays import Floats, noisy_or
from .plan import Plan, plan_of
from .sweep import sweep

WORTH_TRYING = 21  # bits
WORK_A_BYTE = 3  # what the first touch of fresh memory costs


def sweep_core(plan: Plan) -> tuple[Floats, Floats, float]:
    """The core's posteriors, each finding's surprise, and log P(the present findings)."""
    core = plan.core
    if plan.width < WORTH_TRYING or not core.leak.all():  # with no leak, one of the two may be impossible
        return _swept(plan)
    widest = int(np.diff(core.links.indptr).argmax())
    prior, links = core.prior[widest], core.links[:, [widest]].toarray().ravel()
    if not 0 < prior < 1:
        return _swept(plan)
    others = np.delete(np.arange(len(core.diseases)), widest)
    absent = plan_of(replace(core, diseases=core.diseases[others], links=core.links[:, others]))
    if 2 * absent.work + WORK_A_BYTE * absent.bytes > plan.work + WORK_A_BYTE * plan.bytes:
        return _swept(plan)

    certain = replace(absent.core, leak=noisy_or(core.leak, links), spared=core.spared * (1 - links))
    posteriors, surprises, logs = map(
        np.array, zip(_swept(absent), _swept(replace(absent, core=certain)), strict=True)
    )
    logs += np.log1p(-prior), np.log(prior)
    log_total = float(np.logaddexp(*logs))
    share = np.exp(logs - log_total)
    return np.insert(share @ posteriors, widest, share[1]), share @ surprises, log_total


def _swept(plan: Plan) -> tuple[Floats, Floats, float]:
    log_present, sums = sweep(plan, by_links=False)
    return plan.core.prior * sums.if_present, sums.by_leak * plan.core.spared, log_present
