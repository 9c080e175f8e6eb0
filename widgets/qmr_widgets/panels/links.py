"""The links of one disease or finding, as a sheet. It is a part of the editor."""

from collections.abc import Callable
from dataclasses import dataclass

import ipywidgets as widgets

import qmr_lab as qmr
from qmr_lab.knowledge.vocabulary import Vocabulary

from ..kit.layout import row
from ..kit.panel import Panel
from ..kit.picker import Picker
from ..kit.sheet import Sheet
from ..kit.table import Column

NUMBER = "{:.4g}".format
COLUMNS = {
    "frequency": Column("Frequency", NUMBER, help="1 (rarely) to 5 (nearly always)"),
    "probability": Column("or chance", NUMBER, help="Such as 0.8 or 80%. It overrides the frequency."),
    "evoking_strength": Column(
        "Evoking", NUMBER, help="Evoking strength: 0 (nonspecific) to 5 (pathognomonic)"
    ),
}
MIDDLE = 3  # the frequency of a new link, and the import of a new finding


@dataclass(frozen=True)
class Side:
    """A table of links, seen from its column ``own``. The column ``other`` holds ids of ``entries``."""

    table: str
    own: str
    other: str
    entries: str
    label: str
    prompt: str


PROFILE = Side("links", "disease", "finding", "findings", "Finding", "Link a finding")
CAUSES = Side("links", "finding", "disease", "diseases", "Caused by", "Link a disease")
RELATED = Side(
    "disease_links", "disease", "related", "diseases", "Brings with it", "Link a disease that it brings"
)
Edit = Callable[..., qmr.KnowledgeBase]
EDITS: dict[str, list[Edit]] = {
    "links": [qmr.set_link, qmr.remove_link],
    "disease_links": [qmr.set_disease_link, qmr.remove_disease_link],
}


def with_entry(kb: qmr.KnowledgeBase, entries: str, name: str) -> qmr.KnowledgeBase:
    """With a new last disease of the median prior, or a new last finding of middling import."""
    if not name.strip():
        raise qmr.QmrError("Type its name in the search box first.")
    if entries == "findings":
        return qmr.add_finding(kb, name, import_=MIDDLE)
    prior = float(f"{kb.diseases['prior'].median():.2g}")
    return qmr.add_disease(kb, name, prior, prior_source="The median prior, until you set one.")


class Links(widgets.Box):
    """``go_to`` gets a table's name and an id, when the user follows a link."""

    def __init__(self, panel: Panel, side: Side, go_to: Callable[[str, str], None]) -> None:
        self.session, self.side, self.own, self._newest = panel.session, side, "", ""
        self.sheet = Sheet(
            {"name": side.label, **COLUMNS},
            panel.action(lambda other, column, text: self._set(self.session.kb, other, **{column: text})),
            on_pick=panel.action(lambda other: go_to(side.entries, other)),
            actions={"×": panel.action(self._remove)},
            page_size=10,
        )
        self.search = Picker(
            side.prompt, self._entries, panel.action(lambda it: self._add(self.session.kb, it))
        )
        self.new = panel.button(
            f"New {side.entries[:-1]}", self._add_new, "Add the name that you typed, and link it"
        )
        super().__init__(
            [row(self.search, self.new).add_class("qmr-find"), self.sheet], _dom_classes=["qmr-stack"]
        )

    def show(self, kb: qmr.KnowledgeBase, own: str, page: int | None = None) -> None:
        if own != self.own:
            self.own, self._newest, page = own, "", 0
        table = kb.tables[self.side.table]
        rows = table[table[self.side.own] == own].set_index(self.side.other)
        rows["name"] = self._entries().table["name"].reindex(rows.index)
        rows = rows.sort_values("name", key=lambda names: names.str.casefold())
        self.sheet.show(rows, [self._newest], self.sheet.content["page"] if page is None else page)

    def _entries(self) -> Vocabulary:
        return getattr(self.session.kb.tables, self.side.entries)

    def _set(self, kb: qmr.KnowledgeBase, other: str, **cells: object) -> None:
        ends = {self.side.own: self.own, self.side.other: other}
        self.session.update(kb=EDITS[self.side.table][0](kb, **ends, **cells))

    def _remove(self, other: str) -> None:
        ends = {self.side.own: self.own, self.side.other: other}
        self.session.update(kb=EDITS[self.side.table][1](self.session.kb, **ends))

    def _add(self, kb: qmr.KnowledgeBase, other: str) -> None:
        """A link that is there already stays as it is. Either way, the sheet turns to it."""
        if other not in self.sheet.frame.index:
            self._set(kb, other, frequency=MIDDLE)
        self._newest = other
        self.show(
            self.session.kb, self.own, self.sheet.frame.index.get_loc(other) // self.sheet.content["size"]
        )

    def _add_new(self) -> None:
        kb = with_entry(self.session.kb, self.side.entries, self.search.query.value)
        self._add(kb, kb.tables[self.side.entries]["id"].iloc[-1])
        self.search.query.value = ""
