"""Choose a knowledge base: a built-in one, or an upload."""

import ipywidgets as widgets

import qmr_lab as qmr
from qmr_lab.errors import counted
from qmr_lab.formats.kb_files import read_kb_file
from qmr_lab.knowledge.builtin import BUILT_IN, TITLES

from ..kit.files import Upload
from ..kit.layout import row
from ..kit.panel import Panel
from ..kit.text import Prose, html
from ..session import State


class SourcePanel(Panel):
    """Leaving a knowledge base keeps its edits and its case for the return."""

    follows = ("kb", "case")

    def build(self) -> list[widgets.Widget]:
        self._left: dict[str, qmr.KnowledgeBase] = {}  # as they were opened, by title
        self._opened: qmr.KnowledgeBase | None = None
        self.choice = self.on(
            widgets.Dropdown(tooltip="Knowledge base", layout={"flex": "1 1 120px"}), self._choose
        )
        self.upload = Upload(
            "Upload…", ".zip,.xlsx", self.action(lambda file: self.session.open(read_kb_file(file)))
        )
        self.about = Prose(kind="hint")
        return [row(self.choice, self.upload), self.about]

    def refresh(self, state: State) -> None:
        if state.original is not self._opened:
            self._opened, self._title = state.original, self._name(state.original)
            self.choice.options = list(dict.fromkeys([*TITLES.values(), *self._left, self._title]))
        self._left[self._title] = state.original
        self.choice.value = self._title
        kb = state.kb
        sizes = f"{counted(len(kb.diseases), 'disease')}, {counted(len(kb.findings), 'finding')}"
        credit, _, more = kb.settings.provenance.partition(". ")
        self.about.say(
            html(
                "<details><summary>{}. {}</summary>{} {}</details>",
                sizes,
                credit,
                more,
                kb.settings.description,
            )
        )

    def _name(self, kb: qmr.KnowledgeBase) -> str:
        """Its title, numbered if another knowledge base here has the same."""
        for title, original in self._left.items():
            if original is kb:
                return title
        built_in = {title: name for name, title in TITLES.items()}
        title, copy = kb.settings.title, 1
        if title in built_in and qmr.load_kb(built_in[title]) is kb:
            return title
        while title in self._left or title in built_in:
            title = f"{kb.settings.title} ({(copy := copy + 1)})"
        return title

    def _choose(self, title: str) -> None:
        if title in self._left:
            self.session.return_to(self._left[title])
        else:
            self.about.say(f"Opening {title}…")
            self.session.open(next(name for name in BUILT_IN if TITLES[name] == title))
