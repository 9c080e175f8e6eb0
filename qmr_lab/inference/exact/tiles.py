"""One disease's effect on a table, worked in tiles that fit the processor's nearest cache.

Bit b of an entry's position says whether the finding at bit b is on. A tile holds every pattern of the
disease's own bits and of the lowest others, so the disease never moves mass from one tile to another.
"""

import numpy as np
from numba import njit

from ...arrays import Floats, Ints

TILE_BITS = 11
kernel = njit(cache=True, nogil=True, fastmath={"reassoc", "contract"}, error_model="numpy")


@kernel
def _tiling(bits: Ints, width: int) -> tuple[int, Ints, Ints, int]:
    """A tile is made of runs: their length and starts, the bits' places in the tile, and the tile's mask."""
    low = min(width, TILE_BITS)
    while low > 0 and low + (bits >= low).sum() > TILE_BITS:
        low -= 1
    starts, places, mask = np.zeros(1 << (bits >= low).sum(), np.int64), bits.copy(), (1 << low) - 1
    high = 0
    for link in range(len(bits)):
        if bits[link] >= low:
            for run in range(1 << high):
                starts[(1 << high) + run] = starts[run] + (1 << bits[link])
            places[link], mask, high = low + high, mask | 1 << bits[link], high + 1
    return 1 << low, starts, places, mask


@kernel
def _gather(tile: Floats, table: Floats, starts: Ints, length: int) -> None:
    for run in range(len(starts)):
        into, source = tile[run * length :], table[starts[run] :]
        for entry in range(length):
            into[entry] = source[entry]


@kernel
def _mix(result: Floats, table: Floats, tile: Floats, prior: float, starts: Ints, length: int) -> None:
    """(1 - p) × the table without the disease + p × the table with it."""
    for run in range(len(starts)):
        into, without, present = result[starts[run] :], table[starts[run] :], tile[run * length :]
        for entry in range(length):
            into[entry] = (1 - prior) * without[entry] + prior * present[entry]


@kernel
def _dot(table: Floats, tile: Floats, starts: Ints, length: int) -> float:
    total = 0.0
    for run in range(len(starts)):
        one, other = table[starts[run] :], tile[run * length :]
        for entry in range(length):
            total += one[entry] * other[entry]
    return total


@kernel
def _pairs(tile: Floats, place: int, off_off: float, off_on: float, on_off: float, on_on: float) -> None:
    """Multiply each (off, on) pair of entries by a 2 × 2 matrix."""
    half = 1 << place
    if half < 8:  # runs too short for vector instructions
        below = np.uint64(half - 1)
        for pair in range(np.uint64(len(tile) // 2)):
            at = pair + (pair & ~below)
            off, on = tile[at], tile[at + np.uint64(half)]
            tile[at], tile[at + np.uint64(half)] = off_off * off + off_on * on, on_off * off + on_on * on
        return
    for start in range(0, len(tile), 2 * half):
        offs, ons = tile[start : start + half], tile[start + half : start + 2 * half]
        for entry in range(half):
            off, on = offs[entry], ons[entry]
            offs[entry], ons[entry] = off_off * off + off_on * on, on_off * off + on_on * on


@kernel
def push(result: Floats, table: Floats, width: int, prior: float, bits: Ints, links: Floats) -> None:
    """Forward: if the disease is present, each link moves its share of the mass from "off" to "on"."""
    length, starts, places, mask = _tiling(bits, width)
    tile, base = np.empty(length * len(starts)), 0
    while base < 1 << width:
        _gather(tile, table[base:], starts, length)
        for link in range(len(links)):
            _pairs(tile, places[link], 1 - links[link], 0.0, links[link], 1.0)
        _mix(result[base:], table[base:], tile, prior, starts, length)
        base = ((base | mask) + 1) & ~mask


@kernel
def pull(
    worth: Floats, table: Floats, width: int, prior: float, bits: Ints, links: Floats, by_link: Floats
) -> tuple[float, float]:
    """Backward: carry each entry's worth to before the disease, and add to ``by_link`` unless it is empty.

    Returns P(findings | the disease absent) and P(findings | it is present), both over P(findings).
    """
    length, starts, places, mask = _tiling(bits, width)
    tile, base = np.empty(length * len(starts)), 0
    if_absent, if_present = 0.0, 0.0
    while base < 1 << width:
        for varied in range(len(by_link) - 1, -2, -1):  # each link's derivative, and last the value itself
            _gather(tile, worth[base:], starts, length)
            if varied < 0:
                if_absent += _dot(table[base:], tile, starts, length)
            for link in range(len(links)):
                if link == varied:
                    _pairs(tile, places[link], -1.0, 1.0, 0.0, 0.0)
                else:
                    _pairs(tile, places[link], 1 - links[link], links[link], 0.0, 1.0)
            total = _dot(table[base:], tile, starts, length)
            if varied < 0:
                if_present += total
            else:
                by_link[varied] += prior * total
        _mix(worth[base:], worth[base:], tile, prior, starts, length)
        base = ((base | mask) + 1) & ~mask
    return if_absent, if_present
