"""Switch a patient's findings between present, absent and unknown."""

from collections.abc import Sequence

import ipywidgets as widgets
import traitlets

import qmr_lab as qmr
from qmr_lab.observation import with_ids

from ..kit.layout import row
from ..kit.panel import Panel
from ..kit.text import Prose
from ..session import State

STATES = {"Present": "present", "Absent": "absent", "Unknown": ""}


class FindingSwitches(widgets.Box):
    """Mark the case's findings, and some ``more``, present, absent or unknown. The ``value`` is the case."""

    value = traitlets.Instance(qmr.Case)

    def __init__(self, kb: qmr.KnowledgeBase, case: qmr.Case, more: Sequence[str] = ()) -> None:
        case = with_ids(kb.network, case)
        findings = dict.fromkeys([*case.present, *case.absent, *map(kb.tables.findings.resolve, more)])
        self.switches = {finding: self._switch(finding) for finding in findings}
        rows = [row(Prose(kb.findings["name"][id_]), switch) for id_, switch in self.switches.items()]
        super().__init__(rows, _dom_classes=["qmr-stack", "qmr-switches"])
        self.value = case

    @traitlets.observe("value")
    def _follow(self, change: traitlets.Bunch) -> None:
        states = dict.fromkeys(change.new.present, "present") | dict.fromkeys(change.new.absent, "absent")
        for finding, switch in self.switches.items():
            switch.value = states.get(finding, "")

    def _switch(self, finding: str) -> widgets.ToggleButtons:
        def mark(change: traitlets.Bunch) -> None:
            self.value = self.value.marked(finding, change.new)

        switch = widgets.ToggleButtons(options=STATES, value="")
        switch.observe(mark, "value")
        return switch


class SwitchesPanel(Panel):
    """The switches for a session's case, so that they drive the workbench's panels."""

    follows = ("case",)

    def build(self) -> list[widgets.Widget]:
        start = self.session.case
        self.findings = FindingSwitches(self.session.kb, start)
        self.on(self.findings, lambda case: self.session.update(case=case))
        self.reset = self.button(
            "Reset", lambda: self.session.update(case=start), "Back to the lesson's patient"
        )
        return [self.findings, row(self.reset)]

    def refresh(self, state: State) -> None:
        self.findings.value = state.case
