"""What all charts share. The colours are Okabe and Ito's, which colour-blind viewers can tell apart.

Leave text, rules and axes uncoloured: the page gives them the ink of its light or dark theme.
"""

from typing import TypeAlias

import altair as alt
import pandas as pd

Rows: TypeAlias = pd.DataFrame | alt.NamedData

BLUE, ORANGE, GREEN, PURPLE, SKY, RED, GREY = (
    "#2a85c2",
    "#e69f00",
    "#009e73",
    "#cc79a7",
    "#56b4e9",
    "#d55e00",
    "#8c939d",
)
PALETTE = [BLUE, ORANGE, GREEN, PURPLE, SKY, RED, GREY]
IN_ORDER = alt.EncodingSortField("order", "min")  # for the rows of ``numbered``
APART = "'\u2063'"  # what follows it keeps two labels of one wording apart, and is not shown
SHOWN = f"split(datum.label, {APART})[0]"


def index_as_column(rows: Rows) -> Rows:
    """The rows with a named index as a column, since Altair drops an index."""
    return rows.reset_index() if isinstance(rows, pd.DataFrame) and any(rows.index.names) else rows


def numbered(rows: Rows) -> alt.Chart:
    """A chart that can sort ``IN_ORDER``. With ``sort=None``, labels keep old places as rows change."""
    return alt.Chart(rows).transform_window(order="row_number()")


def wrapped(text: str, width: int | str = 34) -> str:
    """A Vega expression that breaks a long label into lines, for an axis's or a legend's ``labelExpr``."""
    return rf"split(trim(replace({text} + ' ', regexp('(.{{1,{width}}})\\s', 'g'), '$1\n')), '\n')"


def names_axis(label: str = "datum.label", width: int = 34, room: int = 2) -> alt.Axis:
    """An axis of names that wraps them instead of clipping them. Long ones widen, to fit ``room`` lines."""
    lines = wrapped(label, f"' + max({width}, ceil(length({label}) / {room}) + 7) + '")
    return alt.Axis(
        title=None,
        labelExpr=lines,
        labelLimit=0,
        labelLineHeight=13,
        labelOffset=alt.ExprRef(f"-6.5 * (length({lines.replace('datum.label', 'datum.value')}) - 1)"),
        ticks=False,
        domain=False,
        labelPadding=8,
    )


def percent(value: str) -> str:
    """A Vega expression that writes a probability as ``kit.text.percent`` does."""
    return (
        f"{value} == 0 ? '0%' : {value} == 1 ? '100%' "
        f": {value} < 0.001 ? '<0.1%' : {value} > 0.999 ? '>99.9%' "
        f": format({value}, {value} < 0.1 || {value} > 0.99 ? '.1%' : '.0%')"
    )
