"""The one exception for faults of the user's input."""

from collections.abc import Sequence

MOST_SHOWN = 100


class QmrError(ValueError):
    """Something is wrong with what the user gave. The message names the cause."""


def counted(count: int, noun: str) -> str:
    """A count for a message.

    >>> counted(1, "error"), counted(4281, "disease")
    ('1 error', '4,281 diseases')
    """
    return f"{count:,} {noun}{'s' * (count != 1)}"


def refuse(faults: Sequence[str]) -> None:
    """Raise one error that lists every fault, if there is any."""
    if len(faults) == 1:
        raise QmrError(faults[0])
    if faults:
        more = [f"... and {len(faults) - MOST_SHOWN:,} more"] if len(faults) > MOST_SHOWN else []
        raise QmrError("\n".join([f"{len(faults):,} faults:", *faults[:MOST_SHOWN], *more]))
