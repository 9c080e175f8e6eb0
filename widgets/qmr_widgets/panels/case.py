"""The patient: pick an example or upload a case, then edit its findings, age and sex."""

from dataclasses import replace
from typing import Any

import ipywidgets as widgets
import pandas as pd

import qmr_lab as qmr
from qmr_lab.formats.cases import cases_text, read_cases
from qmr_lab.formats.text import File
from qmr_lab.knowledge.editing import slug
from qmr_lab.observation import names_of, with_ids

from ..case_list import CaseList, Choice
from ..kit.files import Download, Upload
from ..kit.layout import row
from ..kit.panel import Panel
from ..kit.picker import Picker
from ..kit.table import Table
from ..kit.text import Prose, html
from ..session import State
from .source import SourcePanel


class CasePanel(Panel):
    """Also chooses the knowledge base."""

    heading = "Case"
    follows = ("kb", "case")

    def build(self) -> list[widgets.Widget]:
        self._cases = CaseList()
        self.source = SourcePanel(self.session)
        self.example = self.on(widgets.Dropdown(tooltip="Example case"), self._choose)
        self.upload = Upload(
            "Upload case…", ".json,.jsonl,.csv,.tsv,.txt,.xlsx,.zip", self.action(self._receive)
        )
        self.story = Prose()
        self.age = widgets.Text(
            description="Age", placeholder="unknown", continuous_update=False, layout={"width": "125px"}
        )
        self.sex = widgets.Dropdown(
            description="Sex", options=[("unknown", ""), ("female", "female"), ("male", "male")]
        )
        self.on(self.age, self._set_age)
        self.on(self.sex, lambda sex: self._edit(sex=sex))

        present, absent, remove = (
            self.action(lambda id_, to=to: self.mark(id_, to)) for to in ("present", "absent", None)
        )
        self.search = Picker(
            "Add a finding: name, synonym or id",
            lambda: self.session.kb.tables.findings,
            present,
            {"Present": present, "Absent": absent},
        )
        self.present = Table(
            {"name": "Present"},
            actions={"→ absent": absent, "×": remove},
            page_size=25,
            empty="No finding is present yet.",
        )
        self.absent = Table({"name": "Absent"}, actions={"→ present": present, "×": remove}, page_size=25)
        self.save = Download("Save", self.action(self._save))
        self.new = self.button("New", lambda: self._add([qmr.Case()]), "Start an empty case")
        return [
            self.source,
            self.example,
            row(self.new, self.upload, self.save),
            self.story,
            row(self.age, self.sex),
            self.search,
            self.present,
            self.absent,
        ]

    def refresh(self, state: State) -> None:
        kb, case = state.kb, state.case
        chosen = self._cases.keep(state)
        if self.example.options != (options := self._cases.options(state, chosen)):
            self.example.options = options
        self.example.value = chosen
        (self.add_class if self._cases.unsaved else self.remove_class)("qmr-unsaved")
        self.search.refresh()
        self.age.value, self.sex.value = "" if case.age is None else f"{case.age:g}", case.sex or ""
        for table, ids in ((self.present, case.present), (self.absent, case.absent)):
            table.show(
                pd.DataFrame({"name": names_of(kb.tables.findings, case, ids)}, ids),
                page=table.content["page"],
            )

        truth = "; ".join(names_of(kb.tables.diseases, case, case.diagnoses))
        answer = html(
            "<details><summary>Diagnosis and teaching point</summary><b>{}.</b> {}</details>",
            truth,
            case.teaching_point,
        )
        if not case.teaching_point:
            answer = html("<div>Diagnosis: <b>{}</b></div>", truth)
        self.story.say(html("{}{}", case.vignette, answer if truth else ""))

    def mark(self, finding: str, to: str | None) -> None:
        """Make a finding "present", "absent" or, with None, unobserved."""
        self.session.update(case=self.session.case.marked(finding, to))

    def _edit(self, **changes: Any) -> None:
        self.session.update(case=replace(self.session.case, **changes))

    def _set_age(self, text: str) -> None:
        age = pd.to_numeric(text.replace(",", "."), errors="coerce")
        self._edit(age=None if not text.strip() else text if pd.isna(age) else float(age))

    def _choose(self, choice: Choice) -> None:
        self.session.update(case=self._cases.get(self.session.state, choice))

    def _add(self, cases: list[qmr.Case]) -> None:
        """Put cases on the list, and turn to the first."""
        if len(cases) == 1:
            with_ids(self.session.kb.network, cases[0])  # it is not listed unless it fits
        first, *_ = self._cases.add(self.session.state, cases)
        self.redraw()
        try:
            self.session.update(case=first)
        except qmr.QmrError as error:
            raise qmr.QmrError(f"The cases are on the list, but the first does not fit. {error}") from error

    def _save(self) -> File:
        self._cases.mark_saved(self.session.state)
        self.redraw()
        return File(f"{slug(self.session.case.id)}.json", cases_text([self.session.case]).encode())

    def _receive(self, file: File) -> None:
        """Cases in HPO's terms move to rare-disease, if the knowledge base in use does not have them."""
        cases = read_cases(file)
        if not cases:
            raise qmr.QmrError(f"{file.name} holds no case.")
        terms = [*cases[0].present, *cases[0].absent]
        findings = self.session.kb.tables.findings
        if terms and all(term.startswith("HP:") and not findings.find(term) for term in terms):
            self.session.open("rare-disease")
        self._add(cases)
