"""One disease's effect on a table, worked in tiles that fit the processor's nearest cache.

Bit b of an entry's position says whether the finding at bit b is on. A tile holds every pattern of the
disease's own bits and of the lowest others, so the disease never moves mass from one tile to another.
"""

from typing import NamedTuple

import numpy as np
from numba import njit

from ...arrays import Floats, Ints

TILE_BITS = 12
SHORT_RUN, LARGE_TILE_BITS = 5, 16  # a tile grows into the next cache before its runs get shorter than this
Matrix = tuple[float, float, float, float]
kernel = njit(cache=True, nogil=True, fastmath={"reassoc", "contract"}, error_model="numpy")


class Tiling(NamedTuple):
    """A tile is made of runs of neighbouring entries."""

    bases: Ints  # where each tile starts in the table
    starts: Ints  # where each of a tile's runs starts, from there
    length: int  # of a run
    places: Ints  # the disease's bits, as bits of a position in the tile


@kernel
def _offsets(mask: int) -> Ints:
    """Every number whose bits are among those of the mask, in order."""
    offsets = [0]
    while offsets[-1] != mask:
        offsets.append((offsets[-1] - mask) & mask)
    return np.array(offsets)


@kernel
def tiling(bits: Ints, width: int, part: int, parts: int) -> Tiling:
    """This part of the tiles of a table, for a disease with links at these bits."""
    low = min(width, TILE_BITS)
    while low > 0 and low + (bits >= low).sum() > (TILE_BITS if low > SHORT_RUN else LARGE_TILE_BITS):
        low -= 1
    places, high = bits.copy(), 0
    for link in range(len(bits)):
        if bits[link] >= low:
            places[link], high = low + ((bits >= low) & (bits < bits[link])).sum(), high | 1 << bits[link]
    bases = _offsets((1 << width) - (1 << low) - high)
    return Tiling(
        bases[len(bases) * part // parts : len(bases) * (part + 1) // parts], _offsets(high), 1 << low, places
    )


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
            present[entry] = (1 - prior) * without[entry] + prior * present[entry]
        for entry in range(length):  # apart, as result may be table, and that would not vectorise
            into[entry] = present[entry]


@kernel
def _dot(table: Floats, tile: Floats, starts: Ints, length: int) -> float:
    total = 0.0
    for run in range(len(starts)):
        one, other = table[starts[run] :], tile[run * length :]
        for entry in range(length):
            total += one[entry] * other[entry]
    return total


@njit(inline="always")
def _short_pairs(tile: Floats, half: int, matrix: Matrix) -> None:
    for start in range(0, len(tile) // (2 * half)):
        for entry in range(half):
            at = 2 * half * start + entry
            tile[np.uint64(at)], tile[np.uint64(at + half)] = _times(
                matrix, tile[np.uint64(at)], tile[np.uint64(at + half)]
            )


@njit(inline="always")
def _times(matrix: Matrix, off: float, on: float) -> tuple[float, float]:
    return matrix[0] * off + matrix[1] * on, matrix[2] * off + matrix[3] * on


@kernel
def _pairs(tile: Floats, place: int, matrix: Matrix) -> None:
    """Multiply each (off, on) pair by a 2 × 2 matrix. Short runs vectorise only if of known length."""
    if place == 0:
        _short_pairs(tile, 1, matrix)
    elif place == 1:
        _short_pairs(tile, 2, matrix)
    else:
        half = 1 << place
        for start in range(0, len(tile), 2 * half):
            offs, ons = tile[start : start + half], tile[start + half : start + 2 * half]
            for entry in range(half):
                offs[entry], ons[entry] = _times(matrix, offs[entry], ons[entry])


@kernel
def push(result: Floats, table: Floats, tiles: Tiling, prior: float, links: Floats) -> None:
    """Forward: if the disease is present, each link moves its share of the mass from "off" to "on"."""
    bases, starts, length, places = tiles
    tile = np.empty(length * len(starts))
    for base in bases:
        _gather(tile, table[base:], starts, length)
        for link in range(len(links)):
            _pairs(tile, places[link], (1 - links[link], 0.0, links[link], 1.0))
        _mix(result[base:], table[base:], tile, prior, starts, length)


@kernel
def pull(
    worth: Floats, table: Floats, tiles: Tiling, prior: float, links: Floats, by_link: Floats
) -> tuple[float, float]:
    """Backward: carry each entry's worth to before the disease, and add to ``by_link`` unless it is empty.

    Returns P(findings | the disease absent) and P(findings | it is present), both over P(findings).
    """
    bases, starts, length, places = tiles
    tile, if_absent, if_present = np.empty(length * len(starts)), 0.0, 0.0
    for base in bases:
        for varied in range(len(by_link) - 1, -2, -1):  # each link's derivative, and last the value itself
            _gather(tile, worth[base:], starts, length)
            if varied < 0:
                if_absent += _dot(table[base:], tile, starts, length)
            for link in range(len(links)):
                share = links[link]
                _pairs(
                    tile,
                    places[link],
                    (-1.0, 1.0, 0.0, 0.0) if link == varied else (1 - share, share, 0.0, 1.0),
                )
            total = _dot(table[base:], tile, starts, length)
            if varied < 0:
                if_present += total
            else:
                by_link[varied] += prior * total
        _mix(worth[base:], worth[base:], tile, prior, starts, length)
    return if_absent, if_present
