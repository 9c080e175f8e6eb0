"""The one observable state that panels share. Panels never call each other: they change it and follow it."""

import os
from collections.abc import Callable, Collection, Mapping
from dataclasses import asdict, dataclass, field, replace
from functools import lru_cache
from threading import Lock
from typing import Any

import qmr_lab as qmr
from qmr_lab.knowledge.builtin import BUILT_IN
from qmr_lab.knowledge.cascade import carried
from qmr_lab.knowledge.tables import Tables
from qmr_lab.observation import with_ids
from qmr_lab.tuning.cohort import Cohort

from .history import History

OWN_CASES = "The knowledge base's own cases"
KB_VARIABLE = "QMR_LAB_KB"  # how ``qmr-lab serve --kb`` reaches its kernels


@dataclass(frozen=True)
class State:
    """A snapshot, safe to hand to another thread."""

    kb: qmr.KnowledgeBase
    original: qmr.KnowledgeBase  # as it was opened, before any edit
    case: qmr.Case  # by ids
    seed: int = 0
    scoring: qmr.Scoring = field(default_factory=qmr.Scoring)  # INTERNIST-1's weights
    cohort: Cohort | None = None  # the labelled cases to tune on; None means the knowledge base's own
    saves: int = 0  # downloads of a knowledge base so far
    # The consultation. It starts afresh with each patient.
    steps: tuple[str, ...] = ()  # the findings added since the case was opened, in order
    assumed: Mapping[str, bool] = field(default_factory=dict)  # diseases taken as present or absent
    proposed: tuple[str, ...] = ()  # the diagnoses that the user puts forward
    focus: str = ""  # the disease under discussion; "" for the leader

    @property
    def cohort_in_use(self) -> Cohort:
        return self.cohort_for(self.kb) or Cohort(OWN_CASES, tuple(self.kb.cases))

    def cohort_for(self, kb: qmr.KnowledgeBase) -> Cohort | None:
        """``cohort`` stays as it was given. This is it in the words of one version of the knowledge base."""
        return self.cohort and _worded(self.cohort, self.original.tables, self.kb.tables, kb.tables)


class Session:
    """Starts on the given knowledge base and case, or on the default one and its first example."""

    def __init__(
        self, kb: qmr.KnowledgeBase | str | os.PathLike[str] | None = None, case: qmr.Case | None = None
    ) -> None:
        self._followers: list[tuple[Collection[str], Callable[[], object]]] = []
        self._diagnose = lru_cache(maxsize=16)(qmr.diagnose)
        self._reference_lock = Lock()
        self.state = _opened(kb or os.environ.get(KB_VARIABLE) or BUILT_IN[0], case)
        self._histories = {self.state.original: History(self.state)}

    @property
    def kb(self) -> qmr.KnowledgeBase:
        return self.state.kb

    @property
    def case(self) -> qmr.Case:
        return self.state.case

    @property
    def history(self) -> History:
        """Each knowledge base that was opened has its own."""
        return self._histories[self.state.original]

    @property
    def unsaved(self) -> list[qmr.KnowledgeBase]:
        """The edited knowledge bases, in use or left, that are in no file yet."""
        return [history.state.kb for history in self._histories.values() if history.unsaved]

    def follow(self, fields: Collection[str], follower: Callable[[], object]) -> None:
        """Call ``follower`` once after each update that changes any of these fields of the state."""
        self._followers.append((fields, follower))

    def update(self, **changes: Any) -> None:
        """Change fields of the state together. A case that does not fit is refused, and nothing changes."""
        if "case" in changes:
            changes["case"] = with_ids(changes.get("kb", self.kb).network, changes["case"])
        if changes.get("original", self.state.original) is not self.state.original:
            changes.setdefault("cohort", None)  # another knowledge base starts on its own cases
        elif "kb" in changes:
            changes.setdefault("case", self._case_for(changes["kb"]))
        state = self._with(changes)
        self._histories.setdefault(state.original, History(state)).record(state)
        self._move_to(state)

    def undo(self) -> None:
        """Take back the last change of the knowledge base, and what it did to the case."""
        self._turn(forward=False)

    def redo(self) -> None:
        self._turn(forward=True)

    def mark_saved(self) -> None:
        """Note that the knowledge base is now in a file."""
        self.history.saved = self.kb
        self.update(saves=self.state.saves + 1)

    def _turn(self, forward: bool) -> None:
        if step := self.history.turn(forward):
            case = step.after.case if self.case == step.before.case else self._case_for(step.after.kb)
            self.history.state = self._with({"kb": step.after.kb, "case": case})
            self._move_to(self.history.state)

    def _case_for(self, kb: qmr.KnowledgeBase) -> qmr.Case:
        return carried([self.case], self.kb.tables, kb.tables)[0]

    def _with(self, changes: dict[str, Any]) -> State:
        return replace(self.state, **_consultation(self.state, replace(self.state, **changes)) | changes)

    def _move_to(self, state: State) -> None:
        changed = {name for name, value in vars(state).items() if value != getattr(self.state, name)}
        self.state = state
        for fields, follower in list(self._followers):
            if changed.intersection(fields):
                follower()

    def open(self, kb: qmr.KnowledgeBase | str | os.PathLike[str], case: qmr.Case | None = None) -> None:
        """Move to another knowledge base, with this case or its first example."""
        opened = _opened(kb, case)
        self.update(kb=opened.kb, original=opened.original, case=opened.case)

    def return_to(self, original: qmr.KnowledgeBase) -> None:
        """Go back to a knowledge base that was opened, with its edits, cases and consultation as left."""
        left = vars(self._histories[original].state)
        self.update(
            **{
                name: left[name]
                for name in ("kb", "original", "case", "cohort", "steps", "assumed", "proposed")
            }
        )

    def result(self, state: State, method: str = "auto") -> qmr.Result:
        """The state's diagnosis, computed once however many panels ask."""
        if method == "internist":
            return self._diagnose(state.kb, state.case, method, **asdict(state.scoring))
        if method != "auto":
            return self._diagnose(state.kb, state.case, method, state.seed)
        with self._reference_lock:  # it can be slow: a second panel waits for it, and does not repeat it
            return self._diagnose(state.kb, state.case, method, state.seed)


@lru_cache(maxsize=4)
def _worded(cohort: Cohort, original: Tables, edited: Tables, wanted: Tables) -> Cohort:
    """The cohort's terms may be those of the original tables, or of the edited ones."""
    cases = carried(carried(cohort.cases, original, wanted), edited, wanted)
    return cohort if cases is cohort.cases else replace(cohort, cases=tuple(cases))


def _opened(kb: qmr.KnowledgeBase | str | os.PathLike[str], case: qmr.Case | None) -> State:
    kb = kb if isinstance(kb, qmr.KnowledgeBase) else qmr.load_kb(kb)
    return State(kb, kb, with_ids(kb.network, case or next(iter(kb.cases), qmr.Case())))


def _consultation(old: State, new: State) -> dict[str, Any]:
    """What becomes of the consultation when the case or the knowledge base changes."""
    same_diseases = new.kb.tables is old.kb.tables or new.kb.diseases.index.equals(old.kb.diseases.index)
    emptied = new.case == qmr.Case() != old.case
    if new.original is not old.original or new.case.id != old.case.id or emptied or not same_diseases:
        return {"steps": (), "assumed": {}, "proposed": (), "focus": ""}
    before, after = ([*state.case.present, *state.case.absent] for state in (old, new))
    added = [finding for finding in after if finding not in before]
    return {"steps": (*(step for step in old.steps if step in after), *added)}
