"""Cut the steps into stretches whose tables fit the processor's cache.

No mass moves along a bit that no step of a stretch uses. So each pattern of those "idle" bits is a tile that
goes through the whole stretch by itself, and whole tables are stored only between stretches.
"""

from typing import NamedTuple

import numpy as np

from ...arrays import Floats, Ints
from ..compiled import kernel
from .block import BLOCK
from .masks import count
from .steps import CLOSE, DISEASE, OPEN, Steps

CACHE = 2**17  # entries (1 MB) for all of a tile's tables
WIDE_SHARE = 4  # or this part of the widest table if that is more, since then fewer such tables are stored
A_STRETCH = 2**13  # the cost of starting one, in entries stored
MOST_STEPS = 256  # of a stretch, which keeps the search linear in their number
LEAST_CHANCE = 1e-100  # of all the findings that a stretch closes: tables are rescaled only between stretches


class Stretch(NamedTuple):
    start: int
    stop: int
    idle_before: int  # a mask
    idle_after: int  # the same findings, at the bits that they have moved to
    in_a_row: Ints  # where each of a tile's tables lies in the tape if all are kept, and last its worth
    in_turn: Ints  # or where each lies if it is kept only for the next step
    tape: int  # the entries needed


def cut(steps: Steps, chance: Floats) -> tuple[Steps, list[Stretch]]:
    """The steps with their bits counted within a tile, and the stretches that leave the least to store.

    ``chance`` is roughly each finding's probability, before any is seen.
    """
    narrow = steps._replace(opening_bit=steps.opening_bit.copy(), link_bit=steps.link_bit.copy())
    uses, room = _uses(steps), max(CACHE, (1 << int(steps.width.max())) // WIDE_SHARE)
    starts, idles = _best_cuts(steps, uses, chance, room)
    stretches, stop = [], len(steps.kind)
    while stop:
        start, idle_after = int(starts[stop]), int(idles[stop])
        idle_before = _drop_idle_bits(narrow, uses, start, stop, idle_after)
        sizes = np.maximum(BLOCK, 1 << steps.width[start : stop + 1] - idle_after.bit_count())
        in_a_row, in_turn = np.append(0, sizes.cumsum()), np.arange(len(sizes)) % 2 * sizes.max()
        tape = int(in_a_row[-1] + sizes.max())
        stretches.append(Stretch(start, stop, idle_before, idle_after, in_a_row, in_turn, tape))
        stop = start
    return narrow, stretches[::-1]


@kernel
def _uses(steps: Steps) -> Ints:
    """The mask of the bits that each step uses."""
    uses = np.zeros(len(steps.kind), np.int64)
    for step, item in enumerate(steps.item):
        if steps.kind[step] == DISEASE:
            for link in range(steps.indptr[item], steps.indptr[item + 1]):
                uses[step] |= 1 << steps.link_bit[link]
        else:
            uses[step] = 1 << (steps.opening_bit[item] if steps.kind[step] == OPEN else steps.width[step] - 1)
    return uses


@kernel
def _best_cuts(steps: Steps, uses: Ints, chance: Floats, room: int) -> tuple[Ints, Ints]:
    """For a stretch that stops before each step: where it had best start, and its idle bits at the end."""
    total = len(steps.kind)
    starts, idles = np.zeros(total + 1, np.int64), np.zeros(total + 1, np.int64)
    stored = np.full(total + 1, np.inf)
    stored[0] = 0
    for start in range(total):
        entries, closed = 1 << steps.width[start], 1.0
        idle = entries - 1 & -BLOCK  # so that a tile holds whole blocks
        for step in range(start, min(start + MOST_STEPS, total)):
            # An opening moves the idle bits above it up by one. Any other step's bits cease to be idle.
            idle = idle + (idle & -uses[step]) if steps.kind[step] == OPEN else idle & ~uses[step]
            if steps.kind[step] == CLOSE:
                closed *= chance[steps.item[step]]
            size = 1 << steps.width[step + 1]
            entries += size
            if step > start and (entries >> count(idle) > room or closed < LEAST_CHANCE):
                break
            cost = stored[start] + A_STRETCH + size
            if cost < stored[step + 1]:
                stored[step + 1], starts[step + 1], idles[step + 1] = cost, start, idle
    return starts, idles


@kernel
def _drop_idle_bits(steps: Steps, uses: Ints, start: int, stop: int, idle: int) -> int:
    """Count a stretch's bits anew, in place, from its end. Returns where the idle ones were at its start."""
    for step in range(stop - 1, start - 1, -1):
        item = steps.item[step]
        if steps.kind[step] == OPEN:
            steps.opening_bit[item] -= count(idle & uses[step] - 1)
            idle -= (idle & -uses[step]) >> 1
        elif steps.kind[step] == DISEASE:
            for link in range(steps.indptr[item], steps.indptr[item + 1]):
                steps.link_bit[link] -= count(idle & (1 << steps.link_bit[link]) - 1)
    return idle
