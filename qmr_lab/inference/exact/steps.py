"""Run a stretch of a plan's steps, forwards or back. Table i of the stretch lies in the tape from at[i]."""

from typing import NamedTuple

import numpy as np

from ...arrays import Floats, Ints
from .plan import CLOSE, OPEN, Steps
from .tiles import kernel, pull, push, tiling


class Sums(NamedTuple):
    """What a sweep fills in. All but the scales are over P(the present findings)."""

    scale: Floats  # by finding: what the table was divided by when it closed
    if_absent: Floats  # by core disease: P(the present findings | it is absent)
    if_present: Floats
    by_leak: Floats  # derivatives
    by_link: Floats  # empty unless wanted

    @property
    def log_present(self) -> float:
        return float(np.log(self.scale).sum())


@kernel
def forward(steps: Steps, start: int, tape: Floats, at: Ints, sums: Sums, part: int, parts: int) -> None:
    """Threads may share a stretch that is one disease: each takes its ``part`` of so many ``parts``."""
    for step in range(start, start + len(at) - 1):
        table, result = tape[at[step - start] :], tape[at[step - start + 1] :]
        item, width = steps.item[step], steps.width[step]
        if steps.kind[step] == OPEN:  # nothing has switched it on yet
            upper = result[1 << width :]
            for entry in range(1 << width):
                result[entry], upper[entry] = table[entry], 0.0
        elif steps.kind[step] == CLOSE:  # it is on already, or its leak switches it on now
            half, total = 1 << steps.closing_bit[item], 0.0
            for entry in range(1 << width - 1):
                off = entry + (entry & -half)
                result[entry] = table[np.uint64(off + half)] + steps.leak[item] * table[np.uint64(off)]
                total += result[entry]
            sums.scale[item] = total
            for entry in range(1 << width - 1):
                result[entry] /= total
        else:
            own = slice(steps.indptr[item], steps.indptr[item + 1])
            push(
                result,
                table,
                tiling(steps.link_bit[own], width, part, parts),
                steps.prior[item],
                steps.link[own],
            )


@kernel
def backward(
    steps: Steps, start: int, tape: Floats, at: Ints, worth: Floats, sums: Sums, part: int, parts: int
) -> None:
    """``worth`` holds, for each entry of the last table, the derivative of log P(findings) by that entry."""
    for step in range(start + len(at) - 2, start - 1, -1):
        table, item, width = tape[at[step - start] :], steps.item[step], steps.width[step]
        if steps.kind[step] == CLOSE:
            half, total, shrink = 1 << steps.closing_bit[item], 0.0, 1 / sums.scale[item]
            for entry in range((1 << width - 1) - 1, -1, -1):  # downwards, since it grows in place
                off, value = entry + (entry & -half), worth[np.uint64(entry)] * shrink
                worth[np.uint64(off + half)], worth[np.uint64(off)] = value, steps.leak[item] * value
                total += value * table[np.uint64(off)]
            sums.by_leak[item] = total
        elif steps.kind[step] != OPEN:  # before an opening, the lower half is all that there was
            own = slice(steps.indptr[item], steps.indptr[item + 1])
            tiles = tiling(steps.link_bit[own], width, part, parts)
            sums.if_absent[item], sums.if_present[item] = pull(
                worth, table, tiles, steps.prior[item], steps.link[own], sums.by_link[own]
            )
