"""A panel that is complete in itself."""

from functools import cache

from ..kit.panel import Panel
from ..session import Session


class LessonPanel(Panel):
    """It follows no session, so a page's own knowledge base is never loaded for it."""

    follows = ()

    def __init__(self) -> None:
        super().__init__(_idle_session())
        self.add_class("qmr-lesson-panel")


@cache
def _idle_session() -> Session:
    return Session("chest-pain")
