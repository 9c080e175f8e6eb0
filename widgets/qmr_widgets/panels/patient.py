"""Which case the panels beside it are about."""

import ipywidgets as widgets

from qmr_lab.observation import names_of

from ..kit.panel import Panel
from ..kit.text import Prose, folded, html
from ..session import State


class PatientPanel(Panel):
    """One line, which opens into the findings."""

    follows = ("kb", "case")

    def build(self) -> list[widgets.Widget]:
        self.line = Prose()
        return [self.line]

    def refresh(self, state: State) -> None:
        case, tables = state.case, state.kb.tables
        truth = "; ".join(names_of(tables.diseases, case, case.diagnoses)) or "no diagnosis given"
        sides = {"Present": case.present, "Absent": case.absent}
        lines = [
            f"{side}: {'; '.join(names_of(tables.findings, case, ids))}."
            for side, ids in sides.items()
            if ids
        ]
        summary = html("<b>{}</b> ({})", case.title or case.id, truth)
        self.line.say(folded(summary, lines) or "The case has no findings yet.")
