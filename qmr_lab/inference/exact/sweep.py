"""The way back needs every table of the way forward. Those that do not fit in memory are computed again."""

from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from itertools import pairwise

import numpy as np

from ... import progress
from ...arrays import Floats, Ints
from ...errors import QmrError
from .plan import DISEASE, Plan
from .steps import Sums, backward, forward

WIDE = 18  # bits, from which a disease's tiles are shared between two threads


def sweep(plan: Plan, by_links: bool) -> Sums:
    """Forward for P(the present findings), and back for every posterior and derivative."""
    steps, ends = plan.steps, plan.ends
    findings, diseases = len(steps.leak), len(steps.prior)
    sizes = findings, diseases, diseases, findings, len(steps.link) * by_links
    halves = [Sums(*map(np.zeros, sizes)) for _ in range(2)]
    is_wide = (steps.kind == DISEASE) & (steps.width[:-1] >= WIDE)
    tape, worth = np.empty(plan.tape), np.empty(1 << plan.width)
    worth[0], done = 1, 0.0

    def run(kernel: Callable[..., None], start: int, at: Ints, *more: Floats) -> None:
        wide = np.flatnonzero(is_wide[start : start + len(at) - 1])
        stretches = list(pairwise(sorted({0, *wide, *(wide + 1), len(at) - 1})))
        for first, last in stretches if kernel is forward else reversed(stretches):
            stretch = steps, start + first, tape, at[first : last + 1], *more
            if is_wide[start + first]:
                other_half = helper.submit(kernel, *stretch, halves[1], 1, 2)
                kernel(*stretch, halves[0], 0, 2)
                other_half.result()
            else:
                kernel(*stretch, halves[0], 0, 1)
            progress.report(done)

    def advance(table: Floats, start: int, stop: int) -> Floats:
        """The table after these steps, keeping none on the way."""
        at = np.arange(stop - start + 1) % 2 << plan.width
        tape[: len(table)] = table
        run(forward, start, at)
        return tape[at[-1] :][: 1 << steps.width[stop]].copy()

    def there_and_back(table: Floats, start: int, stop: int) -> None:
        nonlocal done
        if ends[stop + 1] - ends[start] > len(tape):
            middle = int(np.clip(np.searchsorted(ends, (ends[start] + ends[stop]) / 2), start + 1, stop - 1))
            there_and_back(advance(table, start, middle), middle, stop)
            there_and_back(table, start, middle)
            return
        at = ends[start : stop + 1] - ends[start]
        tape[: len(table)] = table
        run(forward, start, at)
        run(backward, start, at, worth)
        done = 1 - ends[start] / ends[-1]

    with ThreadPoolExecutor(1) as helper:
        there_and_back(np.ones(1), 0, len(steps.kind))
    sums = Sums(*map(np.add, *halves))
    if not (sums.scale.all() and all(np.isfinite(values).all() for values in sums)):
        raise QmrError(
            "These findings are too improbable for exact inference in doubles. Use the method mcmc."
        )
    return sums
