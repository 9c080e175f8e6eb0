"""How local cases move the expert's numbers."""

import altair as alt
from altair.typing import ChartType

from .style import APART, BLUE, GREY, IN_ORDER, SHOWN, Rows, names_axis, numbered


def shift_chart(rows: Rows) -> ChartType:
    """For some rows of ``qmr.link_updates`` or ``qmr.prior_updates``: before in grey, after in blue."""
    base = (
        numbered(rows)
        .transform_calculate(
            label=f"datum.name + ' (' + datum.seen + ' of ' + datum.cases + ')' + {APART} + datum.order"
        )
        .encode(
            alt.Y("label:N", sort=IN_ORDER, axis=names_axis(SHOWN, 42)),
            tooltip=[
                "name:N",
                *(alt.Tooltip(f"{it}:Q", format=".3g") for it in ("before", "after", "low", "high")),
            ],
        )
    )
    axis = alt.Axis(title=None, format="~%", tickCount=3)
    return alt.layer(
        base.mark_rule(color=BLUE, strokeWidth=2).encode(alt.X("low:Q", axis=axis), x2="high:Q"),
        base.mark_point(color=GREY, size=60).encode(x="before:Q"),
        base.mark_circle(color=BLUE, size=70, opacity=1).encode(x="after:Q"),
    ).properties(height=alt.Step(42))
