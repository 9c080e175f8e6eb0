"""Update links or priors from the cohort, and see the proposal before accepting it."""

import ipywidgets as widgets
import pandas as pd

import qmr_lab as qmr
from qmr_lab.formats.tables import table_bytes
from qmr_lab.formats.text import File
from qmr_lab.tuning.updating import LINK_WEIGHT, PRIOR_WEIGHT

from ..charts.updates import shift_chart
from ..kit.chart import Chart
from ..kit.files import Download
from ..kit.layout import row
from ..kit.panel import Panel
from ..kit.text import Prose, bullets
from ..session import State

WEIGHTS = {"links": LINK_WEIGHT, "priors": PRIOR_WEIGHT}
CAUTIONS = {
    "links": "Records that mention a finding more often when it is present will push links up.",
    "priors": "The cases must be a fair sample of your patients, not a selection.",
}
HOW = (
    "Each number in the knowledge base is a Beta prior, which the cohort's cases update. Judge the result on "
    "other cases. {}"
)
KEY = "Largest changes first, with how often each was seen. Grey: now. Blue: updated, with its 95% interval."
SHOWN = 7


class UpdatesPanel(Panel):
    """The same cases never count twice: once accepted, an update is offered again only after its undo."""

    follows = ("kb", "cohort")

    def build(self) -> list[widgets.Widget]:
        self._proposal: tuple[State, str, pd.DataFrame] | None = None
        self._accepted: list[tuple[str, set[tuple[object, ...]], qmr.KnowledgeBase]] = []
        self.kind = widgets.ToggleButtons(options=[(kind.capitalize(), kind) for kind in WEIGHTS])
        self.weights = {
            kind: widgets.FloatText(weight, description="A number is worth (cases)", step=1)
            for kind, weight in WEIGHTS.items()
        }
        self.complete = widgets.Checkbox(
            description="A finding that a case does not list was absent", indent=False
        )
        for control in (self.kind, *self.weights.values(), self.complete):
            self.on(control, lambda _: self.redraw())
        self.accept = self.button("Accept", self._accept)
        self.accept.button_style = "primary"
        self.download = Download("Download the list", self.action(self._file))
        self.how, self.key, self.notes = Prose(kind="hint"), Prose(kind="hint"), Prose(kind="note")
        self.chart = Chart(shift_chart)
        return [
            self.how,
            row(self.kind, *self.weights.values(), self.complete),
            row(self.accept, self.download),
            self.notes,
            self.key,
            self.chart,
        ]

    def refresh(self, state: State) -> None:
        kind = self.kind.value
        for control, own in [(self.complete, "links"), *zip(self.weights.values(), WEIGHTS, strict=True)]:
            control.layout.display = None if own == kind else "none"
        self.how.say(HOW.format(CAUTIONS[kind]))
        self.accept.disabled = True

    def draw(self, state: State) -> None:
        kind, cohort = self.kind.value, state.cohort_in_use
        if self._counted(kind, state):
            self.clear()
            self.notes.say(f"The {kind} already include cases of this cohort. Undo takes them out again.")
            return
        cases, weight, diagnosis_map = cohort.cases, self.weights[kind].value, cohort.diagnosis_map
        updates = (
            qmr.link_updates(state.kb, cases, weight, self.complete.value, diagnosis_map)
            if kind == "links"
            else qmr.prior_updates(state.kb, cases, weight, diagnosis_map)
        )
        self._proposal = state, kind, updates
        self.accept.description, self.accept.disabled = f"Update {len(updates):,} {kind}", updates.empty
        self.notes.say(bullets(updates.attrs["notes"]))
        self.key.say(KEY if len(updates) else "No case lists a finding in the profile of its diagnosis.")
        self.chart.show(updates.head(SHOWN))

    def clear(self) -> None:
        self._proposal, self.accept.description = None, "Accept"
        self.chart.show()
        self.key.say()
        self.notes.say()

    def _counted(self, kind: str, state: State) -> bool:
        marks, history = _marks(state), self.session.history
        return any(own == kind and marks & used and history.includes(kb) for own, used, kb in self._accepted)

    def _accept(self) -> None:
        if self._proposal and self._proposal[0].kb is self.session.kb:
            state, kind, updates = self._proposal
            self._accepted.append((kind, _marks(state), kb := qmr.with_updates(state.kb, updates)))
            self.session.update(kb=kb)

    def _file(self) -> File | None:
        return self._proposal and File("updates.csv", table_bytes(self._proposal[2], ".csv"))


def _marks(state: State) -> set[tuple[object, ...]]:
    """What tells each case from others, whatever has been edited since."""
    return {(case.id, case.age, case.sex, *case.present) for case in (state.cohort or state.original).cases}
