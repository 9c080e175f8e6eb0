"""A knowledge base's title and credits, ways to start another, and its export for other tools."""

import ipywidgets as widgets

import qmr_lab as qmr
from qmr_lab.formats.kb_files import kb_bytes
from qmr_lab.formats.text import File
from qmr_lab.knowledge.editing import slug

from ..kit.files import Download
from ..kit.layout import row
from ..kit.panel import Panel
from ..kit.text import Prose
from ..session import State


class AboutPanel(Panel):
    follows = ("kb", "case")

    def build(self) -> list[widgets.Widget]:
        self.texts = {
            "title": widgets.Text(description="Title"),
            "description": widgets.Textarea(description="Description", rows=3),
            "provenance": widgets.Textarea(description="Sources", rows=4),
        }
        for name, box in self.texts.items():
            box.continuous_update = False
            self.on(box.add_class("qmr-labelled"), lambda text, name=name: self._set(name, text))
        self.new = self.button("Start from nothing", lambda: self.session.open(qmr.new_kb()))
        self.template = Download(
            "Download a template",
            self.action(lambda: File("template.xlsx", kb_bytes(qmr.template_kb(), ".xlsx"))),
        )
        self.export, self.exported = (
            Download("Download the case as XMLBIF", self.action(self._xmlbif)),
            Prose(kind="hint"),
        )
        return [
            *self.texts.values(),
            Prose("A new knowledge base", "heading"),
            Prose(
                "Build it in the editor, or fill in the template and upload it. This one stays in the list.",
                "hint",
            ),
            row(self.new, self.template),
            Prose("For other Bayesian-network tools", "heading"),
            self.exported,
            row(self.export),
        ]

    def refresh(self, state: State) -> None:
        for name, box in self.texts.items():
            box.value = getattr(state.kb.settings, name)
        case = state.case
        self.exported.say(
            f"The part of the network that “{case.title or case.id}” touches: "
            f"its {len(case.present) + len(case.absent)} findings and their causes."
        )

    def _set(self, name: str, text: str) -> None:
        if name == "title" and not text.strip():
            raise qmr.QmrError("The title cannot be empty.")
        self.session.update(kb=self.session.kb.with_settings(**{name: text.strip()}))

    def _xmlbif(self) -> File:
        case = self.session.case
        if not (case.present or case.absent):
            raise qmr.QmrError("The case has no findings, so no part of the network is its own.")
        return File(f"{slug(case.id)}.xmlbif", qmr.xmlbif(self.session.kb, case).text.encode())
