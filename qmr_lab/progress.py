"""How long work tells whoever is waiting how far it has come."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar

_listener: ContextVar[Callable[[float], None]] = ContextVar("listener", default=lambda fraction: None)


def report(fraction: float) -> None:
    """Say that this share of the work is done. A listener may raise to cancel the work."""
    _listener.get()(fraction)


@contextmanager
def listening(listener: Callable[[float], None]) -> Iterator[None]:
    """Send this thread's reports to ``listener``."""
    token = _listener.set(listener)
    try:
        yield
    finally:
        _listener.reset(token)


@contextmanager
def part(number: int, parts: int) -> Iterator[None]:
    """Report the block's own progress as that of one of several equal parts, counted from 0."""
    whole = _listener.get()
    whole(number / parts)
    with listening(lambda fraction: whole((number + fraction) / parts)):
        yield
