"""The way back needs every table of the way forward. Those that do not fit in memory are computed again."""

import numpy as np

from ... import progress
from ...arrays import Floats
from ...errors import QmrError
from .plan import Plan
from .steps import Sums, backward, forward


def sweep(plan: Plan, by_links: bool) -> Sums:
    """Forward for P(the present findings), and back for every posterior and derivative."""
    steps, ends = plan.steps, plan.ends
    findings, diseases = len(steps.leak), len(steps.prior)
    sums = Sums(*map(np.zeros, (findings, diseases, diseases, findings, len(steps.link) * by_links)))
    tape, worth = np.empty(plan.tape), np.empty(1 << plan.width)
    worth[0] = 1

    def advance(table: Floats, start: int, stop: int) -> Floats:
        """The table after these steps, keeping none on the way."""
        at = np.arange(stop - start + 1) % 2 << plan.width
        tape[: len(table)] = table
        forward(steps, start, tape, at, sums)
        return tape[at[-1] :][: 1 << steps.width[stop]].copy()

    def there_and_back(table: Floats, start: int, stop: int) -> None:
        if ends[stop + 1] - ends[start] > len(tape):
            middle = int(np.clip(np.searchsorted(ends, (ends[start] + ends[stop]) / 2), start + 1, stop - 1))
            there_and_back(advance(table, start, middle), middle, stop)
            there_and_back(table, start, middle)
            return
        at = ends[start : stop + 1] - ends[start]
        tape[: len(table)] = table
        forward(steps, start, tape, at, sums)
        backward(steps, start, tape, at, sums, worth)
        progress.report(1 - ends[start] / ends[-1])

    there_and_back(np.ones(1), 0, len(steps.kind))
    if not (sums.scale.all() and all(np.isfinite(values).all() for values in sums)):
        raise QmrError(
            "These findings are too improbable for the exact method's tables. Use the method mcmc."
        )
    return sums
