"""Controls for a playground. Each has a ``value``."""

from collections.abc import Sequence

import ipywidgets as widgets

from ..kit.text import digits


def slider(
    label: str, value: float, low: float = 0, high: float = 1, step: float = 0.01
) -> widgets.FloatSlider:
    """A probability, shown as a percentage."""
    readout = ".0%" if step >= 0.01 else ".1%"
    return widgets.FloatSlider(value, min=low, max=high, step=step, description=label, readout_format=readout)


def steps(label: str, value: float, values: Sequence[float]) -> widgets.SelectionSlider:
    """A slider that stops only at these numbers."""
    return widgets.SelectionSlider(
        options=[(digits(it), it) for it in values], value=value, description=label
    )
