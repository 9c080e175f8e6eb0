"""The cases on offer: a knowledge base's examples, which never change, and the user's own, which are kept."""

from collections import defaultdict
from dataclasses import replace
from itertools import chain, count

import qmr_lab as qmr

from .session import State

NAMELESS = qmr.Case().id


class CaseList:
    """Each knowledge base, as it was opened, has its own list."""

    def __init__(self) -> None:
        self._own: dict[qmr.KnowledgeBase, dict[str, qmr.Case]] = defaultdict(dict)
        self._edited: set[tuple[qmr.KnowledgeBase, str]] = set()
        self._last: State | None = None

    @property
    def unsaved(self) -> bool:
        """Whether any of the user's own cases has findings, and has changed since it was last in a file."""
        return any(not _is_empty(self._own[kb][id_]) for kb, id_ in self._edited)

    def by_id(self, state: State) -> dict[str, qmr.Case]:
        return {case.id: case for case in state.kb.cases} | self._own[state.original]

    def options(self, state: State) -> tuple[tuple[str, str], ...]:
        """Labels and ids: the user's own cases, and then the examples, numbered."""
        own = self._own[state.original].values()
        return (
            *((_label(it), it.id) for it in own if it.id == state.case.id or not _is_empty(it)),
            *((f"{number}. {it.title or it.id}", it.id) for number, it in enumerate(state.kb.cases, 1)),
        )

    def note(self, state: State) -> None:
        """Keep the case in use as it now stands, unless it is an example."""
        own, case, last = self._own[state.original], state.case, self._last
        if case.id in own or case.id not in self.by_id(state):
            own[case.id] = case
            if last and last.kb is state.kb and last.case.id == case.id and last.case != case:
                self._edited.add((state.original, case.id))
        self._last = state

    def add(self, state: State, cases: list[qmr.Case]) -> list[qmr.Case]:
        """List new cases. One whose id belongs to a different case gets a number after it."""
        listed, added = self.by_id(state), []
        for case in cases:
            ids = chain([case.id], (f"{case.id} {number}" for number in count(2)))
            case = next(it for id_ in ids if listed.get(id_, it := replace(case, id=id_)) == it)
            if case.id not in listed:
                listed[case.id] = self._own[state.original][case.id] = case
            added.append(case)
        return added

    def mark_saved(self, state: State) -> None:
        self._edited.discard((state.original, state.case.id))


def _is_empty(case: qmr.Case) -> bool:
    return not (case.present or case.absent)


def _label(case: qmr.Case) -> str:
    return case.title or ("Your own " * (case.id.partition(" ")[0] == NAMELESS) + case.id)
