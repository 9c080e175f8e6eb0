"""One disease's effect on a table. Each pass over the table applies as many links as fit in a block."""

from typing import Any

import numpy as np
from numba import njit

from ...arrays import Floats, Ints
from ..compiled import kernel
from .block import BLOCK_BITS, RUN, blend, dot, load, pairs, store
from .masks import count, following


@kernel
def _next_pass(bits: Ints, first: int, size: int) -> tuple[int, int, int]:
    """Where a pass from this link on must stop, the mask of its blocks, and the mask of the other bits."""
    stop, mask = first, RUN - 1
    while stop < len(bits) and count(mask | 1 << bits[stop]) <= BLOCK_BITS:
        stop, mask = stop + 1, mask | 1 << bits[stop]
    while count(mask) < BLOCK_BITS:
        mask |= mask + 1
    return stop, mask, size - 1 & ~mask


@njit(inline="always")
def _linked(block: Any, mask: int, bits: Ints, links: Floats, first: int, stop: int, backward: bool) -> Any:
    """Each link moves its share of the mass from "off" to "on". Worth flows the other way."""
    for link in range(first, stop):
        place, share = count(mask & (1 << bits[np.uint64(link)]) - 1), links[np.uint64(link)]
        matrix = (1 - share, share, 0.0, 1.0) if backward else (1 - share, 0.0, share, 1.0)
        block = pairs(block, place, matrix)
    return block


@kernel
def push(result: Floats, table: Floats, size: int, prior: float, bits: Ints, links: Floats) -> None:
    """Forward: (1 - p) × the table without the disease + p × the table after its links."""
    first, source = 0, table
    while first < len(links):
        (stop, mask, others), at = _next_pass(bits, first, size), 0
        for _ in range(1 << count(others)):
            block = _linked(load(source, at, mask), mask, bits, links, first, stop, False)
            if stop == len(links):
                block = blend(1 - prior, load(table, at, mask), prior, block)
            store(result, at, mask, block)
            at = following(at, others)
        first, source = stop, result


@kernel
def pull(
    worth: Floats, spare: Floats, table: Floats, size: int, prior: float, bits: Ints, links: Floats
) -> tuple[float, float]:
    """Backward: carry each entry's worth to before the disease.

    Returns P(findings | the disease absent) and P(findings | it is present), both over P(findings).
    """
    first, source, if_absent, if_present = 0, worth, 0.0, 0.0
    while first < len(links):
        (stop, mask, others), at = _next_pass(bits, first, size), 0
        for _ in range(1 << count(others)):
            block = _linked(load(source, at, mask), mask, bits, links, first, stop, True)
            if stop == len(links):
                without, before = load(worth, at, mask), load(table, at, mask)
                if_absent, if_present = if_absent + dot(without, before), if_present + dot(block, before)
                store(worth, at, mask, blend(1 - prior, without, prior, block))
            else:
                store(spare, at, mask, block)
            at = following(at, others)
        first, source = stop, spare
    return if_absent, if_present


@kernel
def add_slopes(
    by_link: Floats,
    worth: Floats,
    spare: Floats,
    table: Floats,
    size: int,
    prior: float,
    bits: Ints,
    links: Floats,
) -> None:
    """Add the derivative of log P(findings) by each link. P is linear in each, so one long step tells."""
    here = pull(worth, spare, table, size, 0.0, bits, links)[1]  # a prior of 0 leaves the worth as it is
    for link in range(len(links)):
        far = links.copy()
        far[link] = links[link] < 0.5
        there = pull(worth, spare, table, size, 0.0, bits, far)[1]
        by_link[link] += prior * (there - here) / (far[link] - links[link])
