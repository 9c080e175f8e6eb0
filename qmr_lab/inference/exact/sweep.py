"""The way back needs the table before each stretch. Those that do not fit in memory are computed again."""

from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from typing import Any, NoReturn

import numpy as np

from ... import progress
from ...arrays import Floats
from ...errors import QmrError
from .block import RUN
from .plan import Plan
from .steps import Sums
from .tiles import back, onward


def sweep(plan: Plan, by_links: bool) -> tuple[float, Sums]:
    """Forward for log P(the present findings), and back for every posterior and derivative."""
    (steps, stretches), ends = plan.route, plan.ends
    sizes = len(steps.prior), len(steps.prior), len(steps.leak), len(steps.link) * by_links
    halves = [Sums(*map(np.zeros, sizes)) for _ in range(2)]
    tapes = [_aligned(plan.tape) for _ in range(2)]
    totals, done = np.ones(len(stretches) + 1), 0.0  # each table's sum, by which it is rescaled

    def run(kernel: Callable[..., Any], number: int, before: Floats, after: Floats, *own: list) -> list:
        """Two threads share the tiles, if there are several, each with its ``own`` arrays."""
        progress.report(done)
        parts = 2 if stretches[number].idle_before else 1
        shared = steps, stretches[number], before, 1 / totals[number], after
        first, *others = [(*shared, *(pair[part] for pair in own), part, parts) for part in range(parts)]
        started = [helper.submit(kernel, *other) for other in others]
        return [kernel(*first), *(other.result() for other in started)]

    def table_after(number: int, before: Floats) -> Floats:
        after = np.empty(1 << steps.width[stretches[number].stop])
        totals[number + 1] = sum(run(onward, number, before, after, tapes))
        if not totals[number + 1] > np.finfo(float).tiny:
            _too_improbable()
        return after

    with ThreadPoolExecutor(1) as helper:
        tables = _last_to_first(plan, table_after)
        worth = 1 / next(tables)[1]
        for number, table in tables:
            run(back, number, table, worth, halves, tapes)
            worth, done = table, 1 - ends[number] / ends[-1]
    sums = Sums(*map(np.add, *halves))
    if not all(np.isfinite(values).all() for values in sums):
        _too_improbable()
    return float(np.log(totals).sum()), sums


def _last_to_first(plan: Plan, table_after: Callable[[int, Floats], Floats]) -> Iterator[tuple[int, Floats]]:
    """Each table with its number. While those up to the one wanted do not fit, keep only the middle one."""
    ends, held = plan.ends, [(0, np.ones(1))]
    for wanted in reversed(range(len(ends) - 1)):
        while (first := held[-1][0]) < wanted:
            last, table = first + 1, held[-1][1]
            if ends[wanted + 1] - ends[first] > plan.kept:
                last = min(wanted, int(np.searchsorted(ends, (ends[first] + ends[wanted + 1]) / 2)))
            for number in range(first, last):
                table = table_after(number, table)
            held.append((last, table))
        yield held.pop()


def _aligned(size: int) -> Floats:
    """Room in which no run of a block straddles two lines of the cache."""
    room = np.empty(size + RUN)
    return room[-room.ctypes.data // room.itemsize % RUN :]


def _too_improbable() -> NoReturn:
    raise QmrError("These findings are too improbable for exact inference in doubles. Use the method mcmc.")
