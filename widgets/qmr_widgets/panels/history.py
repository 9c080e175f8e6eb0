"""Undo, redo and download, with the last change in words."""

import ipywidgets as widgets
import pandas as pd

import qmr_lab as qmr
from qmr_lab.formats.kb_files import kb_bytes
from qmr_lab.formats.text import File
from qmr_lab.knowledge.editing import slug

from ..kit.files import Download
from ..kit.guard import Guard
from ..kit.layout import row
from ..kit.panel import Panel
from ..kit.text import Prose, html
from ..session import State


class HistoryPanel(Panel):
    """It covers every change of the knowledge base, whichever panel made it."""

    follows = ("kb", "saves")

    def build(self) -> list[widgets.Widget]:
        self.undo = self.button("↶ Undo", self.session.undo)
        self.redo = self.button("↷ Redo", self.session.redo)
        self.downloads = {
            suffix: Download(f"Download {suffix}", self.action(lambda suffix=suffix: self.save(suffix)))
            for suffix in (".zip", ".xlsx")
        }
        self.last, self.status, self.guard = Prose(kind="hint"), Prose(kind="hint"), Guard(self.session)
        self.last.add_class("qmr-last")
        return [row(self.undo, self.redo, self.last, self.status, *self.downloads.values(), self.guard)]

    def save(self, suffix: str) -> File:
        kb = self.session.kb
        file = File(slug(kb.settings.title) + suffix, kb_bytes(kb, suffix))
        self.session.mark_saved()
        return file

    def refresh(self, state: State) -> None:
        history = self.session.history
        self.undo.disabled, self.redo.disabled = not history.done, not history.undone
        titles = [kb.settings.title for kb in self.session.unsaved if kb is not state.kb]
        if history.unsaved:
            self.status.say(html("<b>● Unsaved</b>{}", f", as is {', '.join(titles)}" if titles else ""))
        else:
            self.status.say(f"Unsaved: {', '.join(titles)}" if titles else "Saved" if history.done else "")

    def draw(self, state: State) -> None:
        steps = self.session.history.done[-1:]
        text = in_words(qmr.diff(steps[0].before.kb, steps[0].after.kb)) if steps else "No changes yet."
        self.last.say(html('<span title="{}">{}</span>', text, text))


def in_words(changes: pd.DataFrame) -> str:
    """The first row of a diff, and how many follow."""
    if changes.empty:
        return "The last edit changed nothing."
    _, change, what, column, before, after = changes.iloc[0]
    first = f"{change.capitalize()} {what}"
    if change == "changed":
        first = f"{what}{', ' * bool(column)}{column.replace('_', ' ')}: {brief(before)} → {brief(after)}"
    return first + (f", with {len(changes) - 1:,} more" if len(changes) > 1 else "")


def brief(cell: str) -> str:
    """A cell of a diff, with a long fraction rounded."""
    number = pd.to_numeric(cell, errors="coerce") if "." in cell and len(cell) > 10 else None
    return f"{number:.4g}" if pd.notna(number) else cell or "empty"
