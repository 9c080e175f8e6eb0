"""A disease's prior across age and sex."""

from typing import Any

import altair as alt
from altair.typing import ChartType

from .style import BLUE, IN_ORDER, ORANGE, Rows, numbered


def prior_chart(rows: Rows) -> ChartType:
    """For ``qmr.prior_by_group``: eq. 8 as lines, and the rates in the statistics themselves as diamonds."""
    base = numbered(rows).encode(
        alt.X("age_group:O", title="Age", sort=IN_ORDER, axis=alt.Axis(labelAngle=0, labelFontSize=11)),
        alt.Color(
            "sex:N",
            title=None,
            scale=alt.Scale(domain=["female", "male"], range=[ORANGE, BLUE]),
            legend=alt.Legend(orient="top", offset=4),
        ),
        tooltip=[
            alt.Tooltip("prior:Q", title="Eq. 8", format=".3~%"),
            alt.Tooltip("observed:Q", title="Statistics", format=".3~%"),
            alt.Tooltip("records:Q", title="Records"),
        ],
    )
    y: dict[str, Any] = {"title": "Prior", "axis": alt.Axis(format="~%", tickCount=4)}
    return alt.layer(
        base.mark_line(point=alt.OverlayMarkDef(size=15)).encode(alt.Y("prior:Q", **y)),
        base.mark_point(shape="diamond", size=80, filled=False).encode(alt.Y("observed:Q", **y)),
    ).properties(height=150)
