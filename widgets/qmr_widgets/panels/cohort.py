"""The labelled cases in use: the knowledge base's own, uploaded or simulated."""

from dataclasses import replace

import ipywidgets as widgets

import qmr_lab as qmr
from qmr_lab.formats.cases import cases_text, read_cases
from qmr_lab.formats.diagnosis_maps import DiagnosisMap, read_diagnosis_map
from qmr_lab.formats.text import File
from qmr_lab.tuning.cohort import Cohort, labelled

from ..kit.files import Download, Upload
from ..kit.layout import row
from ..kit.panel import Panel
from ..kit.text import Prose
from ..session import OWN_CASES, State

TABLES = ".csv,.tsv,.txt,.xlsx"


class CohortPanel(Panel):
    """Every set of cases that has been in use stays on offer, and the last diagnosis map serves them all."""

    heading = "Labelled cases"
    follows = ("kb", "cohort")

    def build(self) -> list[widgets.Widget]:
        self._offered: dict[str, Cohort] = {}
        self._map: DiagnosisMap = {}
        self.choice = self.on(widgets.Dropdown(tooltip="Labelled cases"), self._choose)
        self.upload = Upload("Upload cases…", f".json,.jsonl,.zip,{TABLES}", self.action(self._receive))
        self.upload_map = Upload("Diagnosis map…", TABLES, self.action(self._receive_map))
        self.download = Download(
            "Save",
            self.action(
                lambda: File("cases.jsonl", cases_text(self.session.state.cohort_in_use.cases).encode())
            ),
        )
        self.count = widgets.IntText(200, step=100, tooltip="Cases to simulate")
        self.diseases = widgets.Dropdown(
            options=[("1 disease each", (1,)), ("1 or 2 each", (1, 2)), ("1 to 3 each", (1, 2, 3))],
            tooltip="Diseases in a simulated case",
        )
        self.simulate = self.button(
            "Simulate", self._simulate, "Draw cases from the knowledge base as it is now"
        )
        self.summary = Prose(kind="hint")
        return [
            self.choice,
            self.summary,
            row(self.upload, self.upload_map, self.download),
            row(self.simulate, self.count, self.diseases),
        ]

    def refresh(self, state: State) -> None:
        if state.cohort:
            self._offered[state.cohort.name] = state.cohort
        self.choice.options = list(dict.fromkeys([OWN_CASES, *self._offered]))
        self.choice.value = state.cohort.name if state.cohort else OWN_CASES

    def draw(self, state: State) -> None:
        cohort = state.cohort_in_use
        if not any(case.diagnoses for case in cohort.cases):
            self.summary.say("No case here has a diagnosis. Upload some that do, or simulate them.")
            return
        cases = labelled(state.kb, cohort.cases, cohort.diagnosis_map)
        usable = [it for it in cases if not it.problem]
        diagnoses = len({disease for it in usable for disease in it.truth})
        words = [f"{len(usable):,} of {len(cases):,} cases usable, with {diagnoses:,} different diagnoses."]
        if cohort.diagnosis_map:
            words.append(f"The map has {len(cohort.diagnosis_map):,} diagnoses.")
        elif any(it.case.diagnoses and not it.truth for it in cases):
            words.append("Some diagnoses are not in the knowledge base: a diagnosis map can translate them.")
        if not usable:
            words.append("Or are these cases meant for another knowledge base?")
        self.summary.say(" ".join(words))

    def _choose(self, name: str) -> None:
        if name == OWN_CASES and not self._map:
            self.session.update(cohort=None)
        else:
            self._use(
                Cohort(OWN_CASES, tuple(self.session.kb.cases)) if name == OWN_CASES else self._offered[name]
            )

    def _use(self, cohort: Cohort) -> None:
        self.session.update(cohort=replace(cohort, diagnosis_map=self._map))

    def _receive(self, file: File) -> None:
        self._use(Cohort(file.name, tuple(read_cases(file))))

    def _receive_map(self, file: File) -> None:
        self._map = read_diagnosis_map(file)
        self._choose(self.choice.value)

    def _simulate(self) -> None:
        """Each click draws other cases."""
        state, count, diseases = self.session.state, self.count.value, self.diseases.value
        seed = state.seed + len(self._offered)

        def simulate() -> None:
            cases = qmr.simulate_cases(state.kb, count, diseases=diseases, seed=seed)
            self._use(Cohort(f"Simulated, seed {seed}", tuple(cases)))

        self.in_background(simulate)
