"""The page's side of a session's history."""

import anywidget
import traitlets

from ..session import Session
from .style import asset


class Guard(anywidget.AnyWidget):
    """Invisible. It warns before a page with unsaved work closes, and tells where a slider's drag ends."""

    _esm = asset("guard.js")
    unsaved = traitlets.Bool().tag(sync=True)

    def __init__(self, session: Session) -> None:
        super().__init__(unsaved=bool(session.unsaved))
        session.follow(("kb", "saves"), lambda: self.set_trait("unsaved", bool(session.unsaved)))
        self.on_msg(lambda _, message, buffers: session.history.hold(message["held"]))
