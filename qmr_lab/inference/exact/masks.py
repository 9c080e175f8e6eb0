"""Bit b of an entry's position says whether the finding at bit b is on. A mask is a set of such bits."""

import numpy as np

from ...arrays import Floats
from .block import kernel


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
def gather(part: Floats, table: Floats, mask: int, factor: float) -> None:
    """Pack the entries whose positions lie within the mask, times a factor."""
    length, at = ~mask & mask + 1, 0
    for start in range(0, 1 << count(mask), length):
        for entry in range(length):
            part[np.uint64(start + entry)] = factor * table[np.uint64(at + entry)]
        at = following(at, mask & -length)


@kernel
def scatter(part: Floats, table: Floats, mask: int, factor: float) -> None:
    """The reverse of ``gather``."""
    length, at = ~mask & mask + 1, 0
    for start in range(0, 1 << count(mask), length):
        for entry in range(length):
            table[np.uint64(at + entry)] = factor * part[np.uint64(start + entry)]
        at = following(at, mask & -length)
