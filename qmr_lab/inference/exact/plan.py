"""The steps of a sweep, and what they will cost, known before any table is made."""

from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np

from ...arrays import Floats, Ints
from ..core import Core
from .order import greedy_order, improved_order, schedule
from .tiles import LARGE_TILE_BITS

OPEN, CLOSE, DISEASE = 0, 1, 2
HOPELESS = 32  # bits. From here no search brings a table within reach.
SEARCH_LIMIT = 2e9  # the work beyond which a longer search is no longer worth the wait
TAPE = 2**19  # entries (4 MB) kept for the way back. More would save work, but fresh memory costs more.


class Steps(NamedTuple):
    """Step i turns a table of 2^width[i] entries into one of 2^width[i + 1]."""

    kind: Ints
    item: Ints  # a finding, or a core disease
    width: Ints
    closing_bit: Ints  # by finding
    indptr: Ints  # the core's links, by disease
    link_bit: Ints
    link: Floats
    prior: Floats
    leak: Floats


@dataclass(frozen=True, eq=False)
class Plan:
    """``width`` is the widest table in bits, and ``work`` the table entries visited on the way forward."""

    core: Core
    width: int
    work: float
    moments: tuple[Ints, Ints, Ints, Ints] | None = None  # from ``schedule``; None if it is hopeless

    @cached_property
    def steps(self) -> Steps:
        assert self.moments is not None
        (opens, closes, when, widths), links = self.moments, self.core.links
        counts = [len(opens), len(closes), len(when)]
        moment = np.concatenate([opens, closes, when])
        order = np.argsort(moment, kind="stable")
        # A finding opens as the highest bit, and sinks by one whenever an older finding closes.
        is_open = (opens <= np.arange(len(widths))[:, None]) & (np.arange(len(widths))[:, None] < closes)
        bit = (is_open[:, np.argsort(opens)].cumsum(axis=1, dtype=np.int8) - 1)[
            :, np.argsort(np.argsort(opens))
        ]
        return Steps(
            kind=np.repeat([OPEN, CLOSE, DISEASE], counts)[order],
            item=np.concatenate([np.arange(count) for count in counts])[order],
            width=np.append(0, widths[moment[order]]),
            closing_bit=bit[closes - 1, np.arange(len(closes))].astype(np.int64),
            indptr=links.indptr.astype(np.int64),
            link_bit=bit[np.repeat(when, np.diff(links.indptr)), links.indices].astype(np.int64),
            link=links.data,
            prior=self.core.prior,
            leak=self.core.leak,
        )

    @cached_property
    def ends(self) -> Ints:
        """Where each table would start and the last would end, if all were kept in a row."""
        return np.append(0, np.cumsum(1 << self.steps.width))

    @property
    def tape(self) -> int:
        """The entries set aside for tables: at least two. Those that do not fit are computed again."""
        return max(2 << self.width, min(int(self.ends[-1]), TAPE))

    @property
    def bytes(self) -> float:
        """The tape, a table for the way back, a checkpoint for each halving of the steps, and two tiles."""
        if self.moments is None:
            return np.inf
        halvings = np.ceil(np.log2(self.ends[-1] / self.tape) + 1) if self.ends[-1] > self.tape else 0
        tile = 2 ** min(self.width, max(LARGE_TILE_BITS, np.diff(self.core.links.indptr).max(initial=0)))
        return float(8 * (self.tape + (1 + halvings) * 2**self.width + 2 * tile))


def plan_of(core: Core) -> Plan:
    """The same case always gets the same plan."""
    indptr, findings = core.links.indptr.astype(np.int64), core.links.indices.astype(np.int64)
    if (width := int(np.diff(indptr).max(initial=0))) >= HOPELESS:
        return Plan(core, width, np.inf)
    order = greedy_order(indptr, findings, len(core.leak))
    if (width := int(schedule(order, indptr, findings)[-1].max(initial=0))) >= HOPELESS:
        return Plan(core, width, np.inf)
    order = improved_order(order, indptr, findings, SEARCH_LIMIT, np.random.default_rng(0))
    work, opens, closes, when, widths = schedule(order, indptr, findings)
    return Plan(core, int(widths.max(initial=0)), work, (opens, closes, when, widths))
