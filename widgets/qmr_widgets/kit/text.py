"""Numbers as people read them, and HTML in which users' text stays text."""

from collections.abc import Iterable, Sequence

import ipywidgets as widgets
import numpy as np
from markupsafe import Markup, escape

RAISED = str.maketrans("-0123456789", "⁻⁰¹²³⁴⁵⁶⁷⁸⁹")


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


def digits(value: float, significant: int = 3) -> str:
    """A number with enough digits to check by hand.

    >>> [digits(value) for value in (0, 0.5, -0.012345, 1234.5, 4.83e-5, 2.5e-9)]
    ['0', '0.5', '−0.0123', '1,234', '0.0000483', '2.5 × 10⁻⁹']
    """
    if value and not 1e-5 <= abs(value) < 1e12:
        mantissa, power = f"{value:.{significant - 1}e}".split("e")
        return f"{digits(float(mantissa), significant)} × 10{str(int(power)).translate(RAISED)}"
    if abs(value) >= 10**significant:
        return f"{value:,.0f}".replace("-", "−")
    return np.format_float_positional(value, significant, fractional=False, trim="-").replace("-", "−")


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
