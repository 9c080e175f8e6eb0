"""Bit b of an entry's position says whether the finding at bit b is on. A mask is a set of such bits."""

import numpy as np

from ...arrays import Floats
from ..compiled import kernel

PACKED = -1  # the mask of every bit, whose positions follow one another


@kernel
def count(mask: int) -> int:
    bits = 0
    while mask:
        bits, mask = bits + 1, mask & mask - 1
    return bits


@kernel
def following(position: int, mask: int) -> int:
    """The next position whose bits are all in the mask, and after the last, 0."""
    return (position - mask) & mask


@kernel
def copy(into: Floats, into_mask: int, source: Floats, source_mask: int, factor: float) -> None:
    """Copy the entries at the positions within one mask to those within another, times a factor.

    One of the two masks must be ``PACKED``. Packing may be done in place.
    """
    mask, to, start = into_mask & source_mask, 0, 0
    length = ~mask & mask + 1  # of a run of neighbours
    for _ in range(1 << count(mask & -length)):
        for entry in range(length):
            into[np.uint64(to + entry)] = factor * source[np.uint64(start + entry)]
        to, start = following(to, into_mask & -length), following(start, source_mask & -length)
