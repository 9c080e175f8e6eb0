"""Add, change, rename and remove diseases, findings and links."""

import ipywidgets as widgets
import pandas as pd

import qmr_lab as qmr
from qmr_lab.knowledge.cells import number_text
from qmr_lab.knowledge.vocabulary import Vocabulary

from ..kit.guard import Guard
from ..kit.layout import row, stack
from ..kit.panel import Panel
from ..kit.picker import Picker
from ..kit.text import Prose
from ..session import State
from .checks import ChecksPanel
from .links import CAUSES, PROFILE, RELATED, Edit, Links, with_entry

MOST_LISTED = 1500  # a longer drop-down stalls; the search finds the rest
SHARED = {"synonyms": "Other names, separated by |", "id": "Other tables and the cases follow a change"}
FIELDS = {  # each column, with a hint
    "diseases": {
        "name": "",
        "prior": "Share of all patients: 0.02 or 2%",
        "sex": "if only one",
        "system": "Organ system",
        **SHARED,
    },
    "findings": {
        "name": "",
        "import": "1 to 5",
        "leak": "from the import",
        "type": "symptom, sign…",
        "cost": "",
        **SHARED,
    },
}
EDITS: dict[str, list[Edit]] = {
    "diseases": [qmr.change_disease, qmr.remove_disease],
    "findings": [qmr.change_finding, qmr.remove_finding],
}


class EditorPanel(Panel):
    """One disease or finding at a time. ``fields`` are by (table, column)."""

    follows = ("kb", "focus")

    def build(self) -> list[widgets.Widget]:
        self._chosen = dict.fromkeys(FIELDS, "")
        self._focus = ""
        self.kind = widgets.ToggleButtons(options=[("Diseases", "diseases"), ("Findings", "findings")])
        self.on(self.kind, lambda _: self.redraw())
        self.listing = self.on(
            widgets.Dropdown(tooltip="Entry to edit", _dom_classes=["qmr-grow"]), self._pick
        )
        self.remove = self.button("Remove", self._remove, "Remove it with its links. Undo brings them back.")
        self.search = Picker("Search, or type a new name", self._entries, self.action(self._pick))
        self.add = self.button("Add as new", self._add)
        self.fields = {
            (table, column): self._field(table, column) for table in FIELDS for column in FIELDS[table]
        }
        self.links = {
            table: [Links(self, side, self.go_to) for side in sides]
            for table, sides in (("diseases", (PROFILE, RELATED)), ("findings", (CAUSES,)))
        }
        self._pages = {
            table: stack(row(*(self.fields[table, column] for column in FIELDS[table])), *self.links[table])
            for table in FIELDS
        }
        self.checks, self.nothing = ChecksPanel(self.session), Prose(kind="hint")
        return [
            row(self.kind, self.listing, self.remove),
            row(self.search, self.add).add_class("qmr-find"),
            self.checks,
            self.nothing,
            *self._pages.values(),
            Guard(self.session),
        ]

    def go_to(self, table: str, id_: str) -> None:
        """Show one of the "diseases" or "findings"."""
        self._chosen[table] = id_
        with self.filling():
            self.kind.value = table
        self.redraw()

    def refresh(self, state: State) -> None:
        if state.focus and state.focus != self._focus:
            self._chosen["diseases"], self.kind.value = state.focus, "diseases"
        self._focus = state.focus
        kind, entries = self.kind.value, self._entries().table
        if self._chosen[kind] not in entries.index:
            self._chosen[kind] = self._successor(entries["name"])
        chosen = self._chosen[kind]
        names = entries["name"] if len(entries) <= MOST_LISTED else entries["name"][[chosen]]
        options = tuple(sorted(zip(names, names.index, strict=True), key=lambda it: it[0].casefold()))
        if self.listing.options != options:
            self.listing.options = options
        self.listing.value, self.remove.disabled = chosen or None, not chosen
        self.nothing.say("" if chosen else "There are no findings yet. Type a name above, and add it.")
        for table, page in self._pages.items():
            page.layout.display = None if table == kind and chosen else "none"
        if chosen:
            for column, cell in {"id": chosen, **entries.loc[chosen, list(FIELDS[kind])[:-1]]}.items():
                text = cell if isinstance(cell, str) else "" if pd.isna(cell) else number_text(cell)
                self.fields[kind, column].value = text
            for links in self.links[kind]:
                links.show(state.kb, chosen)

    def _successor(self, names: pd.Series) -> str:
        """In place of an id that has gone: its namesake, or else one of the case's, or the first."""
        namesakes = names.index[names == self.fields[self.kind.value, "name"].value]
        case = self.session.case
        of_case = case.diagnoses if self.kind.value == "diseases" else case.present
        return next((it for it in (*namesakes, *of_case, *names.index[:1]) if it in names.index), "")

    def _field(self, table: str, column: str) -> widgets.Text:
        def change(text: str) -> None:
            self.session.update(kb=EDITS[table][0](self.session.kb, self._chosen[table], **{column: text}))

        hint = FIELDS[table][column]
        box = widgets.Text(
            description=column.capitalize(), placeholder=hint, tooltip=hint, continuous_update=False
        )
        return self.on(box.add_class("qmr-long" if column in ("name", "synonyms") else "qmr-short"), change)

    def _entries(self) -> Vocabulary:
        return getattr(self.session.kb.tables, self.kind.value)

    def _pick(self, id_: str) -> None:
        self.go_to(self.kind.value, id_)

    def _add(self) -> None:
        kb = with_entry(self.session.kb, self.kind.value, self.search.query.value)
        self._chosen[self.kind.value] = kb.tables[self.kind.value]["id"].iloc[-1]
        self.search.query.value = ""
        self.session.update(kb=kb)

    def _remove(self) -> None:
        self.session.update(kb=EDITS[self.kind.value][1](self.session.kb, self._chosen[self.kind.value]))
