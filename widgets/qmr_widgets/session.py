"""The one observable state that panels share. Panels never call each other: they change it and follow it."""

import os
from collections.abc import Callable, Collection
from dataclasses import asdict, dataclass, field, replace
from functools import lru_cache
from threading import Lock
from typing import Any

import qmr_lab as qmr
from qmr_lab.knowledge.builtin import BUILT_IN
from qmr_lab.observation import with_ids

KB_VARIABLE = "QMR_LAB_KB"  # how ``qmr-lab serve --kb`` reaches its kernels


@dataclass(frozen=True)
class State:
    """A snapshot, safe to hand to another thread."""

    kb: qmr.KnowledgeBase
    original: qmr.KnowledgeBase  # as it was opened, before any edit
    case: qmr.Case  # by ids
    seed: int = 0
    scoring: qmr.Scoring = field(default_factory=qmr.Scoring)  # INTERNIST-1's weights


class Session:
    """Starts on the given knowledge base and case, or on the default one and its first example."""

    def __init__(
        self, kb: qmr.KnowledgeBase | str | os.PathLike[str] | None = None, case: qmr.Case | None = None
    ) -> None:
        self._followers: list[tuple[Collection[str], Callable[[], None]]] = []
        self._diagnose = lru_cache(maxsize=16)(qmr.diagnose)
        self._reference_lock = Lock()
        self.state = _opened(kb or os.environ.get(KB_VARIABLE) or BUILT_IN[0], case)

    @property
    def kb(self) -> qmr.KnowledgeBase:
        return self.state.kb

    @property
    def case(self) -> qmr.Case:
        return self.state.case

    def follow(self, fields: Collection[str], follower: Callable[[], None]) -> None:
        """Call ``follower`` once after each update that changes any of these fields of the state."""
        self._followers.append((fields, follower))

    def update(self, **changes: Any) -> None:
        """Change fields of the state together. A case that does not fit is refused, and nothing changes."""
        if "case" in changes:
            changes["case"] = with_ids(changes.get("kb", self.kb).network, changes["case"])
        changed = {name for name, value in changes.items() if value != getattr(self.state, name)}
        self.state = replace(self.state, **changes)
        for fields, follower in list(self._followers):
            if changed.intersection(fields):
                follower()

    def open(self, kb: qmr.KnowledgeBase | str | os.PathLike[str], case: qmr.Case | None = None) -> None:
        """Move to another knowledge base, with this case or its first example."""
        opened = _opened(kb, case)
        self.update(kb=opened.kb, original=opened.original, case=opened.case)

    def result(self, state: State, method: str = "auto") -> qmr.Result:
        """The state's diagnosis, computed once however many panels ask."""
        if method == "internist":
            return self._diagnose(state.kb, state.case, method, **asdict(state.scoring))
        if method != "auto":
            return self._diagnose(state.kb, state.case, method, state.seed)
        with self._reference_lock:  # it can be slow: a second panel waits for it, and does not repeat it
            return self._diagnose(state.kb, state.case, method, state.seed)


def _opened(kb: qmr.KnowledgeBase | str | os.PathLike[str], case: qmr.Case | None) -> State:
    kb = kb if isinstance(kb, qmr.KnowledgeBase) else qmr.load_kb(kb)
    return State(kb, kb, with_ids(kb.network, case or next(iter(kb.cases), qmr.Case())))
