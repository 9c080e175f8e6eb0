"""Everything that differs from the knowledge base as it was opened."""

import ipywidgets as widgets

import qmr_lab as qmr
from qmr_lab.errors import counted
from qmr_lab.formats.tables import table_bytes
from qmr_lab.formats.text import File

from ..kit.files import Download
from ..kit.layout import row
from ..kit.panel import Panel
from ..kit.table import Table
from ..kit.text import Prose
from ..session import State
from .history import brief


class ChangesPanel(Panel):
    follows = ("kb",)

    def build(self) -> list[widgets.Widget]:
        self.counts = Prose()
        self.table = Table(
            {"what": "What", "change": "Change", "before": "Before", "after": "Now"},
            page_size=14,
            empty="Nothing differs from the knowledge base as it was opened.",
        )
        self.revert = self.button(
            "Back to the start",
            lambda: self.session.update(kb=self.session.state.original),
            "Undo brings it back",
        )
        self.download = Download("Download the list", self.action(self._file))
        return [row(self.revert, self.download, self.counts), self.table]

    def draw(self, state: State) -> None:
        changes = qmr.diff(state.original, state.kb)
        counts = changes["table"].str.replace("_", " ").value_counts(sort=False)
        self.counts.say(
            " · ".join(f"{counted(count, 'change')} in {table}" for table, count in counts.items())
        )
        self.revert.disabled = changes.empty
        changed = changes["change"] == "changed"
        rows = changes.assign(
            change=changes["column"].str.replace("_", " ").mask(changes["column"] == "", changes["change"]),
            **{
                side: changes[side].mask(changed, changes[side][changed].map(brief))
                for side in ("before", "after")
            },
        )
        self.table.show(rows, page=self.table.content["page"])

    def _file(self) -> File:
        return File(
            "changes.csv", table_bytes(qmr.diff(self.session.state.original, self.session.kb), ".csv")
        )
