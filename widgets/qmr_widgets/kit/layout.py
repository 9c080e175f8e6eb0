"""Rows, columns, tabs and whole dashboards. They wrap on a narrow screen."""

from collections.abc import Callable, Mapping

import ipywidgets as widgets

from .panel import panels_in
from .style import stylesheet
from .text import Prose


def row(*children: widgets.Widget) -> widgets.Box:
    """Controls side by side, each as wide as it needs."""
    return widgets.Box(children, _dom_classes=["qmr-row"])


def stack(*children: widgets.Widget) -> widgets.Box:
    return widgets.Box(children, _dom_classes=["qmr-stack"])


def columns(*children: widgets.Widget) -> widgets.Box:
    """Blocks that share the width equally."""
    return widgets.Box(children, _dom_classes=["qmr-columns"])


class Tabs(widgets.Tab):
    """Tabs that are built when first opened. A panel on a closed tab does no work."""

    def __init__(self, pages: Mapping[str, Callable[[], widgets.Widget]]) -> None:
        super().__init__([stack() for _ in pages], titles=list(pages), _dom_classes=["qmr-tabs"])
        self._pages = list(pages.values())
        self.observe(lambda _: self._open(), "selected_index")
        self._open()

    def turn_to(self, title: str) -> widgets.Widget:
        """Turn to a tab, and return what is on it."""
        self.selected_index = self.titles.index(title)
        return self.children[self.selected_index].children[0]

    def _open(self) -> None:
        for index, holder in enumerate(self.children):
            if index == self.selected_index and not holder.children:
                holder.children = [self._pages[index]()]
            for panel in panels_in(holder):
                panel.set_in_view(index == self.selected_index)


class Dashboard(widgets.Box):
    """A narrow side column and a wide main one."""

    def __init__(self, side: widgets.Widget, *main: widgets.Widget) -> None:
        warning = Prose("QMR Lab is for teaching and research. It is not for patient care.", "hint")
        parts = [stylesheet(), stack(side, warning).add_class("qmr-side"), stack(*main).add_class("qmr-main")]
        super().__init__(parts, _dom_classes=["qmr", "qmr-dashboard"])

    def wait(self) -> "Dashboard":
        """Block until every panel is up to date, and raise any fault of the program."""
        for panel in panels_in(self):
            panel.wait()
        return self
