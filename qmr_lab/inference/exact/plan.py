"""The steps of a sweep, and what they will cost, known before any table is made."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from ...arrays import Ints
from ..core import Core
from .order import greedy_order, improved_order, schedule
from .steps import CLOSE, DISEASE, OPEN, Steps
from .stretches import Stretch, cut

HOPELESS = 32  # bits. From here no search brings a table within reach.
SEARCH_LIMIT = 1e10  # the work beyond which a longer search is no longer worth the wait
KEPT = 2**22  # entries (32 MB) stored for the way back. More would save work, but fresh memory costs more.


@dataclass(frozen=True, eq=False)
class Plan:
    """``width`` is the widest table in bits, and ``work`` the table entries visited on the way forward."""

    core: Core
    width: int
    work: float
    moments: tuple[Ints, Ints, Ints, Ints] | None = None  # from ``schedule``; None if it is hopeless

    @cached_property
    def route(self) -> tuple[Steps, list[Stretch]]:
        assert self.moments is not None
        (opens, closes, when, widths), links = self.moments, self.core.links
        counts = [len(opens), len(closes), len(when)]
        moment = np.concatenate([opens, closes, when])
        order = np.argsort(moment, kind="stable")
        # The later a finding closes, the lower its bit.
        now, last_first = np.arange(len(widths))[:, None], np.argsort(-closes)
        is_open = (opens <= now) & (now < closes)
        bit = (is_open[:, last_first].cumsum(axis=1, dtype=np.int8) - 1)[:, np.argsort(last_first)]
        steps = Steps(
            kind=np.repeat([OPEN, CLOSE, DISEASE], counts)[order],
            item=np.concatenate([np.arange(count) for count in counts])[order],
            width=np.append(0, widths[moment[order]]),
            opening_bit=bit[opens, np.arange(len(opens))].astype(np.int64),
            link_bit=bit[np.repeat(when, np.diff(links.indptr)), links.indices].astype(np.int64),
            indptr=links.indptr.astype(np.int64),
            link=links.data,
            prior=self.core.prior,
            leak=self.core.leak,
        )
        return cut(steps, self.core.leak + links @ steps.prior)

    @cached_property
    def ends(self) -> Ints:
        """Where the tables between stretches would start and end, if all were kept in a row."""
        steps, stretches = self.route
        return np.cumsum([0, 1, *(1 << steps.width[stretch.stop] for stretch in stretches)])

    @cached_property
    def kept(self) -> int:
        """The entries of neighbouring tables that are stored at one time."""
        return max(KEPT, 2 * int(np.diff(self.ends).max()))

    @property
    def tape(self) -> int:
        """The entries in which a thread works on a tile."""
        return max((stretch.tape for stretch in self.route[1]), default=0)

    @property
    def bytes(self) -> float:
        """Two tapes, and every table or else those kept, one for each halving of the rest, and a worth."""
        if self.moments is None:
            return np.inf
        checkpoints = np.ceil(np.log2(max(1, self.ends[-1] / self.kept))) + 2
        return 8.0 * (2 * self.tape + min(self.ends[-1], self.kept + checkpoints * np.diff(self.ends).max()))


def plan_of(core: Core, most_work: float = np.inf) -> Plan:
    """The same case always gets the same plan. The search is short if only a little work is allowed."""
    indptr, findings = core.links.indptr.astype(np.int64), core.links.indices.astype(np.int64)
    if (width := int(np.diff(indptr).max(initial=0))) >= HOPELESS:
        return Plan(core, width, np.inf)
    order = greedy_order(indptr, findings, len(core.leak))
    if (width := int(schedule(order, indptr, findings)[-1].max(initial=0))) >= HOPELESS:
        return Plan(core, width, np.inf)
    order = improved_order(order, indptr, findings, min(most_work, SEARCH_LIMIT), np.random.default_rng(0))
    work, opens, closes, when, widths = schedule(order, indptr, findings)
    return Plan(core, int(widths.max(initial=0)), work, (opens, closes, when, widths))
