"""What the consultant's panels share: how they ask the library, and which disease is in focus."""

from collections.abc import Callable
from typing import Any

import pandas as pd

import qmr_lab as qmr

from ..kit.chart import Chart
from ..kit.panel import Panel
from ..kit.picker import Picker
from ..kit.table import Column, Table
from ..kit.text import Prose, percent
from ..session import State

PROBABILITY = Column("Probability", percent, bar=True)
REPORTED = "In this knowledge base a finding's chance is that a written case reports it, so it is small."


def bits(information: float) -> str:
    return "<0.01" if 0 < information < 0.01 else f"{information:.2f}"


def ask(question: Callable[..., Any], state: State, *more: Any, **options: Any) -> Any:
    """Call a function of the consultant on the state's case, with its assumptions and seed."""
    return question(state.kb, state.case, *more, assume=state.assumed, seed=state.seed, **options)


def in_focus(state: State) -> tuple[str, str]:
    """The id and name of the disease that the user chose, or else of the leader."""
    diseases = state.kb.diseases
    disease = state.focus if state.focus in diseases.index else ask(qmr.differential, state).ranking.index[0]
    return disease, diseases.at[disease, "name"]


def named(table: pd.DataFrame, ids: Any) -> pd.DataFrame:
    """The names of those of these ids that the table still has."""
    return table.loc[[id_ for id_ in ids if id_ in table.index], ["name"]]


class ConsultingPanel(Panel):
    """``answers`` are the widgets that ``draw`` fills. They are emptied when it fails."""

    follows: tuple[str, ...] = ("kb", "case", "seed", "assumed")
    answers: tuple[Table | Chart | Prose, ...] = ()

    def focus_on(self, disease: str) -> None:
        self.session.update(focus=disease)

    def disease_search(self, prompt: str, on_pick: Callable[[str], object] | None = None) -> Picker:
        return Picker(prompt, lambda: self.session.kb.tables.diseases, self.action(on_pick or self.focus_on))

    def clear(self) -> None:
        for widget in self.answers:
            widget.say() if isinstance(widget, Prose) else widget.show()
