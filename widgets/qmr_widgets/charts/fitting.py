"""Mappings as fitted to cases or to assessments."""

from typing import Any

import altair as alt

from .style import BLUE, GREY, IN_ORDER, ORANGE, Rows, names_axis, numbered

UNIT = alt.Scale(domain=[0, 1])


def fit_chart(rows: Rows) -> alt.LayerChart | alt.FacetChart:
    """For ``fit.table.reset_index()``: fitted values and intervals in blue, and those before in grey."""
    base = numbered(rows).encode(alt.Y("parameter:N", sort=IN_ORDER, axis=names_axis()))
    x: dict[str, Any] = {"title": "Probability", "scale": UNIT, "axis": alt.Axis(values=[0, 0.5, 1])}
    strength = alt.condition("datum.identified", alt.value(1), alt.value(0.35))
    tooltip = [alt.Tooltip(f"{name}:Q", format=".3f") for name in ("before", "fitted", "low", "high")]
    return alt.layer(
        base.mark_rule(color=BLUE, strokeWidth=2).encode(
            alt.X("low:Q", **x), alt.X2("high:Q"), opacity=strength
        ),
        base.mark_point(color=GREY, shape="diamond", size=70).encode(alt.X("before:Q", **x)),
        base.mark_circle(color=BLUE, size=70).encode(
            alt.X("fitted:Q", **x), opacity=strength, tooltip=tooltip
        ),
    ).properties(height=alt.Step(20))


def regression_chart(rows: Rows) -> alt.LayerChart | alt.FacetChart:
    """For ``regression.plot_rows()``: assessments in orange, their line in blue, and Table 2 in grey."""
    levels = alt.Axis(values=[1, 2, 3, 4, 5], format="d")
    base = alt.Chart(rows).encode(
        alt.X("import:Q", title="Import", scale=alt.Scale(domain=[0.7, 5.3], nice=False), axis=levels)
    )
    y: dict[str, Any] = {"title": "Chance that a listed disease is the cause", "scale": UNIT}
    line = base.transform_filter("isValid(datum.fitted)").transform_calculate(
        low="max(0, datum.fitted - datum.stderr)", high="min(1, datum.fitted + datum.stderr)"
    )
    return alt.layer(
        line.mark_area(color=BLUE, opacity=0.18).encode(alt.Y("low:Q", **y), alt.Y2("high:Q")),
        line.mark_line(color=GREY, strokeDash=[4, 3]).encode(alt.Y("paper:Q", **y)),
        line.mark_line(color=BLUE).encode(alt.Y("fitted:Q", **y)),
        base.transform_filter("isValid(datum.probability)")
        .mark_circle(color=ORANGE, size=55, opacity=0.7)
        .encode(alt.Y("probability:Q", **y), tooltip=["finding:N", "type:N", "probability:Q"]),
    ).properties(height=240)
