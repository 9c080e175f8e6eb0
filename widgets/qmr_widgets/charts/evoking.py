"""The two plots of Heckerman and Miller's Figure 4."""

import altair as alt
from altair.typing import ChartType

from .style import Rows, wrapped


def belief_chart(rows: Rows) -> ChartType:
    """For ``study.sample()``: ln O(D|M) by strength. If a strength is a belief, the curves coincide."""
    return _curves(rows, "log_posterior_odds", "ln O(D|M): belief")


def update_chart(rows: Rows) -> ChartType:
    """For ``study.sample()``: ln λ(D,M) by strength. If a strength is an update, the curves coincide."""
    return _curves(rows, "log_lambda", "ln λ(D,M): belief update")


def _curves(rows: Rows, value: str, title: str) -> ChartType:
    legend = alt.Legend(
        title=None,
        orient="bottom",
        direction="vertical",
        labelExpr=wrapped("datum.label", 48),
        labelFontSize=12,
        symbolOpacity=1,
    )
    base = (
        alt.Chart(rows)
        .transform_calculate(label="datum.disease_name + ' (prior ' + format(datum.prior, '.2~g') + ')'")
        .encode(
            alt.X("evoking_strength:Q", title="Evoking strength")
            .scale(domain=[-0.25, 5.25], nice=False)
            .axis(values=list(range(6)), format="d", grid=False),
            alt.Color("label:N", sort=alt.EncodingSortField("prior", "max", "descending"), legend=legend),
        )
    )
    points = base.mark_circle(opacity=0.4, size=28).encode(
        alt.Y(f"{value}:Q", title=title).scale(zero=False),
        tooltip=[
            alt.Tooltip("disease_name:N", title="Disease"),
            alt.Tooltip("finding_name:N", title="Finding"),
            alt.Tooltip(f"{value}:Q", title=title, format=".2f"),
        ],
    )
    means = base.mark_line(strokeWidth=2.5).encode(alt.Y(f"mean({value}):Q", title=title))
    return (points + means).properties(height=170)
