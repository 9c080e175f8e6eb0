"""Take a table through a stretch, tile by tile. Threads may share it: each does one ``part`` of so many."""

from ...arrays import Floats
from ..compiled import kernel
from .block import BLOCK
from .masks import PACKED, copy, count, following
from .steps import Steps, Sums, backward, forward
from .stretches import Stretch


@kernel
def onward(
    steps: Steps,
    stretch: Stretch,
    before: Floats,
    shrink: float,
    after: Floats,
    tape: Floats,
    part: int,
    parts: int,
) -> float:
    """Fill in the table after the stretch, from ``shrink`` × the one before. Returns the sum of this part."""
    at, idle, total = stretch.in_turn, count(stretch.idle_before), 0.0
    for source, target in _corners(stretch, part, parts):
        _fetch(tape, before, source, stretch.idle_before, shrink)
        forward(steps, stretch.start, tape, at, idle)
        result = tape[at[-1] :]
        copy(after[target:], len(after) - 1 - stretch.idle_after, result, PACKED, 1.0)
        for entry in range(len(after) >> idle):
            total += result[entry]
    return total


@kernel
def back(
    steps: Steps,
    stretch: Stretch,
    before: Floats,
    shrink: float,
    worth: Floats,
    sums: Sums,
    tape: Floats,
    part: int,
    parts: int,
) -> None:
    """Replace the table before the stretch by its worth, given the ``worth`` of the table after it."""
    at, idle, tile_worth = stretch.in_a_row[:-1], count(stretch.idle_before), tape[stretch.in_a_row[-1] :]
    for source, target in _corners(stretch, part, parts):
        _fetch(tape, before, source, stretch.idle_before, shrink)
        forward(steps, stretch.start, tape, at, idle)
        _fetch(tile_worth, worth, target, stretch.idle_after, 1.0)
        backward(steps, stretch.start, tape, at, idle, tile_worth, sums)
        copy(before[source:], len(before) - 1 - stretch.idle_before, tile_worth, PACKED, shrink)


@kernel
def _corners(stretch: Stretch, part: int, parts: int) -> list[tuple[int, int]]:
    """Where each tile of this part starts, in the tables before and after."""
    corners = [(0, 0)]
    while corners[-1][0] != stretch.idle_before:
        source, target = corners[-1]
        corners.append((following(source, stretch.idle_before), following(target, stretch.idle_after)))
    return corners[len(corners) * part // parts : len(corners) * (part + 1) // parts]


@kernel
def _fetch(tile: Floats, table: Floats, corner: int, idle: int, factor: float) -> None:
    tile[:BLOCK] = 0
    copy(tile, PACKED, table[corner:], len(table) - 1 - idle, factor)
