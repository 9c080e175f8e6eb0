"""The cases on offer: those that were given, which never change, and the user's own, which are kept."""

from collections import Counter, defaultdict
from contextlib import suppress
from dataclasses import replace
from itertools import chain, count

import qmr_lab as qmr
from qmr_lab.knowledge.cascade import carried
from qmr_lab.knowledge.tables import Tables
from qmr_lab.observation import with_ids

from .session import State

NAMELESS = qmr.Case().id
Choice = tuple[bool, str]  # whether a case is the user's own, and its id


class CaseList:
    """Each knowledge base, as it was opened, has its own list. An edit of a given case is a copy of it."""

    def __init__(self) -> None:
        # Each case stays in the words of the tables that it was written for, so an undo loses nothing.
        self._own: dict[qmr.KnowledgeBase, dict[str, tuple[qmr.Case, Tables]]] = defaultdict(dict)
        self.unsaved: set[tuple[qmr.KnowledgeBase, str]] = set()

    def get(self, state: State, choice: Choice) -> qmr.Case:
        is_own, id_ = choice
        if not is_own:
            return _given(state)[id_]
        case, tables = self._own[state.original][id_]
        return carried([case], tables, state.kb.tables)[0]

    def keep(self, state: State) -> Choice:
        """Where the case in use is on the list. It is put there as it now stands, unless it was given so."""
        own, given, case = self._own[state.original], _given(state), state.case
        for choice, listed in (((False, case.id), given), ((True, case.id), own)):
            with suppress(qmr.QmrError):
                if case.id in listed and with_ids(state.kb.network, self.get(state, choice)) == case:
                    return choice
        self.mark_saved(state)
        if case.id in own and case.id not in given and not _is_empty(case):
            self.unsaved.add((state.original, case.id))
        own[case.id] = case, state.kb.tables
        return True, case.id

    def options(self, state: State, chosen: Choice) -> tuple[tuple[str, Choice], ...]:
        """The user's own cases, any that was opened from the cohort, and then the examples, numbered."""
        given, labels, seen = _given(state), {}, Counter[str]()
        for id_, (case, _) in self._own[state.original].items():
            if chosen == (True, id_) or not _is_empty(case):
                seen[label := _label(case) + " (edited)" * (id_ in given)] += 1
                mark = "● " * ((state.original, id_) in self.unsaved)
                labels[True, id_] = mark + label + f" ({seen[label]})" * (seen[label] > 1)
        labels.setdefault(chosen, _label(state.case))
        examples = {(False, it.id): f"{number}. {_label(it)}" for number, it in enumerate(state.kb.cases, 1)}
        others = {choice: label for choice, label in labels.items() if choice not in examples}
        return tuple((label, choice) for choice, label in (others | examples).items())

    def add(self, state: State, cases: list[qmr.Case]) -> list[qmr.Case]:
        """List new cases. One whose id belongs to a different case gets a number after it."""
        own, added = self._own[state.original], []
        listed = _given(state) | {id_: case for id_, (case, _) in own.items()}
        for case in cases:
            ids = chain([case.id], (f"{case.id} {number}" for number in count(2)))
            case = next(it for id_ in ids if listed.get(id_, it := replace(case, id=id_)) == it)
            if case.id not in listed:
                listed[case.id], own[case.id] = case, (case, state.kb.tables)
            added.append(case)
        return added

    def mark_saved(self, state: State) -> None:
        self.unsaved.discard((state.original, state.case.id))


def _given(state: State) -> dict[str, qmr.Case]:
    return {case.id: case for case in (*state.cohort_in_use.cases, *state.kb.cases)}


def _is_empty(case: qmr.Case) -> bool:
    return not (case.present or case.absent)


def _label(case: qmr.Case) -> str:
    return case.title or ("Your own " * (case.id.partition(" ")[0] == NAMELESS) + case.id)
