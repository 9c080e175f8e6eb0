"""Run some of a plan's steps, forwards or back. Table i of them lies in the tape from at[i].

The finding that closes next is always at the highest bit. A table smaller than a block is padded with zeros.
"""

from typing import NamedTuple

from ...arrays import Floats, Ints
from ..compiled import kernel
from .block import BLOCK
from .disease import add_slopes, pull, push
from .masks import PACKED, copy

OPEN, CLOSE, DISEASE = 0, 1, 2


class Steps(NamedTuple):
    """Step i turns a table of 2^width[i] entries into one of 2^width[i + 1]."""

    kind: Ints
    item: Ints  # a finding, or a core disease
    width: Ints
    opening_bit: Ints  # by finding; like the next, it counts only the bits of a tile
    link_bit: Ints
    indptr: Ints  # the core's links, by disease
    link: Floats
    prior: Floats
    leak: Floats


class Sums(NamedTuple):
    """What the way back adds up. All are over P(the present findings)."""

    if_absent: Floats  # by core disease: P(the present findings | it is absent)
    if_present: Floats
    by_leak: Floats  # derivatives
    by_link: Floats  # empty unless wanted


@kernel
def forward(steps: Steps, start: int, tape: Floats, at: Ints, idle: int) -> None:
    """A tile's tables lack ``idle`` of the whole table's bits."""
    for step in range(start, start + len(at) - 1):
        table, result = tape[at[step - start] :], tape[at[step - start + 1] :]
        item, size = steps.item[step], 1 << steps.width[step] - idle
        if steps.kind[step] == OPEN:  # nothing has switched it on yet
            result[: max(BLOCK, 2 * size)] = 0
            copy(result, 2 * size - 1 - (1 << steps.opening_bit[item]), table, PACKED, 1.0)
        elif steps.kind[step] == CLOSE:  # it is on already, or its leak switches it on now
            result[:BLOCK], on, leak = 0, table[size // 2 :], steps.leak[item]
            for entry in range(size // 2):
                result[entry] = on[entry] + leak * table[entry]
        else:
            own = slice(steps.indptr[item], steps.indptr[item + 1])
            push(result, table, size, steps.prior[item], steps.link_bit[own], steps.link[own])


@kernel
def backward(steps: Steps, start: int, tape: Floats, at: Ints, idle: int, worth: Floats, sums: Sums) -> None:
    """``worth`` holds, for each entry of the last table, the derivative of log P(findings) by that entry."""
    for step in range(start + len(at) - 2, start - 1, -1):
        table, spare = tape[at[step - start] :], tape[at[step - start + 1] :]
        item, size = steps.item[step], 1 << steps.width[step] - idle
        if steps.kind[step] == OPEN:  # before it, the "off" half was all that there was
            copy(worth, PACKED, worth, 2 * size - 1 - (1 << steps.opening_bit[item]), 1.0)
        elif steps.kind[step] == CLOSE:
            on, leak, total = worth[size // 2 :], steps.leak[item], 0.0
            for entry in range(size // 2):
                total += worth[entry] * table[entry]
                on[entry], worth[entry] = worth[entry], leak * worth[entry]
            sums.by_leak[item] += total
        else:
            own = slice(steps.indptr[item], steps.indptr[item + 1])
            prior, bits, links = steps.prior[item], steps.link_bit[own], steps.link[own]
            if len(sums.by_link):
                add_slopes(sums.by_link[own], worth, spare, table, size, prior, bits, links)
            if_absent, if_present = pull(worth, spare, table, size, prior, bits, links)
            sums.if_absent[item] += if_absent
            sums.if_present[item] += if_present
