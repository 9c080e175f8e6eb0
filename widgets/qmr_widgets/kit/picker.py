"""Search for a disease or a finding. It stays quick with tens of thousands, where a Combobox stalls."""

from collections.abc import Callable, Mapping
from typing import Any

import ipywidgets as widgets

from qmr_lab.knowledge.vocabulary import Vocabulary

from .table import Column, Handler, Table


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
        self.query = widgets.Text(placeholder=prompt, tooltip=prompt)
        self.matches = Table(
            {"name": "", **(extra or {})},
            on_pick=self._pick,
            actions={label: self._clearing(handler) for label, handler in (actions or {}).items()},
            page_size=6,
            empty="Nothing matches.",
        )
        super().__init__([self.query, self.matches], _dom_classes=["qmr-stack", "qmr-picker"])
        self.query.observe(lambda _: self._search(), "value")
        self.query.on_msg(self._enter)

    def _search(self) -> None:
        vocabulary, query = self._vocabulary(), self.query.value.strip()
        self.matches.show(vocabulary.table.loc[vocabulary.search(query)] if query else None)

    def _enter(self, _: object, message: dict[str, Any], buffers: object) -> None:
        if message.get("event") == "submit" and len(self.matches.frame):
            self._pick(self.matches.frame.index[0])

    def _clearing(self, handler: Handler) -> Handler:
        def run(id_: str) -> None:
            self.query.value = ""
            self.query.focus()
            handler(id_)

        return run
