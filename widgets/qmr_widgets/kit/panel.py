"""What every panel does alike: follow the session, work in the background, and show errors as sentences."""

import logging
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any

import ipywidgets as widgets

from qmr_lab import QmrError

from ..session import Session, State
from .style import stylesheet
from .text import Prose
from .worker import Superseded, Worker


class Panel(widgets.VBox):
    """A subclass makes its widgets in ``build``, and fills them in ``refresh`` or, if slow, ``draw``."""

    heading = ""
    follows: tuple[str, ...] = ("kb", "case", "seed")

    def __init__(self, session: Session | None = None) -> None:
        super().__init__(_dom_classes=["qmr", "qmr-panel"])
        self.session = session or Session()
        self.error = Prose(kind="error")
        self._progress = widgets.FloatProgress(
            max=1, layout={"visibility": "hidden"}, _dom_classes=["qmr-progress"]
        )
        self._worker = Worker(self._show_progress)
        self._in_view, self._stale, self._filling = True, False, False
        self._fault: Exception | None = None
        title = [Prose(self.heading, "heading")] if self.heading else []
        self.children = [stylesheet(), self._progress, *title, self.error, *self.build()]
        self.session.follow(self.follows, self.redraw)
        self.redraw()

    def build(self) -> list[widgets.Widget]:
        """Make the panel's widgets, once."""
        raise NotImplementedError

    def refresh(self, state: State) -> None:
        """Set the controls from the state, at once. Their handlers do not fire."""

    def draw(self, state: State) -> None:
        """Compute and show, in the background. Long work gives way to the next edit."""

    def clear(self) -> None:
        """Remove answers that no longer hold, after ``draw`` has failed."""

    def redraw(self) -> None:
        """Bring the panel up to date, or wait until it is next in view."""
        self._stale = not self._in_view
        if self._in_view:
            state = self.session.state
            self.error.say()
            with self.guarded(), self.filling():
                self.refresh(state)
            self.in_background(lambda: self._draw(state))

    def set_in_view(self, in_view: bool) -> None:
        self._in_view = in_view
        if self._stale:
            self.redraw()

    def in_background(self, job: Callable[[], None]) -> None:
        """Run a job on the panel's thread, in place of any that is waiting."""
        self._worker.submit(self.guarded()(job))

    def wait(self) -> "Panel":
        """Block until the panel is up to date, and raise any fault of the program."""
        self._worker.wait()
        if self._fault:
            raise self._fault
        return self

    def on(self, control: widgets.Widget, handler: Callable[..., object]) -> Any:
        """Call ``handler()`` on a click, or ``handler(value)`` on a user's edit. Returns the control."""
        guarded = self.action(handler)
        if isinstance(control, widgets.Button):
            control.on_click(lambda _: guarded())
        else:
            control.observe(lambda change: self._filling or guarded(change.new), "value")
        return control

    def button(self, label: str, handler: Callable[[], object], tooltip: str = "") -> widgets.Button:
        return self.on(widgets.Button(description=label, tooltip=tooltip), handler)

    def action(self, handler: Callable[..., Any]) -> Callable[..., Any]:
        """Wrap what a user sets off, so that it clears the last error and shows its own."""

        def run(*arguments: Any) -> Any:
            self.error.say()
            with self.guarded():
                return handler(*arguments)
            with self.filling():  # it failed: put the controls back as the state has them
                self.refresh(self.session.state)
            return None

        return run

    @contextmanager
    def guarded(self) -> Iterator[None]:
        """Show an error as a sentence in the panel, never as a traceback."""
        try:
            yield
        except Superseded:
            raise
        except QmrError as error:
            self.error.say(error)
        except Exception as fault:
            self._fault = fault
            logging.getLogger(__name__).debug("Fault in %s", type(self).__name__, exc_info=True)
            self.error.say(f"QMR Lab failed here ({type(fault).__name__}: {fault}). Your work is unchanged.")

    @contextmanager
    def filling(self) -> Iterator[None]:
        """Set controls without firing their handlers."""
        was, self._filling = self._filling, True
        try:
            yield
        finally:
            self._filling = was

    def _draw(self, state: State) -> None:
        try:
            self.draw(state)
        except QmrError:
            if state is self.session.state:
                self.clear()
                raise

    def _show_progress(self, fraction: float | None) -> None:
        self._progress.layout.visibility = "hidden" if fraction is None else "visible"
        self._progress.value = fraction or 0


def panels_in(widget: widgets.Widget) -> list[Panel]:
    """Every panel at or below a widget."""
    below = [panel for child in getattr(widget, "children", ()) for panel in panels_in(child)]
    return [widget, *below] if isinstance(widget, Panel) else below
