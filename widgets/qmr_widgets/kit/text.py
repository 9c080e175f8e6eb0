"""Numbers as people read them, and HTML in which users' text stays text."""

from collections.abc import Iterable, Sequence

import ipywidgets as widgets
from markupsafe import Markup, escape


def percent(probability: float) -> str:
    """A probability that never rounds to impossible or certain.

    >>> [percent(p) for p in (0, 1e-7, 0.0123, 0.5, 0.9999, 1)]
    ['0%', '<0.1%', '1.2%', '50%', '>99.9%', '100%']
    """
    if probability in (0, 1):
        return f"{probability:.0%}"
    if not 0.001 <= probability <= 0.999:
        return "<0.1%" if probability < 0.5 else ">99.9%"
    return f"{probability:.0%}" if 0.1 <= probability <= 0.99 else f"{probability:.1%}"


def chance(probability: float) -> str:
    """A probability that may be tiny, such as a prior or a leak.

    >>> chance(0.02), chance(2.1e-5)
    ('2.0%', '1 in 48,000')
    """
    if probability == 0 or probability >= 0.01:
        return percent(probability)
    return f"1 in {float(f'{1 / probability:.2g}'):,.0f}" if probability > 1e-12 else f"{probability:.0e}"


def duration(seconds: float) -> str:
    return f"{seconds:.1f} s" if seconds >= 1 else f"{1000 * seconds:.{int(seconds < 0.01)}f} ms"


def html(template: str, *values: object) -> Markup:
    """Fill each {} of our own markup with a value, escaped unless it came from ``html`` itself.

    >>> print(html("<b>{}</b>", "WBC <4,000"))
    <b>WBC &lt;4,000</b>
    """
    return Markup(template).format(*values)


def bullets(lines: Iterable[object]) -> Markup:
    items = Markup().join(html("<li>{}</li>", line) for line in lines)
    return html("<ul>{}</ul>", items) if items else Markup()


def folded(summary: str, lines: Sequence[object]) -> Markup:
    """A list that opens on a click, or nothing if it is empty."""
    return html("<details><summary>{}</summary>{}</details>", summary, bullets(lines)) if lines else Markup()


class Prose(widgets.HTML):
    """A paragraph that takes no room when empty. ``kind`` is text, hint, heading, note or error."""

    def __init__(self, text: object = "", kind: str = "text") -> None:
        super().__init__(_dom_classes=["qmr-prose", f"qmr-{kind}"])
        self.say(text)

    def say(self, text: object = "") -> None:
        """Show plain text, or markup from ``html``."""
        self.value = str(escape(text))
