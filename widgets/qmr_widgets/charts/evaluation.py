"""How a method did on a set of cases."""

from typing import Any

import altair as alt

from .style import BLUE, GREY, Rows

HEIGHT = 135
SHARE: dict[str, Any] = {"scale": alt.Scale(domain=[0, 1]), "axis": alt.Axis(format="%", values=[0, 0.5, 1])}


def top_k_chart(rows: Rows) -> alt.LayerChart | alt.FacetChart:
    """For the ``curve`` of an evaluation or, with the earlier one in grey, of a comparison."""
    ticks = alt.Axis(values=[1, 3, 10, 30, 100], format="d")
    base = alt.Chart(rows).encode(
        alt.X("k:Q", title="Diseases looked at (k)", scale=alt.Scale(type="log", nice=False), axis=ticks)
    )
    title = "Diagnosis in the top k"
    return alt.layer(
        base.mark_line(color=GREY, strokeDash=[4, 3]).encode(alt.Y("before:Q", title=title, **SHARE)),
        base.mark_line(color=BLUE, point=alt.OverlayMarkDef(color=BLUE, size=20)).encode(
            alt.Y("share:Q", title=title, **SHARE), tooltip=["k:Q", alt.Tooltip("share:Q", format=".1%")]
        ),
    ).properties(height=HEIGHT)


def calibration_chart(rows: Rows) -> alt.LayerChart | alt.FacetChart:
    """For the ``calibration`` of an evaluation. Points below the diagonal are overconfident."""
    x, title = alt.X("posterior:Q", title="Posterior given", **SHARE), "How often true"
    ends = alt.InlineData(values=[{"posterior": 0}, {"posterior": 1}])
    base = alt.Chart(rows).encode(x)
    tooltip = [alt.Tooltip(f"{name}:Q", format=".1%") for name in ("posterior", "observed")]
    return alt.layer(
        alt.Chart(ends)
        .mark_line(color=GREY, strokeDash=[4, 3])
        .encode(x, alt.Y("posterior:Q", title=title, **SHARE)),
        base.mark_rule(color=BLUE).encode(alt.Y("low:Q", title=title), alt.Y2("high:Q")),
        base.mark_circle(color=BLUE, size=50, opacity=1).encode(
            alt.Y("observed:Q", title=title), tooltip=[*tooltip, alt.Tooltip("count:Q")]
        ),
    ).properties(height=HEIGHT)
