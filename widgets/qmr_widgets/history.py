"""Undo and redo for one knowledge base. States are immutable, so a step is a pair of them."""

from dataclasses import dataclass, replace
from time import monotonic
from typing import TYPE_CHECKING

import qmr_lab as qmr

if TYPE_CHECKING:
    from .session import State

PAUSE = 1.0  # seconds. Changes of one number that follow each other more quickly are one step.
MOST_STEPS = 500
MOST_LINKS = 5_000_000  # in all the steps together, so that a large knowledge base keeps fewer
WARM_STEPS = 3  # older steps keep their tables, but not the arrays that follow from them


@dataclass(frozen=True)
class Step:
    before: "State"
    after: "State"

    @property
    def levels(self) -> list[tuple[str, int]]:
        """The levels of the mappings that moved, if nothing else did."""
        old, new = self.before.kb, self.after.kb
        if not same(old.with_settings(mappings=new.mappings), new):
            return []
        return [
            (name, level)
            for name in ("frequency", "imports")
            for level, value in getattr(new.mappings, name).items()
            if value != getattr(old.mappings, name)[level]
        ]


class History:
    """``state`` is the latest with this knowledge base, and ``saved`` what the user last had in a file."""

    def __init__(self, state: "State") -> None:
        self.state, self.saved = state, state.original
        self.done: list[Step] = []
        self.undone: list[Step] = []
        self._open_until = 0.0  # until then, a further change of the same number joins the last step
        self._held = False

    @property
    def unsaved(self) -> bool:
        return not (same(self.state.kb, self.saved) or same(self.state.kb, self.state.original))

    def hold(self, held: bool) -> None:
        """The user has grabbed a slider, or let it go. A drag is one step, however long it takes."""
        self._held, self._open_until = held, 0 if held or not self._open_until else monotonic() + PAUSE

    def record(self, state: "State") -> None:
        step, self.state = Step(self.state, state), state
        if same(step.before.kb, state.kb):
            return
        if self._continues(step):
            step = replace(step, before=self.done.pop().before)
        moved = not same(step.before.kb, state.kb)  # a drag may end where it began
        self.done += [step] * moved
        self.undone, self._open_until = [], moved * (monotonic() + PAUSE)
        del self.done[: -min(MOST_STEPS, 10 + MOST_LINKS // (1 + len(state.kb.links)))]
        if len(self.done) > WARM_STEPS:
            _cool(self.done[-WARM_STEPS - 1].before.kb, state)

    def _continues(self, step: Step) -> bool:
        if not (self.done and self._open_until and (self._held or monotonic() < self._open_until)):
            return False
        last = self.done[-1]
        return last.after == step.before and len(step.levels) == 1 and step.levels == last.levels

    def turn(self, forward: bool) -> Step | None:
        """The step to take for a redo or an undo, if there is one."""
        source, target = (self.undone, self.done) if forward else (self.done, self.undone)
        if not source:
            return None
        target.append(step := source.pop())
        self._open_until = 0
        return step if forward else Step(step.after, step.before)

    def includes(self, kb: qmr.KnowledgeBase) -> bool:
        """Whether the step that made ``kb`` still stands."""
        return any(step.after.kb is kb for step in self.done)


def same(first: qmr.KnowledgeBase, second: qmr.KnowledgeBase) -> bool:
    return first.tables is second.tables and first.settings == second.settings and first.cases == second.cases


def _cool(kb: qmr.KnowledgeBase, now: "State") -> None:
    """Drop cached properties, which an undo computes again."""
    if kb is not now.original:
        vars(kb).pop("network", None)
    if kb.tables not in (now.original.tables, now.kb.tables):
        for name in vars(kb.tables).keys() - {"frames"}:
            del vars(kb.tables)[name]
