"""Search for a disease or a finding. It stays quick with tens of thousands, where a Combobox stalls."""

from collections.abc import Callable, Mapping

import anywidget
import ipywidgets as widgets
import traitlets

from qmr_lab.knowledge.vocabulary import Vocabulary

from .style import asset
from .table import Column, Handler, Table


class SearchBox(anywidget.AnyWidget):
    """A text box whose Enter travels with its text. That of ``widgets.Text`` overtakes the last letters."""

    _esm = asset("search_box.js")
    value = traitlets.Unicode().tag(sync=True)
    placeholder = traitlets.Unicode().tag(sync=True)
    disabled = traitlets.Bool().tag(sync=True)
    enters = traitlets.Int().tag(sync=True)


class Picker(widgets.Box):
    """A text box and its best matches. Handlers get an id; Enter gives the best match to ``on_pick``."""

    def __init__(
        self,
        prompt: str,
        vocabulary: Callable[[], Vocabulary],
        on_pick: Handler,
        actions: Mapping[str, Handler] | None = None,
        extra: Mapping[str, Column] | None = None,
    ) -> None:
        self._vocabulary, self._pick = vocabulary, self._clearing(on_pick)
        self.query = SearchBox(placeholder=prompt)
        self.matches = Table(
            {"name": "", **(extra or {})},
            on_pick=self._pick,
            actions={label: self._clearing(handler) for label, handler in (actions or {}).items()},
            page_size=6,
            empty="Nothing matches.",
        )
        super().__init__([self.query, self.matches], _dom_classes=["qmr-stack", "qmr-picker"])
        self.query.observe(lambda _: self.refresh(), "value")
        self.query.observe(lambda _: self._enter(), "enters")

    def refresh(self) -> None:
        """Search again, as after a change of vocabulary."""
        vocabulary, query = self._vocabulary(), self.query.value.strip()
        self.matches.show(vocabulary.table.loc[vocabulary.search(query)] if query else None)

    def _enter(self) -> None:
        self.refresh()
        if len(self.matches.frame):
            self._pick(self.matches.frame.index[0])

    def _clearing(self, handler: Handler) -> Handler:
        def run(id_: str) -> None:
            self.query.value = ""
            self.query.focus()
            handler(id_)

        return run
