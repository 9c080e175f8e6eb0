"""The knowledge base's checks, run again after each edit."""

import ipywidgets as widgets

import qmr_lab as qmr
from qmr_lab.errors import counted

from ..kit.panel import Panel
from ..kit.text import Prose, folded, html
from ..session import State

MOST_LISTED = 50


class ChecksPanel(Panel):
    """One line that opens into a list. What the edits brought comes first."""

    follows = ("kb",)

    def build(self) -> list[widgets.Widget]:
        self._known: tuple[qmr.KnowledgeBase | None, set[str]] = None, set()
        self.report = Prose(kind="hint").add_class("qmr-checks")
        return [self.report]

    def draw(self, state: State) -> None:
        report = qmr.check(state.kb)
        if self._known[0] is not state.original:
            first = report if state.kb is state.original else qmr.check(state.original)
            self._known = state.original, set(first["message"])
        report = report.assign(old=report["message"].isin(self._known[1])).sort_values(["severity", "old"])
        counts = ", ".join(counted(n, kind) for kind, n in report["severity"].value_counts().items())
        new = report["message"][~report["old"]]
        summary = html("Checks: {}.", counts) + (html(" <b>New:</b> {}", new.iloc[0]) if len(new) else "")
        lines = [f"{it.severity.capitalize()}: {it.message}" for it in report.head(MOST_LISTED).itertuples()]
        lines += [f"… and {len(report) - MOST_LISTED:,} more"] * (len(report) > MOST_LISTED)
        self.report.say(folded(summary, lines) or "✓ The checks find nothing wrong.")
