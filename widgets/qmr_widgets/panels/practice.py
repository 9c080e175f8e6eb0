"""Work up a hidden patient, commit to probabilities, and get a score."""

from dataclasses import replace

import ipywidgets as widgets

import qmr_lab as qmr

from ..kit.layout import columns, row, stack
from ..kit.panel import Panel
from ..kit.picker import Picker
from ..kit.table import Column, Table
from ..kit.text import Prose, html, percent
from ..session import State


class PracticePanel(Panel):
    """The session's case is empty until the student commits, and then the patient's."""

    follows = ("original",)

    def build(self) -> list[widgets.Widget]:
        self.number = self.on(widgets.IntText(1, description="Case number"), lambda _: self.redraw())
        following = self.button("Next patient", lambda: setattr(self.number, "value", self.number.value + 1))
        order, suspect = self.action(self.order), self.action(self.suspect)
        self.tests = Picker(
            "Ask, examine or test: search for a finding",
            lambda: self.session.kb.tables.findings,
            order,
            extra={"cost": Column("Cost", "{:g}".format)},
        )
        self.diseases = Picker(
            "Add a disease that you suspect", lambda: self.session.kb.tables.diseases, suspect
        )
        self.known = Table(
            {"name": "Finding", "result": "Result", "cost": Column("Cost", "{:g}".format)}, page_size=12
        )
        self.commit = self.button("Commit and see the answer", self.reveal)
        self.commit.button_style = "primary"
        self.who, self.spent, self.verdict, self.guesses = (
            Prose(kind="heading"),
            Prose(),
            Prose(kind="note"),
            stack(),
        )
        whole = "{:+z.0f}".format
        self.marks = Table(
            {
                "name": "Disease",
                "true": Column("Has it", lambda true: "yes" if true else "no"),
                "student": Column("You", percent, bar=True),
                "student_points": Column("Points", whole),
                "model": Column("Model", percent, bar=True),
                "model_points": Column("Points", whole),
            },
            page_size=6,
        )
        same = Prose(
            "The same number gives everyone the same patient, drawn at random from the knowledge base.",
            "hint",
        )
        return [
            row(self.number, following, same),
            columns(
                stack(self.who, self.tests, self.known, self.spent),
                stack(
                    Prose("Your diagnosis", "heading"),
                    self.diseases,
                    self.guesses,
                    row(self.commit),
                    self.verdict,
                    self.marks,
                ),
            ),
        ]

    def refresh(self, state: State) -> None:
        if getattr(self, "_dealt", None) == (state.original, self.number.value):
            return
        self.patient = qmr.hidden_patient(state.original, self.number.value)
        self._dealt = state.original, self.number.value
        self.sliders: dict[str, widgets.FloatSlider] = {}
        self.guesses.children = []
        self.verdict.say()
        self.marks.show()
        self._lock(False)
        self._show_patient()
        self.session.update(case=qmr.Case())

    def order(self, finding: str) -> None:
        self.patient = self.patient.order(finding)
        self._show_patient()

    def suspect(self, disease: str) -> None:
        if disease not in self.sliders:
            self.sliders[disease] = widgets.FloatSlider(0.5, max=1, step=0.01, readout_format=".0%")
            name = Prose(self.session.kb.diseases.at[disease, "name"])
            name.layout.width = "45%"
            drop = self.button("×", lambda: self._drop(disease), "Drop this disease")
            self.guesses.children = [*self.guesses.children, row(name, self.sliders[disease], drop)]

    def _drop(self, disease: str) -> None:
        slider = self.sliders.pop(disease)
        self.guesses.children = [line for line in self.guesses.children if slider not in line.children]

    def reveal(self) -> None:
        if not self.sliders:
            raise qmr.QmrError("Add at least one disease that you suspect, and give it a probability.")
        marks = self.patient.score({disease: slider.value for disease, slider in self.sliders.items()})
        self.marks.show(
            marks[marks["true"] | (marks["student"] > 0) | (marks["model"] >= 0.05)], self.patient.diagnoses
        )
        earned, model, spent = marks["student_points"].sum(), marks["model_points"].sum(), self.patient.spent
        self.verdict.say(
            html(
                "<b>You score {:z.0f}</b>: {:z.0f} for your probabilities, less {:g} for findings. "
                "From the same findings the model scores {:z.0f}. Its reasons are below.",
                earned - spent,
                earned,
                spent,
                model - spent,
            )
        )
        self._lock(True)
        self.session.update(
            kb=self.patient.kb, case=replace(self.patient.seen, diagnoses=self.patient.diagnoses)
        )

    def _show_patient(self) -> None:
        seen, chart = self.patient.seen, self.patient.chart()
        self.who.say(f"A {'woman' if seen.sex == 'female' else 'man'} of {seen.age:g}")
        self.known.show(chart, chart.index[chart["result"] == "present"])
        self.spent.say(html("Points spent on findings: <b>{:g}</b>", self.patient.spent))

    def _lock(self, locked: bool) -> None:
        for picker in (self.tests, self.diseases):
            picker.query.value = ""
        guesses = [control for line in self.guesses.children for control in line.children[1:]]
        for control in (self.tests.query, self.diseases.query, self.commit, *guesses):
            control.disabled = locked
